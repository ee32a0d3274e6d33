use super::*;

const CONTAINERS: &str = "forbid = { types = ['std::vector', 'std::string'] }";

#[test]
fn nothing_hides_a_forbidden_type() {
    expect(
        "broken",
        Cpp,
        CONTAINERS,
        &[
            "std::vector<int> a;",
            "using namespace std; void f(const string& a) {}",
            "using std::string; string f() { return {}; }",
            "namespace s = std; s::vector<int> a;",
            "typedef std::string Text; Text a;",
            "template <class T> using List = std::vector<T>; List<int> a;",
            "#define LIST(T) std::vector<T>\nLIST(int) a;",
            "#define TEXT string\n#define WORD TEXT\nWORD a;",
            "void f() { cout << string(3, '-'); }",
            "void f() { auto a = std::vector<int>(3); }",
            "void f() { vector a{1, 2}; }",
            "void f() { auto a = \"text\"s; }",
            "void f() { return std::string::npos; }",
            "struct Player { string name; };",
            "struct Row : std::vector<int> {};",
            "std::array<std::string, 2> a;",
            "void f() { string string; }",
            "void f(char string[]) {} void g() { string a; }",
            "typedef char *string; std::string a;",
            "#if 0\n#elif defined(__cplusplus) && !defined _WIN32\nstring a;\n#endif",
            "#ifndef GUARD\n#define GUARD\nvoid f(string);\n#endif",
        ],
    );
}

#[test]
fn a_word_is_no_use_of_a_type() {
    expect(
        "holds",
        Cpp,
        CONTAINERS,
        &[
            "#include <string>\n#include <vector>\nusing std::string;",
            "// std::string\n/* vector<int> */ const char *a = \"std::string\", *b = R\"(\"vector<int>)\";",
            "void f() { char string[9]; int vector = sizeof(string); if (vector < 3) string[vector] = 0; }",
            "void f(const char *string); void g(int vector) { Game game(vector); }",
            "struct P { char string[9]; }; void f(P p) { puts(p.string); }",
            "typedef const char *string; string a;",
            "struct vector { int x, y; }; vector a;",
            "namespace my { template <class T> class vector {}; } my::vector<int> a;",
            "int vector(int a) { return a; } int b = vector(1);",
            "enum Kind { number, string }; Kind a = string;",
            "template <class string> void f(string a) {}",
            "#define string const char *\nstring a;",
            "#define UNUSED std::string\ntypedef std::string Unused;",
            "#if 0\nstd::string a; it's off\n#if 1\nstring b;\n#endif\n#endif",
            "#if 1\n#else\nstring a;\n#endif",
            "std::string_view a; int my_string;",
        ],
    );
}

#[test]
fn a_finding_has_the_file_the_line_and_its_text() {
    let code = program(
        Cpp,
        &[
            ("a.cpp", "#include \"b.h\"\n/*\n*/\n  LIST a; // mine\n"),
            ("b.h", "#define LIST vector<int>"),
        ],
    );
    let Verdict::Broken(found) = code.judge(&rule(CONTAINERS)) else { panic!() };
    let location = found[0].location.as_ref().unwrap();
    assert_eq!(
        (&*location.file, location.line, &*location.text),
        ("a.cpp", 4, "  LIST a; // mine")
    );
    assert_eq!(found[0].message, "This uses `std::vector`, which is not allowed.");
}

#[test]
fn calls_are_the_librarys() {
    let sort = "forbid = { calls = ['std::sort', 'system'] }";
    expect(
        "broken",
        Cpp,
        sort,
        &[
            "void f() { std::sort(a, b); }",
            "void sort(int a[]) {} void f() { sort(a, b); }",
            "struct G { void sort(int a, int b) {} }; void f() { sort(a, b); }",
            "#define CLEAR system(\"cls\")\nvoid f() { CLEAR; }",
            "auto run = system;",
        ],
    );
    expect(
        "holds",
        Cpp,
        sort,
        &[
            "void sort(int a[], int n) {} void f() { sort(a, 3); }",
            "void f() { list.sort(); int system = 1; system++; }",
            "int system(const char *);",
        ],
    );
}

#[test]
fn rust_paths_methods_and_macros_are_found() {
    let map = "forbid = { types = ['std::collections::HashMap', 'Vec'] }";
    expect(
        "broken",
        Rust,
        map,
        &[
            "use std::collections::HashMap as Map; fn f() { let a = Map::new(); }",
            "fn f() { let a = vec![1]; }",
            "fn f() { println!(\"{:?}\", Vec::<u8>::new()); }",
            "type List = Vec<u8>; fn f(a: List) {}",
        ],
    );
    expect(
        "holds",
        Rust,
        map,
        &["use std::collections::HashMap; // Vec", "struct Vec; fn f(a: Vec) {}"],
    );
    let calls = "forbid = { calls = ['.unwrap', 'panic!', 'Box::new'], headers = ['std::fs'] }";
    expect(
        "broken",
        Rust,
        calls,
        &[
            "fn f() { println!(\"{}\", a.unwrap()); }",
            "fn f() { panic!() }",
            "fn f() { Box::new(1); }",
            "use std::{io, fs::File};",
            "fn f() { std::fs::read(a); }",
        ],
    );
    expect("holds", Rust, calls, &["use std::io; fn f() { String::new(); unwrap(); panic(); }"]);
}

#[test]
fn headers_and_required_names_are_found() {
    let conio = "forbid = { headers = ['conio.h'] }";
    expect(
        "broken",
        C,
        conio,
        &["  #  include <Conio.h>", "#define KEYS <conio.h>\n#include KEYS"],
    );
    expect(
        "holds",
        C,
        conio,
        &["// #include <conio.h>", "#ifdef _WIN32\n#include <conio.h>\n#endif"],
    );
    let required = "require = { calls = ['free'], types = ['double'] }";
    expect("holds", C, required, &["void f(double *a) { free(a); }"]);
    assert_eq!(
        findings(&single(C, "int main() { /* free */ }"), required),
        ["1: The program must use `double`, and call `free`."]
    );
}
