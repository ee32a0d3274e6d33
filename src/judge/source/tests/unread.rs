use super::*;

const NO_VECTOR: &str = "forbid = { types = ['std::vector'] }";
const NO_GLOBALS: &str = "globals = { max = 0 }";
const SHORT: &str = "length = { max = 4 }";
const USED: &str = "function = { name = 'move', called_from = 'main' }";

#[test]
fn what_can_be_read_is_judged() {
    let code =
        single(Cpp, "void move() {}\nint main() {\nint a = @ 1;\n\nvector<int> b;\nmove();\n}");
    assert_eq!(
        [NO_VECTOR, SHORT, NO_GLOBALS, USED].map(|toml| outcome(&code, toml)),
        ["broken", "broken", "holds", "holds"]
    );
}

#[test]
fn no_rule_fails_on_an_unread_part() {
    expect("unread", Cpp, NO_VECTOR, &["void f() { vector<int> @ a; }"]);
    expect(
        "unread",
        C,
        NO_GLOBALS,
        &["void f() {\nif (1) }\nint local;\n}", "void f() {\nif (1) {\n}\nint a;"],
    );
    expect("unread", C, SHORT, &["void f() {\nif (1) {\n}\nvoid g() {\n}\nvoid h() {\n}"]);
    expect("unread", C, USED, &["void move() {}\nint main() {\ns.@move;\n}"]);
    expect("unread", Rust, USED, &["fn move() {} fn main() { move(); }"]);
}

#[test]
fn valid_code_that_the_grammar_trips_on_is_judged() {
    let defaults =
        "void g(int * = nullptr);\nvoid f(int a = {}) {\nsrand(unsigned int(time(0)));\n}";
    expect("holds", Cpp, NO_GLOBALS, &[defaults]);
    expect("broken", Cpp, "length = { max = 2 }", &[defaults]);
    expect(
        "holds",
        C,
        NO_GLOBALS,
        &["static roll() { int a; }\nmain() { int b; switch (b) { case 1 ... 3: end: } }"],
    );
}

#[test]
fn braces_in_alternative_branches_parse() {
    let code = "#ifdef A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\nint local;\n}";
    expect(
        "holds",
        C,
        NO_GLOBALS,
        &[code, "#define BEGIN {\n#define END }\nvoid f() BEGIN int local; END"],
    );
}

#[test]
fn a_file_past_the_limit_is_unread() {
    let huge = format!("int a; {}", " ".repeat(crate::syntax::MAX_FILE_BYTES));
    expect("unread", C, NO_GLOBALS, &[&huge]);
}

#[test]
fn macros_that_grow_without_bound_leave_the_file_unread() {
    let doubling: String = (0..40).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    expect("unread", C, NO_GLOBALS, &[&format!("{doubling}int a = M0;")]);
    expect("broken", C, NO_GLOBALS, &["#define a b\n#define b a\nint a;"]);
}

#[test]
fn deep_nesting_is_judged() {
    let nested = |open: &str, close: &str| format!("{}{}", open.repeat(3000), close.repeat(3000));
    for text in [
        format!("void f() {{ {} }} vector<int> a;", nested("if (a) {", "}")),
        format!("vector<int> a = {};", nested("f(", ")")),
        format!("{} vector<int> a;", nested("namespace a {", "}")),
        format!("#if {}\n#endif\nvector<int> {}a;", nested("(", ")"), "*".repeat(3000)),
    ] {
        expect("broken", Cpp, NO_VECTOR, &[&text]);
    }
}
