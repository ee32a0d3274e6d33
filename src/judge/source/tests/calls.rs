use super::*;

const USED: &str = "function = { name = 'move', called_from = 'main' }";
const JUMPS: &str = "function = { name = 'jump', called_from = 'move' }";

#[test]
fn a_function_is_used_in_whatever_form_it_is_written() {
    expect(
        "holds",
        Cpp,
        USED,
        &[
            "void move(int); int main() { move(1); } void move(int a) {}",
            "void move(void) {} void turn() { ::move(); } int main() { turn(); }",
            "struct G { void move(); }; void G::move() {} int main() { G g; g.move(); }",
            "struct G { G() { move(); } void move() {} }; int main() { G g; }",
            "void move() {} struct G { void operator()() { move(); } }; int main() { G g; g(); }",
            "namespace game { int& move(int& a) { return a; } } int main() { int a; game::move(a); }",
            "namespace game { void move() {} } namespace g = game; int main() { g::move(); }",
            "template <class T> T move(T a, T b) { return a; } int main() { move<int>(1, 2); }",
            "void move(int a, int b = 1); int main() { move(1); } void move(int a, int b) {}",
            "void move(int) {} void move(int, int) {} int main() { move(1, 2); }",
            "int main() { auto move = [&](int a) { return a; }; move(1); }",
            "auto move = [](int a) { return a; }; int main() { move(1); }",
            "void move() {} int main() { void (*step)() = move; step(); }",
            "void move() {} void (*steps[])() = { move }; int main() { steps[0](); }",
            "#define STEP(x) move(x, 1)\nvoid move(int a, int b) {} int main() { STEP(2); }",
            "#define GLUE(a, b) a##b\nvoid move() {} int main() { GLUE(mo, ve)(); }",
            "int move() { return 1; } int main() { Game game(move()); }",
            "int move() { return 1; } int main() { { int move = 1; } return move(); }",
            "auto move() -> int { return 1; } int main() try { move(); } catch (...) {}",
        ],
    );
    expect("holds", C, USED, &["move(a) int a; { return a; }\nmain() { move(1); }"]);
    expect(
        "holds",
        Rust,
        USED,
        &[
            "fn r#move() {} fn main() { r#move(); }",
            "fn r#move() -> u8 { 1 } fn main() { println!(\"{}\", r#move()); }",
            "struct G; impl G { fn r#move(&self) {} } fn main() { G.r#move(); }",
            "mod game { pub fn r#move() {} } use game::r#move as step; fn main() { step(); }",
            "fn r#move(a: u8) {} fn main() { (0..3).for_each(crate::r#move); }",
            "macro_rules! go { () => { r#move() } } fn r#move() {} fn main() { go!(); }",
            "fn r#move() -> u8 { 1 } fn main() { let r#move = r#move(); }",
        ],
    );
}

#[test]
fn a_namesake_is_no_use_of_a_function() {
    expect(
        "broken",
        Cpp,
        USED,
        &[
            "void move(int a); int main() { move(1); }",
            "void move(int a) {} int main() { int a; std::move(a); }",
            "using namespace std; void move(int a, int b) {} int main() { int a; move(a); }",
            "void move() {} int main() { int move = 1; return move + 1; }",
            "void move() {} void turn(int move) { move++; } int main() { turn(1); }",
            "void move() {} void turn(int move); int main() { void move(); }",
            "void move() {} int main() { piece.move(); }",
            "void move() {} int main() { puts(\"move()\"); /* move(); */ }",
            "void move() { move(); } void idle() { move(); } int main() {}",
            "void move() {} int main() {\n#if 0\nmove();\n#endif\n}",
            "#define STEP move()\nvoid move() {} int main() {}",
            "#ifdef _WIN32\nvoid move() {}\n#endif\nint main() { move(); }",
        ],
    );
    expect(
        "broken",
        Rust,
        USED,
        &[
            "fn r#move() {} fn main() { let f = move || 1; f(); }",
            "fn r#move() {} fn main() { let r#move = 1; println!(\"{}\", r#move); }",
            "#[cfg(test)] mod tests { fn r#move() {} } fn main() { r#move(); }",
        ],
    );
}

#[test]
fn a_call_through_a_helper_or_a_pointer_counts() {
    expect(
        "holds",
        Cpp,
        JUMPS,
        &[
            "void jump() {} void help() { jump(); } void move() { help(); } int main() {}",
            "void jump() {} void move(void (*on)()) { on(); } int main() { move(jump); }",
            "void jump() {} void move(std::function<void()> on) { on(); } int main() { move([] { jump(); }); }",
            "void jump() {} void move() { auto go = [] { jump(); }; go(); } int main() {}",
        ],
    );
    expect(
        "broken",
        Cpp,
        JUMPS,
        &[
            "void jump() {} void move() {} int main() { move(); jump(); }",
            "void jump() {} void move() { auto go = [] { jump(); }; } int main() {}",
        ],
    );
    let helped = "void jump() {} void help() { jump(); } void move() { help(); }";
    expect(
        "broken",
        C,
        "function = { name = 'jump', called_from = 'move', directly = true }",
        &[helped],
    );
}

#[test]
fn a_missing_caller_costs_only_its_own_part() {
    let code = single(C, "void jump() {}\nvoid Move() { jump(); }\nint main() { Move(); }");
    assert_eq!(outcome(&code, JUMPS), "holds");
    assert_eq!(
        findings(&code, USED),
        [
            "2: The program must define a function named `move`. It has `Move`, but the name must be exact."
        ]
    );
    expect("broken", C, JUMPS, &["void jump() {} int main() {}"]);
}

#[test]
fn a_call_reaches_into_another_file() {
    let rust = [
        ("src/main.rs", "mod rules; fn main() { rules::r#move(); }"),
        ("src/rules.rs", "pub fn r#move() {}"),
    ];
    assert_eq!(outcome(&program(Rust, &rust), USED), "holds");
    let library =
        [("src/main.rs", "fn main() { game::r#move(); }"), ("src/lib.rs", "pub fn r#move() {}")];
    assert_eq!(outcome(&program(Rust, &library), USED), "holds");
    let c = [
        ("a.c", "#include \"sub\\Step.H\"\nint main() { STEP; }"),
        ("b.c", "void move() {}"),
        ("sub/step.h", "#define STEP move()"),
    ];
    assert_eq!(outcome(&program(C, &c), USED), "holds");
}

#[test]
fn functions_besides_main_are_counted() {
    let one = "functions = { min = 1 }";
    expect("holds", C, one, &["static int die(void) { return 4; } int main() {}"]);
    expect("broken", C, one, &["int die(void);\n#define ROLL() 4\nint main() {}"]);
    expect("broken", Rust, one, &["fn main() {} #[test] fn works() {}"]);
}
