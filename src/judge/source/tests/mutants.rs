use super::*;

/// Each mutant as `line: what the line becomes`.
fn mutated(language: Language, text: &str) -> Vec<String> {
    let code = single(language, text);
    code.mutants()
        .iter()
        .map(|mutant| format!("{}: {}", mutant.line, mutant.before_and_after()[1]))
        .collect()
}

#[test]
fn c_gets_each_kind_of_fault() {
    let program = "#include \"a.h\"\n#define N 8\nvoid f() {\nif (a < b && !c)\nprintf(\"%ld up\\n\",\na + b);\n}";
    assert_eq!(
        mutated(C, program),
        [
            "2: #define N 9",
            "4: if (a >= b && !c)",
            "4: if (a <= b && !c)",
            "4: if (a < b || !c)",
            "4: if (a < b && c)",
            "5: ;",
            "5: printf(\"%ld Xp\\n\",",
            "6: a - b);",
        ]
    );
    assert!(single(C, program).mutants().iter().all(|mutant| mutant.text().lines().count() == 7));
}

#[test]
fn rust_keeps_its_format_strings_and_tests() {
    let program = "fn f() -> bool {\nfor i in a..b.0 {\nprintln!(\"{i} é\")\n}\ntrue\n}\n#[test]\nfn t() { g(1); }";
    assert_eq!(
        mutated(Rust, program),
        ["2: for i in a..=b.0 {", "3: println!(\"{i} X\")", "5: false"]
    );
}

#[test]
fn templates_streams_and_dead_code_are_left_alone() {
    let program =
        "#if 0\nint a = 1;\n#endif\nextern \"C\" { vector<int> *b = c << d; double e = 1.5; }";
    assert_eq!(mutated(Cpp, program), [""; 0]);
}
