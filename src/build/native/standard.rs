//! Names from the standard library, and the headers that other compilers pull in unasked.

use crate::model::Language;
use crate::text::listed;

/// The header in C, the header in C++, and what they declare.
#[rustfmt::skip]
const SHARED: [(&str, &str, &str); 12] = [
    ("stdio.h", "cstdio", "printf scanf puts getchar putchar fgets fflush sprintf snprintf sscanf \
        fprintf fscanf fopen fclose perror FILE EOF stdin stdout stderr"),
    ("stdlib.h", "cstdlib", "rand srand RAND_MAX exit system abs atoi atol atof strtol strtod \
        malloc calloc realloc free qsort getenv EXIT_SUCCESS EXIT_FAILURE NULL size_t"),
    ("string.h", "cstring", "strlen strcpy strncpy strcat strncat strcmp strncmp strchr strrchr \
        strstr strtok strspn strcspn strpbrk strdup strerror memset memcpy memmove memcmp memchr"),
    ("time.h", "ctime", "time time_t clock clock_t CLOCKS_PER_SEC difftime localtime gmtime ctime \
        asctime strftime mktime tm"),
    ("ctype.h", "cctype", "toupper tolower isdigit isalpha isalnum isspace isupper islower ispunct \
        isprint"),
    ("math.h", "cmath", "sqrt pow floor ceil round trunc fabs fmod exp log log2 log10 sin cos tan \
        asin acos atan atan2 hypot cbrt roundf isnan isinf M_PI"),
    ("locale.h", "clocale", "setlocale LC_ALL LC_CTYPE LC_NUMERIC"),
    ("wchar.h", "cwchar", "wchar_t wprintf wscanf fgetws getwchar putwchar wcslen wcscpy wcscat wcscmp"),
    ("errno.h", "cerrno", "errno ERANGE EINVAL ENOENT"),
    ("limits.h", "climits", "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN \
        CHAR_MAX CHAR_MIN CHAR_BIT SHRT_MAX"),
    ("float.h", "cfloat", "FLT_MAX FLT_MIN DBL_MAX DBL_MIN DBL_EPSILON FLT_EPSILON"),
    ("stdint.h", "cstdint", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t \
        uintptr_t intptr_t SIZE_MAX INT32_MAX UINT32_MAX"),
];
const C_ONLY: [(&str, &str); 1] = [("stdbool.h", "bool true false")];
#[rustfmt::skip]
const CPP_ONLY: [(&str, &str); 18] = [
    ("algorithm", "sort stable_sort find find_if find_if_not count count_if reverse shuffle \
        random_shuffle min max min_element max_element minmax clamp transform fill fill_n copy \
        copy_n copy_if remove remove_if replace unique rotate all_of any_of none_of for_each \
        binary_search lower_bound upper_bound equal generate"),
    ("string", "string to_string stoi stol stoul stod stof getline"),
    ("limits", "numeric_limits"),
    ("utility", "pair make_pair swap exchange"),
    ("memory", "unique_ptr shared_ptr weak_ptr make_unique make_shared"),
    ("stdexcept", "runtime_error logic_error invalid_argument out_of_range"),
    ("iterator", "back_inserter istream_iterator ostream_iterator"),
    ("tuple", "tuple make_tuple tie"),
    ("functional", "function bind"),
    ("numeric", "accumulate iota"),
    ("optional", "optional nullopt"),
    ("array", "array"),
    ("vector", "vector"),
    ("sstream", "stringstream istringstream ostringstream"),
    ("chrono", "chrono"),
    ("cassert", "assert"),
    ("unordered_map", "unordered_map"),
    ("unistd.h", "sleep usleep getpid"),
];

/// Functions that C lets a program call undeclared, and whose pointer is then cut to an `int`. On
/// 32-bit Windows it survives that.
const HARMED_IF_UNDECLARED: &str = "strtok getenv localtime gmtime ctime asctime strerror fopen";

/// Names that the C library takes here, and leaves free on Windows.
const TAKEN_HERE: &str = "index rindex y0 y1 yn j0 j1 jn gamma random srandom initstate setstate \
    link pause select basename bzero bcopy finite uint ulong ushort key_t id_t mode_t timer_t \
    strsep sleep alarm nice sync kill wait";

pub fn header_for(name: &str, language: Language) -> Option<&'static str> {
    let is_c = language == Language::C;
    let shared = SHARED.iter().map(|(c, cpp, names)| (if is_c { *c } else { *cpp }, *names));
    let own = if is_c { &C_ONLY[..] } else { &CPP_ONLY[..] };
    own.iter()
        .copied()
        .chain(shared)
        .find(|(_, names)| listed(names, name))
        .map(|(header, _)| header)
}

pub fn is_harmed_if_undeclared(name: &str) -> bool {
    listed(HARMED_IF_UNDECLARED, name)
}

pub fn taken_here(name: &str, language: Language) -> Option<&'static str> {
    let in_c_only = (language == Language::C).then_some("getline");
    TAKEN_HERE.split_ascii_whitespace().chain(in_c_only).find(|taken| *taken == name)
}
