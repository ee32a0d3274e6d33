use super::*;

const NO_GLOBALS: &str = "globals = { max = 0 }";
const BOARD: &str =
    "array = { of = 'the board', min_size = 40, names = ['board'], other_names = ['player'] }";
const PLAYERS: &str = "array = { of = 'the players', min_size = 4, max_size = 39, changes = true, names = ['player', 'pos'] }";

#[test]
fn these_are_mutable_globals() {
    expect(
        "broken",
        C,
        NO_GLOBALS,
        &[
            "int size = 10;",
            "static char board[10][10];",
            "struct { int a; } game;",
            "void (*action)(int);",
            "char *name = \"a\";",
            "const char *name; void f() { name = \"b\"; }",
            "const char *names[4]; void f(int i) { names[i] = \"b\"; }",
            "#define STATE int\nSTATE turn;",
        ],
    );
    expect(
        "broken",
        Cpp,
        NO_GLOBALS,
        &[
            "namespace { int turn; }",
            "struct G { static int count; }; int G::count = 0;",
            "struct G { inline static int count = 0; };",
            "const int SEED = 1; std::mt19937 dice(SEED);",
            "std::mt19937 dice(time(NULL));",
            "std::mt19937 dice(std::time(nullptr));",
            "std::default_random_engine dice(clock());",
            "std::random_device device; const int A = 1;",
        ],
    );
    expect(
        "broken",
        Rust,
        NO_GLOBALS,
        &[
            "static mut TURN: u8 = 0;",
            "static TURN: std::sync::Mutex<u8> = Mutex::new(0);",
            "static TURN: AtomicU8 = AtomicU8::new(0);",
            "thread_local! { static TURN: Cell<u8> = Cell::new(0); }",
        ],
    );
}

#[test]
fn these_are_not() {
    expect(
        "holds",
        C,
        NO_GLOBALS,
        &[
            "const int A = 1; int const B[] = {1}; enum { D };\n#define E 1",
            "static const char *const NAMES[] = {\"a\"}; char *const P = 0;",
            "const char *NAMES[] = {\"a\"}; void f() { const char *a; a = NAMES[0]; }",
            "const char *name = \"a\"; void f(const char *name) { name = 0; }",
            "int roll(void), *find(int); extern int errno; int (*pick(int))(int);",
            "typedef struct Player { int square; } Player; struct Game; typedef int (*Action)(int);",
            "typedef const int Fixed; Fixed A = 1;",
            "void f() { static int calls; struct { int a; } b; }",
            "#if 0\nint old;\n#endif",
        ],
    );
    expect(
        "holds",
        Cpp,
        NO_GLOBALS,
        &[
            "constexpr int A = 1; const std::string B = \"b\"; constexpr const char *D = \"d\";",
            "struct G { static const int A = 1; static constexpr int B = 2; int c; static int f(); };",
            "struct G { static const int A; }; const int G::A = 1;",
            "struct Board {}; Board make(Board); std::string ask(std::istream&); Board copy(string);",
            "auto twice = [](int a) { int b = a; return b; };",
            "const int A = [] { int b = 1; return b; }();",
            "const std::array<int, 2> A = {1, 2}; std::array<const char *, 1> B = {\"b\"};",
        ],
    );
    expect(
        "holds",
        Rust,
        NO_GLOBALS,
        &[
            "enum Move { Jump { from: u8, to: u8 } } struct Game { turn: u8 } trait T { fn f(a: u8); }",
            "const A: u8 = 1; static B: &str = \"b\"; static C: &'static [u8] = &[];",
        ],
    );
}

#[test]
fn globals_fail_a_share_only_when_over_both_limits() {
    let few = "globals = { max = 3, or_percent = 50 }";
    expect(
        "holds",
        C,
        few,
        &["int a, b, c; int a;", "int a, b, c, d; void f(int e, int g) { int h, i; }"],
    );
    expect(
        "broken",
        C,
        few,
        &["int a, b, c, d; void f(int e, int g) { int h; } void p(int q); struct S { int r; };"],
    );
}

#[test]
fn any_array_that_could_hold_the_data_passes() {
    expect(
        "holds",
        Cpp,
        BOARD,
        &[
            "const int R = 5;\n#define K 8\nvoid f() { char cells[R][K]; cells[0][0] = 1; }",
            "void f() { std::array<char, 40> cells; cells.fill(0); }",
            "void f() { array<array<char, 8>, 5> cells; show(cells); }",
            "typedef char Cells[40]; struct G { Cells all; char at(int i) { return all[i]; } };",
            "void f(int n) { char *cells = new char[n]; }",
            "void f() { auto cells = std::make_unique<char[]>(40); }",
            "void f() { char *cells = (char *)malloc(40); }",
            "void f(int i) { const char *cells = \"   #1 2    1$    # 3      %2  $    %3   \"; putchar(cells[i]); }",
            "void f() { char board[] = \"   #1 2\"; show(board); }",
            "void f() { int player_on[40]; show(player_on); }",
            "struct Row { char c[8]; }; void f() { Row rows[5]; show(rows); }",
            "void f() { std::vector<char> cells(40); cells[0] = 1; }",
            "void f(int n) { std::string cells(n, ' '); cells.at(3) = '#'; }",
        ],
    );
    expect(
        "holds",
        Rust,
        BOARD,
        &[
            "const N: usize = 8; fn f() { let cells = [[' '; N]; 5]; show(&cells); }",
            "fn cells() -> [char; 40] { todo!() }",
        ],
    );
    expect(
        "holds",
        Cpp,
        PLAYERS,
        &[
            "void f(int n) { int where[n]; where[0] = 1; }",
            "void f() { Piece all[4]; go(all); int a, b, c, d; a = b = c = d = 1; }",
            "void f() { int p1, p2, p3, p4; cin >> p1 >> p2 >> p3 >> p4; int all[8] = {p1, p2, p3, p4}; go(all); }",
            "void f() { int positions[100]; go(positions); }",
        ],
    );
}

#[test]
fn clear_evidence_fails() {
    expect(
        "broken",
        Cpp,
        BOARD,
        &[
            "int main() { int squares[4]; squares[0] = 1; }",
            "int main() { char board[40]; }",
            "int main() { char line[80]; cin.getline(line, 80); Piece *players = new Piece[n]; }",
            "int main() { const char *say[2]; say[0] = \"a\"; puts(say[i]); }",
            "int main() { const char marks[] = \"123#$%\"; putchar(marks[i]); }",
            "int main() { std::map<int, char> board; board[0] = 1; }",
            "int main() { const char *say[] = {\"a\", \"b\"}; char too[2][30] = {\"a\", \"b\"}; puts(say[i]); puts(too[i]); }",
            "int main() { Node *first = (Node *)malloc(sizeof(Node)); }",
        ],
    );
    let apart = "int main() {\nchar board[40], letters[4]; int jumps[6]; go(board, letters, jumps);\nint posA, posB, posC, posD;\nposA = posB = posC = posD = 0; }";
    assert_eq!(
        findings(&single(Cpp, apart), PLAYERS),
        [
            "3: Keep the players in an array, not in separate variables (`posA`, `posB`, `posC`, `posD`)."
        ]
    );
    expect(
        "broken",
        Cpp,
        PLAYERS,
        &[
            "int main() { char players[] = \"abcd\"; int a1, a2, a3, a4; go(players, t ? a1 : u ? a2 : v ? a3 : a4); }",
            "const int JUMPS[6] = {}; int main() { char board[40]; go(board, JUMPS); std::map<char, int> where; }",
        ],
    );
}

#[test]
fn a_holder_may_keep_the_array_in_an_object_or_receive_it() {
    let in_main = "array = { of = 'the board', min_size = 40, names = ['board'], in = 'main' }";
    expect(
        "holds",
        Cpp,
        in_main,
        &[
            "const char BOARD[40] = {}; int main() { char cells[40]; copy(BOARD, cells); }",
            "struct B { char c[40]; }; struct G { B b; }; int main() { G g; g.b.c[0] = 1; }",
            "char *make() { return new char[40]; } int main() { char *cells = make(); }",
            "int main() {}",
        ],
    );
    expect(
        "broken",
        Cpp,
        in_main,
        &[
            "char board[40]; int main() { char line[80]; gets(line); board[0] = 1; }",
            "void play() { char board[40]; show(board); } int main() { play(); }",
            "struct G { char c[40]; } g; int main() { g.c[0] = 1; }",
            "char *board; int main() { board = new char[40]; }",
        ],
    );
}

#[test]
fn numbers_are_constants_if_any_constant_has_them() {
    let named = "constants = { of = 'the squares', values = [11, 27, 36], tolerate = 1 }";
    expect(
        "holds",
        Cpp,
        named,
        &[
            "#define A 11\nenum { B = 27 }; void f() { go(A, B, 36); }",
            "void f() { static const int all[] = {11, 27}; go(11, 27); }",
        ],
    );
    expect("holds", Rust, named, &["const ALL: [(u8, u8); 1] = [(11, 27u8)];"]);
    expect(
        "broken",
        Cpp,
        named,
        &["int all[] = {11, 27};", "void f(int a) { if (a == 11 || a == 0x24) {} }"],
    );
}

#[test]
fn variables_that_count_up_in_words_are_no_array() {
    let separate = "int main() { char names[] = {'a', 'b', 'c', 'd'}; show(names);
        int atOne, atTwo, atThree, atFour; atOne++; atTwo++; atThree++; atFour++; }";
    expect("broken", C, PLAYERS, &[separate]);
}

#[test]
fn a_text_that_another_function_changes_may_be_the_board() {
    let program =
        |call| format!("int main() {{ char cells[] = \"{}\"; {call}(cells); }}", ".".repeat(40));
    expect("holds", C, BOARD, &[&program("play")]);
    expect("broken", C, BOARD, &[&program("puts")]);
}

#[test]
fn of_two_large_arrays_one_may_hold_the_players() {
    expect("holds", C, PLAYERS, &["int main() { char cells[99]; int at[99]; play(cells, at); }"]);
    expect("broken", C, PLAYERS, &["int main() { int cells[99]; play(cells); }"]);
}

#[test]
fn main_holds_what_its_object_allocates() {
    let in_main = "array = { of = 'the board', min_size = 40, in = 'main' }";
    for constructor in [": cells(new char[40]) {}", "{ cells = new char[40]; }"] {
        let class = format!("struct G {{ char *cells; G() {constructor} }};");
        expect("holds", Cpp, in_main, &[&format!("{class} int main() {{ G g; }}")]);
        let outside = single(Cpp, &format!("{class} G g; int main() {{}}"));
        assert!(findings(&outside, in_main)[0].contains("`cells`"));
    }
}
