use super::*;

const MAIN: &str = "length = { max = 100, max_if_arrays_passed = 59, only = ['main'] }";

/// A function of exactly this many lines, half of them blank or comments.
fn function(signature: &str, lines: usize) -> String {
    let body: String =
        ["// note\n", "\n", "step();\n"].into_iter().cycle().take(lines - 3).collect();
    format!("{signature}\n{{\n{body}}}\n")
}

#[test]
fn each_limit_is_exact() {
    let array = "void show(int a[]) {}\n";
    for (language, before, signature, toml, limit) in [
        (C, "/* about it */\n", "void f()", "length = { max = 80 }", 80),
        (C, "", "int main()", "length = { max = 80 }", 80),
        (Cpp, "template <class T>\n", "T f()", "length = { max = 50, except = ['main'] }", 50),
        (Cpp, "[[nodiscard]]\n", "int f()", "length = { max = 50 }", 50),
        (Cpp, "", "void G::main()", "length = { max = 50, except = ['main'] }", 50),
        (Rust, "/// About it.\n#[inline]\n", "pub fn f()", "length = { max = 50 }", 50),
        (Cpp, "", "int main()", MAIN, 100),
        (Cpp, array, "int main()", MAIN, 59),
        (Rust, "fn show(a: &[u8]) {}\n", "fn main()", MAIN, 59),
    ] {
        expect("holds", language, toml, &[&(before.to_owned() + &function(signature, limit))]);
        expect("broken", language, toml, &[&(before.to_owned() + &function(signature, limit + 1))]);
    }
    assert_eq!(
        findings(&single(C, &(array.to_owned() + &function("int main()", 60))), MAIN),
        ["2: `main` has 60 lines. It may have at most 59, since `show` takes an array."]
    );
}

#[test]
fn a_function_is_measured_as_written() {
    let three = "length = { max = 3 }";
    expect("holds", C, three, &["#define LONG a(); \\\n b(); \\\n c();\nvoid f() {\nLONG\n}"]);
    expect("broken", C, three, &["static int\nf() {\ng();\n}", "void f() {\n#if 0\n#endif\n}"]);
    expect("broken", Cpp, three, &["struct G { void f() {\n\n\n} };", "auto f = [] {\n\n\n};"]);
}

#[test]
fn a_long_main_costs_once() {
    let code = single(Cpp, &format!("int main() {{ auto help = []{} ; }}", function("()", 60)));
    assert_eq!(outcome(&code, "length = { max = 50, except = ['main'] }"), "holds");
}

#[track_caller]
fn expect_array(takes_one: bool, language: Language, programs: &[&str]) {
    let main = function(
        if language == Rust { "fn main()" } else { "int main(int count, char *words[])" },
        60,
    );
    let programs: Vec<_> =
        programs.iter().map(|text| main.replacen("step();", "parse(words);", 1) + text).collect();
    let programs: Vec<_> = programs.iter().map(String::as_str).collect();
    expect(if takes_one { "broken" } else { "holds" }, language, MAIN, &programs);
}

#[test]
fn these_take_an_array() {
    expect_array(
        true,
        Cpp,
        &[
            "void f(int[]) {}",
            "void f(const int (&a)[4]) {}",
            "void f(char rows[5][8]) {}",
            "void f(char (&board)[40]) {}",
            "void f(char b[]) { std::fill_n(b, 40, ' '); } void g() { char b[40]; f(b); }",
            "void f(const char *messages[]) {}",
            "void f(std::array<char, 40>& a) {}",
            "using Board = std::array<char, 40>; void f(const Board *a) {}",
            "typedef int Row[8]; void f(Row a) {}",
            "void f(int *a, int i) { a[i] = 1; }",
            "void f(int *a, int i) { *(a + i) = 1; }",
            "void f(int *a) { *a = 1; } void g() { int all[4]; f(all); }",
            "template <class T> void f(T& a) {} void g() { int all[4]; f(all); }",
            "void f(char board[]) { cout << board[i]; } void g() { char b[40]; f(b); }",
            "void f(const char *board) { if (board[i] == '\\0') {} } void g() { char b[40]; f(b); }",
            "void f(const char b[]) { putchar(b[i]); } void g(const char b[]) { f(b); } void h() { char b[] = \"ab\"; g(b); }",
            "void f(const char *b) { putchar(b[i]); } void g(const char *b) { f(b); } void h() { char b[40]; g(b); }",
            "void f(char *b) { b[i] = 1; } void g() { char *b = new char[40]; f(b); }",
            "struct G { void f(int a[]); }; void G::f(int a[]) {}",
        ],
    );
    expect_array(true, Rust, &["fn f(a: &mut [char; 40]) {}", "type B = [u8; 4]; fn f(a: &B) {}"]);
}

#[test]
fn these_take_no_array() {
    expect_array(
        false,
        Cpp,
        &[
            "void f(int *end) { *end = *end + 1; (*end)++; end[0] = 1; } void g() { int all[4]; f(&all[1]); }",
            "void f(Game *game) { (*game).all[i] = 1; memset(game, 0, sizeof *game); }",
            "void f(int& a) {} void g() { int all[4]; f(all[0]); }",
            "void f(char *key) { cin >> *key; } void g() { char key; f(&key); }",
            "void f(const char *text) { cout << text; }",
            "void f(const char text[]) { puts(text); } void g() { char t[] = \"a\"; f(t); }",
            "void f(char name[20]) { name[i] = 0; } void g() { char n[20]; cin >> n; f(n); }",
            "void f(const char *s) { for (int i = 0; s[i] != '\\0'; i++) putchar(s[i]); } void g() { char t[9]; f(t); }",
            "void f(const char *s) { while (*s) putchar(*s++); } void g() { char t[9]; f(t); }",
            "char f(const char *s, int i) { return s[i]; } void g() { const char *t = \"ab\"; f(t, 1); f(\"a\", 0); }",
            "void parse(char **given) { puts(given[1]); }",
            "struct Game { int all[4]; }; void f(Game *game) { game->all[i] = 1; }",
            "void f(Player *p) { p->square++; p->square += 1; }",
            "void f(void (*action)(int a[])) {} void never(int a[]);",
            "void f(std::vector<int>& a) { a[i] = 1; }",
            "void f(int (*g)(int)) { int local[4]; local[i] = 1; }",
        ],
    );
    expect_array(false, Rust, &["fn f(a: &str, b: &mut u8, c: &Game) { let d = [0; 4]; }"]);
}
