//! Runs a file of tests on the real doctest, Catch2 or GoogleTest, under a `main` of ours.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use super::draft::{Draft, Owner};
use super::salvage::Salvage;
use super::{ENTERED, OURS, RECORD};
use crate::build::cache::{self, Cache};
use crate::build::diagnostics;
use crate::build::project::cuts::{self, Change};
use crate::build::toolchain::Compiler;
use crate::build::workspace::Workspace;
use crate::jobs::lock;
use crate::model::{Error, File, Language, Result, path};
use crate::spec::BuildSettings;
use crate::spec::calls::{Framework, Test, TestFile};
use crate::submission::Submission;
use crate::syntax::items::Item;
use crate::syntax::lexer;
use crate::text::listed;

const ENTRY: &str = "ttygrade_suite.cpp";
const OBJECT: &str = "main.o";
/// With these, a framework's header brings its whole implementation along.
const IMPLEMENTS: &str = "DOCTEST_CONFIG_IMPLEMENT DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN \
                          CATCH_CONFIG_MAIN CATCH_CONFIG_RUNNER";

struct Recipe {
    /// As the system has it.
    header: &'static str,
    defines: &'static str,
    run: &'static str,
    libraries: &'static [&'static str],
}

fn recipe(framework: Framework) -> Option<Recipe> {
    const CATCH: &str = "Catch::Session().run(count, arguments)";
    let (header, defines, run, libraries): (_, _, _, &[_]) = match framework {
        Framework::Doctest => (
            "doctest/doctest.h",
            "DOCTEST_CONFIG_IMPLEMENT DOCTEST_CONFIG_NO_POSIX_SIGNALS",
            "doctest::Context(count, arguments).run()",
            &[],
        ),
        Framework::Catch2 => {
            ("catch2/catch.hpp", "CATCH_CONFIG_RUNNER CATCH_CONFIG_NO_POSIX_SIGNALS", CATCH, &[])
        }
        Framework::Catch2Version3 => ("catch2/catch_session.hpp", "", CATCH, &["-lCatch2"]),
        Framework::GoogleTest => (
            "gtest/gtest.h",
            "",
            "testing::InitGoogleTest(&count, arguments), RUN_ALL_TESTS()",
            &["-lgtest"],
        ),
        Framework::GoogleMock => (
            "gmock/gmock.h",
            "",
            "testing::InitGoogleMock(&count, arguments), RUN_ALL_TESTS()",
            &["-lgmock", "-lgtest"],
        ),
        Framework::Rust => return None,
    };
    Some(Recipe { header, defines, run, libraries })
}

/// Titles may hold anything that a framework's filter takes for syntax, so each test gets a plain one.
fn plain_title(number: usize) -> String {
    format!("{OURS}{number}_")
}

/// The arguments that make a driver run one test.
pub fn arguments(file: &TestFile, number: usize) -> Vec<String> {
    let (title, name) = (plain_title(number), &file.tests[number].name);
    match file.framework {
        Framework::Rust => vec![number.to_string()],
        Framework::Doctest => vec![format!("--test-case=*{title}*"), "--no-colors".to_owned()],
        Framework::Catch2 | Framework::Catch2Version3 => vec![format!("*{title}*")],
        Framework::GoogleTest | Framework::GoogleMock => {
            let typed = name.replace('.', "/*.");
            vec![
                format!("--gtest_filter={name}:*/{name}/*:{typed}"),
                "--gtest_print_time=0".to_owned(),
            ]
        }
    }
}

/// What a test printed, with its own title and its file's own name.
pub fn restore_names(printed: &str, file: &TestFile, number: usize) -> String {
    printed
        .replace(&plain_title(number), &file.tests[number].name)
        .replace(ENTRY, path::name(&file.path))
}

/// Puts the framework in place of any copy that the student has, and gives our `main` for it, compiled.
pub fn equip(
    file: &TestFile,
    submission: &mut Submission,
    supplied: &mut Vec<File>,
    settings: &mut BuildSettings,
) -> Result<Option<Arc<[u8]>>> {
    let Some(recipe) = recipe(file.framework) else { return Ok(None) };
    submission.files.retain(|own| Framework::of_header(path::name(&own.path)).is_none());
    supplied.extend(file.headers.iter().map(|header| {
        let beside = path::relative(path::folder(&file.path), &header.path);
        let path = if beside.starts_with("../") { path::name(&beside).to_owned() } else { beside };
        File { path, bytes: header.bytes.clone() }
    }));
    settings.cpp_flags.extend(recipe.libraries.iter().map(|&library| library.to_owned()));
    let name = path::name(recipe.header);
    let own =
        supplied.iter().find(|file| path::name(&file.path) == name && recipe.libraries.is_empty());
    let header = own.map(|file| file.bytes.clone()).unwrap_or_else(|| {
        let bytes: Arc<[u8]> = format!("#include <{}>\n", recipe.header).into_bytes().into();
        supplied.extend(
            recipe
                .libraries
                .is_empty()
                .then(|| File { path: name.to_owned(), bytes: bytes.clone() }),
        );
        bytes
    });
    compiled_main(file, &recipe, &header, settings).map(Some)
}

/// It takes seconds to compile and owes nothing to a student, so it is made once.
fn compiled_main(
    file: &TestFile,
    recipe: &Recipe,
    header: &[u8],
    settings: &BuildSettings,
) -> Result<Arc<[u8]>> {
    static MADE: LazyLock<Mutex<HashMap<String, Arc<[u8]>>>> = LazyLock::new(Mutex::default);
    let compiler = Compiler::of(settings, Language::Cpp)?;
    let mut text: String =
        recipe.defines.split_whitespace().map(|it| format!("#define {it}\n")).collect();
    text += &format!(
        "#include \"framework.h\"\n#define TTYGRADE_RECORD {RECORD:?}\n#define TTYGRADE_RUN {}\n{}",
        recipe.run,
        include_str!("prelude/tests.cpp")
    );
    let mut args = compiler.compile_flags(false);
    args.extend(
        (!compiler.fixes_standard()).then(|| format!("-std={}", compiler.usual_standard())),
    );
    args.extend(settings.cpp_flags.iter().filter(|flag| !flag.starts_with("-l")).cloned());
    args.extend(
        ["-g0", "-w", "-c", "main.cpp", "-o", &Workspace::output(OBJECT)].map(str::to_owned),
    );
    let installed = ["/usr/local/include", "/usr/include"].map(|folder| {
        std::fs::metadata(path::join(folder, recipe.header)).and_then(|it| it.modified()).ok()
    });
    let key =
        cache::key("tests", &(&compiler.identity, &args, &text, blake3::hash(header), installed));

    let mut made = lock(&MADE);
    let cache = Cache::open();
    let stored =
        || std::fs::read(cache.as_ref()?.get(&key)?.folder.join(OBJECT)).ok().map(Arc::from);
    if let Some(object) = made.get(&key).cloned().or_else(stored) {
        return Ok(made.entry(key).or_insert(object).clone());
    }
    let workspace = Workspace::new()?;
    workspace.write(&path::join(Workspace::SOURCE, "framework.h"), header)?;
    workspace.write(&path::join(Workspace::SOURCE, "main.cpp"), text.as_bytes())?;
    let ran = workspace.run(&compiler.tool(&workspace, &args))?;
    let output = workspace.path(Workspace::OUTPUT);
    let Some(object) = std::fs::read(output.join(OBJECT)).ok().filter(|_| ran.succeeded()) else {
        let reason =
            diagnostics::errors(&ran.log).next().map_or("it took too long", |error| error.message);
        let (path, package) = (&file.path, file.framework.package().unwrap_or_default());
        return Err(Error::Fault(format!(
            "the framework of {path} does not compile here ({reason}); install {package}"
        )));
    };
    cache.as_ref().and_then(|cache| cache.put(&key, &output));
    Ok(made.entry(key).or_insert(object.into()).clone())
}

pub fn draft(salvage: &Salvage, file: &TestFile) -> Draft {
    let mut draft = Draft::new(ENTRY);
    let mut changes =
        [salvage.changes(None), without_runner(&file.text, &salvage.test_items, false)].concat();
    for (number, test) in file.tests.iter().enumerate() {
        changes.push((test.inside..test.inside, format!(" __builtin_puts({ENTERED:?});")));
        changes
            .extend(test.title.clone().map(|title| (title, format!("{:?}", plain_title(number)))));
    }
    draft.write(Owner::TestFile, &cuts::apply(&file.text, changes));
    draft.cuts = salvage.cuts();
    for other in &salvage.inventory.files {
        let changes = without_runner(other.text, &other.items, other.is_own);
        draft.cuts.entry(other.path.to_owned()).or_default().extend(changes);
    }
    draft
}

/// Takes out a file's `main` and its framework's, and if asked its tests.
fn without_runner(text: &str, items: &[Item], and_tests: bool) -> Vec<Change> {
    let goes = |item: &&Item| {
        item.is_main() || (and_tests && Test::of(item, text, Language::Cpp).is_some())
    };
    let gone = items
        .iter()
        .filter(goes)
        .map(|item| cuts::blank(text, Language::Cpp, item.span.clone(), ""));
    let switches = lexer::code_tokens(text, Language::Cpp)
        .filter(|it| it.in_directive && listed(IMPLEMENTS, it.text));
    gone.chain(switches.map(|token| (token.span(), format!("{OURS}{}", token.text)))).collect()
}
