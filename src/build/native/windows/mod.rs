//! Stand-ins for what Visual Studio and MinGW give a console program.

use std::collections::BTreeSet;

use super::Unit;
use super::recipe::Recipe;
use crate::build::project::{FileId, Target, Tree};
use crate::build::workspace::Workspace;
use crate::model::{Language, Result};
use crate::text::listed;

/// Beside the submission's copy.
const FOLDER: &str = "stand-ins";

/// Our other headers include these by name.
const PARTS: [(&str, &str); 4] = [
    ("ttygrade-borland.h", include_str!("borland.h")),
    ("ttygrade-crt.h", include_str!("crt.h")),
    ("ttygrade-events.h", include_str!("events.h")),
    ("ttygrade-keys.h", include_str!("keys.h")),
];

/// The names that each text stands in for.
const HEADERS: [(&str, &str); 14] = [
    ("conio.h conio2.h conio.c", include_str!("conio.h")),
    ("windows.h winbase.h wincon.h winuser.h synchapi.h mmsystem.h", include_str!("windows.h")),
    ("stdafx.h tchar.h", include_str!("tchar.h")),
    ("io.h direct.h dir.h", include_str!("io.h")),
    ("crtdbg.h", include_str!("crtdbg.h")),
    ("process.h", "#include <stdlib.h>\n"),
    ("iostream.h", "#include <iostream>\nusing namespace std;\n"),
    ("fstream.h", include_str!("fstream.h")),
    ("iomanip.h", "#include <iomanip>\nusing namespace std;\n"),
    ("corecrt_math_defines.h corecrt_math.h", "#include <math.h>\n"),
    ("xstring", "#include <string>\n"),
    ("malloc/malloc.h sys/malloc.h alloc.h", "#include <stdlib.h>\n"),
    ("mem.h", "#include <string.h>\n"),
    ("pch.h framework.h targetver.h sdkddkver.h dos.h corecrt.h vcruntime.h minmax.h bios.h", ""),
];

/// Each is `ttygrade_NAME` in crt.h. Only those that a program lacks are given their true names, so
/// none can clash with one of the student's.
const FUNCTIONS: &str = "scanf_s sscanf_s fscanf_s sprintf_s _snprintf_s strcpy_s strncpy_s \
    strcat_s strncat_s memcpy_s gets_s gets fopen_s localtime_s ctime_s itoa _itoa _itoa_s ltoa \
    strupr _strupr strlwr _strlwr strrev _strrev getch _getch getche _getche kbhit _kbhit Sleep \
    _sleep _countof __min __max strcmpi _strcmpi stricmp _stricmp strnicmp _strnicmp _strdup \
    strtok_s strnlen_s _flushall _CrtDumpMemoryLeaks _strupr_s _strlwr_s rand_s _getpid \
    memmove_s fread_s freopen_s gmtime_s asctime_s _strdate _strtime _i64toa wscanf_s wcscpy_s \
    wcscat_s _wsetlocale _wtoi strlcpy strlcat sranddev srandomdev strset _strset strnset _strnset \
    _fcloseall _ltoa ultoa _ultoa _strdate_s _strtime_s strerror_s _wfopen _wfopen_s";

/// Microsoft writes these with an underscore in front.
const UNDERSCORED: &str = "_access _chdir _fdopen _gcvt _getcwd _isatty _popen _pclose _putenv _rmdir \
    _tzset _unlink _vsnprintf _wcsdup";

/// The same for borland.h. These are everyday words, so only a program that includes one of the
/// stand-ins gets them.
const BORLAND: &str = "clrscr clreol gotoxy wherex wherey textcolor textbackground textattr \
    highvideo lowvideo normvideo cputs cscanf _setcursortype delay sound nosound randomize random \
    textmode";
/// Each stands for its place in the list.
const COLOURS: &str = "BLACK BLUE GREEN CYAN RED MAGENTA BROWN LIGHTGRAY DARKGRAY LIGHTBLUE \
    LIGHTGREEN LIGHTCYAN LIGHTRED LIGHTMAGENTA YELLOW WHITE";

/// What the standard puts into `std`, and only gcc's library leaves outside it.
const MATHS: &str = "acosf asinf atanf atan2f ceilf cosf coshf expf fabsf floorf fmodf frexpf \
    ldexpf logf log10f modff powf sinf sinhf sqrtf tanf tanhf acosl asinl atanl atan2l ceill cosl \
    coshl expl fabsl floorl fmodl frexpl ldexpl logl log10l modfl powl sinl sinhl sqrtl tanl tanhl";

/// Names that only need another name.
const ALIASES: &[(&str, &str)] = &[
    ("_copysign", "__builtin_copysign"),
    ("_fseeki64", "fseek"),
    ("_ftelli64", "ftell"),
    ("_time64", "ttygrade_now"),
    ("__time64_t", "long"),
    ("_localtime64_s", "ttygrade_localtime_s"),
    ("CLK_TCK", "CLOCKS_PER_SEC"),
    ("wprintf_s", "wprintf"),
    ("swprintf_s", "swprintf"),
    ("_putws(text)", "wprintf(L\"%ls\\n\", text)"),
    ("_wcsicmp", "wcscasecmp"),
    ("_getwch", "ttygrade_getch"),
    ("_atoi64(text)", "ttygrade_strtoll(text, 0, 10)"),
    ("_strtoi64", "ttygrade_strtoll"),
    ("_abs64", "__builtin_llabs"),
    ("_isnan", "__builtin_isnan"),
    ("_finite", "__builtin_isfinite"),
    ("_hypot", "__builtin_hypot"),
    ("_I64_MAX", "__LONG_LONG_MAX__"),
    ("_I64_MIN", "(-__LONG_LONG_MAX__ - 1)"),
    ("_int64", "long long"),
    ("flushall", "ttygrade_flushall"),
    ("BLINK", "128"),
    ("_NOCURSOR", "0"),
    ("_NORMALCURSOR", "2"),
    ("printf_s", "printf"),
    ("fprintf_s", "fprintf"),
    ("_snprintf", "snprintf"),
    ("_fileno", "fileno"),
    ("errno_t", "int"),
    ("rsize_t", "size_t"),
    ("vsprintf_s", "vsnprintf"),
    ("_ltoa_s", "ttygrade_itoa_s"),
    ("fpurge", "fflush"),
    ("_MAX_PATH", "260"),
    ("__cdecl", ""),
    ("__stdcall", ""),
    ("__fastcall", ""),
    ("__forceinline", "inline"),
    ("__declspec(how)", ""),
    ("__int8", "char"),
    ("__int16", "short"),
    ("__int32", "int"),
    ("__int64", "long long"),
    ("_TRUNCATE", "((size_t)-1)"),
];

fn text_of(header: &str) -> Option<&'static str> {
    let header = header.to_ascii_lowercase();
    HEADERS.iter().find(|(names, _)| listed(names, &header)).map(|(_, text)| *text)
}

pub fn has_stand_in(header: &str) -> bool {
    text_of(header).is_some()
}

/// The name, if we can define it. `min` and `max` are macros in Microsoft's C, and under windows.h.
pub fn name(name: &str, recipe: &Recipe) -> Option<&'static str> {
    let lists = [
        (FUNCTIONS, true),
        (UNDERSCORED, true),
        ("_ftime _ftime_s", true),
        ("min max", recipe.language == Language::C || recipe.stand_ins),
        (BORLAND, recipe.stand_ins),
        (COLOURS, recipe.stand_ins),
        (MATHS, recipe.language == Language::Cpp),
    ];
    let words = lists.iter().filter(|(_, on)| *on).flat_map(|(list, _)| list.split_whitespace());
    let aliases = ALIASES.iter().map(|(alias, _)| *alias);
    words.chain(aliases).find(|known| known.split('(').next() == Some(name))
}

/// In the libraries of Microsoft and Apple it is `steady_clock`, and their times mix freely.
pub const FINE_CLOCK: &str = "high_resolution_clock";

/// The keyword of Microsoft's that a word is. No compiler's message names these reliably.
pub fn keyword(word: &str) -> Option<&'static str> {
    let mut keywords =
        ALIASES.iter().map(|(alias, _)| *alias).filter(|alias| alias.starts_with("__"));
    keywords.find(|keyword| keyword.split('(').next() == Some(word))
}

/// The Windows headers that a file includes, as it spells them.
pub fn included(tree: &Tree, file: FileId) -> BTreeSet<&str> {
    let includes = tree.closure([file]).into_iter().flat_map(|part| tree.code(part).includes());
    let unknown = includes.filter(|(_, target)| **target == Target::Unknown);
    unknown.map(|(include, _)| include.name.as_str()).filter(|name| has_stand_in(name)).collect()
}

/// Writes out the stand-ins that a unit needs, and gives the flags that bring them in.
pub fn prepare(workspace: &Workspace, tree: &Tree, unit: &Unit) -> Result<Vec<String>> {
    let Unit { file, recipe } = unit;
    if !recipe.stand_ins && recipe.names.is_empty() {
        return Ok(Vec::new());
    }
    let headers = included(tree, *file).into_iter().filter(|_| recipe.stand_ins);
    for (name, text) in headers.filter_map(|name| Some((name, text_of(name)?))).chain(PARTS) {
        workspace.write(&format!("{FOLDER}/{name}"), text.as_bytes())?;
    }
    let mut flags = vec!["-idirafter".to_owned(), format!("../{FOLDER}")];
    if !recipe.names.is_empty() {
        let definitions: String =
            recipe.names.iter().map(|name| definition(name, recipe.language)).collect();
        let text = format!("#include <ttygrade-borland.h>\n{definitions}");
        workspace.write(&format!("{FOLDER}/ttygrade-names.h"), text.as_bytes())?;
        flags.extend(["-include".to_owned(), format!("../{FOLDER}/ttygrade-names.h")]);
    }
    Ok(flags)
}

fn definition(name: &str, language: Language) -> String {
    match (ALIASES.iter().find(|(alias, _)| *alias == name), name) {
        (Some((_, meaning)), _) if meaning.contains("wprintf") || meaning.starts_with("wcs") => {
            format!("#include <wchar.h>\n#define {name} {meaning}\n")
        }
        (Some((_, meaning)), _) => format!("#define {name} {meaning}\n"),
        // In C++ a macro would break `std::max` and `numeric_limits::max`.
        (_, "min" | "max") if language == Language::Cpp => format!("TTYGRADE_CHOICE({name})\n"),
        (_, "min" | "max") => format!("#define {name}(a, b) ttygrade_{name}(a, b)\n"),
        (_, FINE_CLOCK) => format!("#include <chrono>\n#define {name} steady_clock\n"),
        (_, "_ftime" | "_ftime_s") => {
            format!("#include <sys/timeb.h>\n#define _timeb timeb\n#define {name} ftime\n")
        }
        // The library's own `random` has to be declared before the name is taken.
        (_, "random") => "#include <stdlib.h>\n#define random(n) ((n) ? rand() % (n) : 0)\n".into(),
        _ if listed(UNDERSCORED, name) => {
            format!("#include <stdlib.h>\n#include <unistd.h>\n#define {name} {}\n", &name[1..])
        }
        _ if listed(MATHS, name) => {
            format!("#include <cmath>\nnamespace std {{ using ::{name}; }}\n")
        }
        _ if let Some(value) = COLOURS.split_whitespace().position(|colour| colour == name) => {
            format!("#define {name} {value}\n")
        }
        _ => format!("#define {name} ttygrade_{}\n", name.trim_start_matches('_')),
    }
}
