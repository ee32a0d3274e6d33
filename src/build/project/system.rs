//! The headers that belong to the system, whatever files a student has of the same name.

use crate::text::listed;

const C: &str = "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp \
    signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath \
    threads time uchar wchar wctype";
const POSIX: &str = "curses.h dirent.h fcntl.h getopt.h malloc.h memory.h ncurses.h poll.h \
    pthread.h strings.h sys/ioctl.h sys/select.h sys/stat.h sys/time.h sys/timeb.h sys/types.h \
    sys/wait.h termios.h unistd.h";

/// The C++ headers that take long to compile. There are fewer than 64, and the order is part of the
/// cache's format.
pub const SLOW: &str = "iostream string vector algorithm iomanip fstream sstream random chrono \
    thread map set unordered_map unordered_set list deque queue stack array memory functional \
    numeric iterator regex filesystem locale bitset tuple optional variant cmath istream ostream \
    stdexcept mutex future complex valarray bits/stdc++.h";
const QUICK: &str = "any atomic bit charconv codecvt compare concepts condition_variable \
    exception format forward_list initializer_list ios iosfwd limits new numbers print ranges ratio \
    span streambuf string_view system_error type_traits typeinfo utility";

pub fn is_header(name: &str) -> bool {
    let c_stem = name.strip_suffix(".h").or_else(|| name.strip_prefix('c'));
    c_stem.is_some_and(|stem| listed(C, stem))
        || [POSIX, SLOW, QUICK].iter().any(|l| listed(l, name))
}
