//! Making and changing specs: the tutorial, `new`, `record`, `update`, `pack`, `verify` and `generate`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use predicates::str::contains;
use tempfile::TempDir;

use crate::common::{self, HARNESS, folder, json, repository, write};

const ONE_RUN: &str =
    "format = 1\nname = 'test'\n[[criteria]]\nid = 'run'\npoints = 1\ntranscripts = ['run']\n";

fn ttygrade(place: &TempDir, args: &[&str]) -> assert_cmd::Command {
    let mut command = common::ttygrade();
    command.current_dir(place.path()).args(args);
    command
}

fn read(place: &TempDir, path: &str) -> String {
    std::fs::read_to_string(place.path().join(path)).unwrap()
}

/// The files below a folder, apart from those for editors.
fn tree(root: &Path) -> BTreeMap<String, String> {
    let files = walkdir::WalkDir::new(root)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    let named = files.map(|file| {
        (
            file.path().strip_prefix(root).unwrap().display().to_string(),
            std::fs::read_to_string(file.path()).unwrap(),
        )
    });
    named.filter(|(name, _)| !name.starts_with('.')).collect()
}

#[test]
fn the_tutorials_commands_build_the_examples() {
    let tutorial = std::fs::read_to_string(repository("docs/tutorial.md")).unwrap();
    let commands: String =
        tutorial.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
    let place = folder::<&str>(&[]);
    let path = format!(
        "{}:{}",
        Path::new(HARNESS).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    assert_cmd::Command::new("bash")
        .args(["-euo", "pipefail", "-c", &commands])
        .env("PATH", path)
        .current_dir(place.path())
        .assert()
        .success()
        .stdout(contains("Input:\n    │ -1\n"))
        .stdout(contains("exit code 1"))
        .stdout(contains("caught by secret"));
    for name in ["largest", "bill", "guess"] {
        assert_eq!(tree(&place.path().join(name)), tree(&repository("examples/specs").join(name)));
    }
    assert!(read(&place, "guess/rules.lua").lines().count() < 40);
    let packed = tree(&place.path().join("bill-for-students"));
    assert_eq!(
        packed.keys().collect::<Vec<_>>(),
        ["handout.md", "spec.toml", "transcripts/alone.txt", "transcripts/sample.txt"]
    );
}

#[test]
fn a_new_spec_verifies_and_replaces_nothing() {
    let place = folder::<&str>(&[]);
    ttygrade(&place, &["new", "lab 1"]).assert().success();
    ttygrade(&place, &["verify", "lab 1"])
        .assert()
        .success()
        .stdout(contains("lab-1"))
        .stdout(contains("10 / 10"));
    write(&place.path().join("lab 1/spec.toml"), "mine");
    ttygrade(&place, &["new", "lab 1"]).assert().code(2).stderr(contains("nothing was written"));
    assert_eq!(read(&place, "lab 1/spec.toml"), "mine");
}

#[test]
fn a_copy_of_a_built_in_spec_can_be_reweighted() {
    let place = folder::<&str>(&[]);
    ttygrade(&place, &["new", "mine", "--from", "chutes-40"]).assert().success();
    write(
        &place.path().join("mine/spec.toml"),
        read(&place, "mine/spec.toml").replacen("points = 5\n", "points = 50\n", 1),
    );
    let report = json(&mut ttygrade(
        &place,
        &[
            "check",
            "mine",
            "--only",
            "sample",
            "--format",
            "json",
            "--",
            common::REFERENCE,
            "chutes-40",
        ],
    ));
    assert_eq!((report["spec"].as_str(), report["score"].as_i64()), (Some("mine"), Some(50)));
}

#[test]
fn an_author_records_by_hand() {
    let place = folder(&[("spec/spec.toml", ONE_RUN)]);
    let mut command = Command::new(HARNESS);
    command.current_dir(place.path()).args([
        "record",
        "spec",
        "run",
        "--",
        "sh",
        "-c",
        "printf 'Name: '; read name; echo \"$name at $(date +%s)\"",
    ]);
    let mut session = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    session.exp_string("Name: ").unwrap();
    session.send_line("Ann").unwrap();
    session.exp_string("Use them? [y/N]").unwrap();
    session.send_line("y").unwrap();
    session.exp_string("Stored").unwrap();
    assert_eq!(
        read(&place, "spec/transcripts/run.txt"),
        "+++\nformat = 1\n+++\nName: [[Ann]]\nAnn at {{int}}\n"
    );
}

#[test]
fn a_recording_matches_its_own_program_whatever_that_prints() {
    let program = r#"printf '[[a]] {{b}} {{{ "}}" \\\n+++\n\tend['; read line; cat "$0" > copy.txt; echo "$line"; exit 3"#;
    let place = folder(&[
        ("spec/spec.toml", ONE_RUN),
        ("typed.txt", "\u{feff}a ]] b\r\n"),
        ("in.txt", "{{x}}\n"),
    ]);
    let record = [
        "record",
        "spec",
        "run",
        "--input",
        "typed.txt",
        "--file",
        "in.txt",
        "--arg",
        "in.txt",
        "--writes",
        "copy.txt",
        "--exit",
    ];
    ttygrade(&place, &record).args(["--", "sh", "-c", program]).assert().success();
    ttygrade(&place, &["check", "spec", "--", "sh", "-c", program]).assert().success();
    for (right, wrong) in [("exit 3", "exit 4"), ("cat", "wc"), ("{{b}}", "b")] {
        ttygrade(&place, &["check", "spec", "--", "sh", "-c", &program.replace(right, wrong)])
            .assert()
            .code(1);
    }
    ttygrade(&place, &record).args(["--", "true"]).assert().code(2).stderr(contains("pass --yes"));
}

#[test]
fn a_run_that_goes_wrong_is_not_stored() {
    let place = folder(&[("spec/spec.toml", ONE_RUN)]);
    for (program, reason) in [("read a", "input remained"), ("kill -SEGV $$", "crashed")] {
        ttygrade(&place, &["record", "spec", "run", "--", "sh", "-c", program])
            .write_stdin("1\n2\n")
            .assert()
            .code(2)
            .stderr(contains(reason));
    }
    assert!(!place.path().join("spec/transcripts").exists());
}

#[test]
fn update_shows_the_diff_first_and_keeps_wildcards() {
    let old = "+++\n# Kept.\nexit = 0\n+++\nHello {{word}}\n{{...}}\nAge? {{rand 5}}[[7]]\nYour ticket {{*}}\nTotal: {{int}} euros\n{{int...}}\nBye\n";
    let place = folder(&[("spec/spec.toml", ONE_RUN), ("spec/transcripts/run.txt", old)]);
    let model = [
        "--",
        "sh",
        "-c",
        "echo Hello you; echo art; printf 'Years? '; read a; echo Your receipt A B; echo Sum to pay: 12 euros; echo; echo Bye; exit 1",
    ];
    ttygrade(&place, &["update", "spec"])
        .args(model)
        .assert()
        .code(1)
        .stdout(contains("+Years? {{rand 5}}[[7]]"));
    assert_eq!(read(&place, "spec/transcripts/run.txt"), old);
    ttygrade(&place, &["update", "spec", "--yes"]).args(model).assert().success();
    insta::assert_snapshot!(read(&place, "spec/transcripts/run.txt"));
    ttygrade(&place, &["update", "spec"])
        .args(model)
        .assert()
        .success()
        .stdout(contains("match the model"));
    ttygrade(&place, &["update", "spec", "--yes", "--", "true"])
        .assert()
        .code(1)
        .stdout(contains("must be recorded again"));
}

#[test]
fn a_pack_holds_nothing_of_a_hidden_criterion() {
    let manifest = "format = 1\nname = 'test'\n[patterns]\nsecret = 'x'\n[[rows]]\nname = 'All'\ncriteria = ['open', 'secret']\n\
        [[criteria]]\nid = 'secret'\npoints = 1\nhidden = true\nscript = 'secret.lua'\ntranscripts = ['secret']\n# A secret remark.\n\
        [[criteria]]\nid = 'open'\npoints = 1\nscript = 'open.lua'\n";
    let place = folder(&[
        ("spec/spec.toml", manifest),
        ("spec/open.lua", "require('lib.help') pass('open')"),
        ("spec/lib/help.lua", ""),
        ("spec/secret.lua", "require('lib.secret')"),
        ("spec/lib/secret.lua", ""),
        ("spec/transcripts/secret.txt", "{{secret}}"),
        ("spec/solutions/model/secret.c", ""),
    ]);
    ttygrade(&place, &["pack", "spec", "--out", "packed"]).assert().success();
    assert!(!format!("{:?}", tree(&place.path().join("packed"))).contains("secret"));
    ttygrade(&place, &["check", "packed", "--", "true"]).assert().success();

    write(&place.path().join("spec/spec.toml"), manifest.replace("secret.lua", "open.lua"));
    write(&place.path().join("spec/open.lua"), "pass('open') fail('secret', 'No.')");
    ttygrade(&place, &["pack", "spec", "--out", "shared"])
        .assert()
        .code(2)
        .stderr(contains("--share-scripts"));
    ttygrade(&place, &["pack", "spec", "--out", "shared", "--share-scripts"]).assert().success();
    ttygrade(&place, &["check", "shared", "--", "true"]).assert().success();
}

#[test]
fn verify_fails_a_spec_that_misses_a_fault_or_wrongs_a_solution() {
    let place = folder::<&str>(&[]);
    ttygrade(&place, &["new", "spec"]).assert().success();
    let fault = |fails: &str, line: &str| {
        format!(
            "solution: model\nfails: {fails}\n\n--- a/main.c\n+++ b/main.c\n@@ -9 +9 @@\n-    return 0;\n+    {line}\n"
        )
    };
    let cases = [
        (fault("sample", "return puts(\"Bye\") < 0;"), 0, "caught by sample"),
        (fault("sample", "return 1;"), 1, "sample should fail"),
        (fault("memory", "return puts(\"Bye\") < 0;"), 1, "The screen differs"),
        (fault("smaple", ""), 2, "did you mean `sample`?"),
        (fault("sample", "").replace("return 0", "return 5"), 2, "does not fit main.c"),
    ];
    for (patch, code, words) in cases {
        write(&place.path().join("spec/faults/one.patch"), patch);
        let output = ttygrade(&place, &["verify", "spec", "--case", "faults/"])
            .assert()
            .code(code)
            .get_output()
            .clone();
        assert!(
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap().contains(words),
            "{words}"
        );
    }
    write(&place.path().join("spec/transcripts/sample.txt"), "Something else\n");
    ttygrade(&place, &["verify", "spec", "--case", "solutions/"]).assert().code(1);
}

#[test]
fn every_command_has_a_man_page() {
    let place = folder(&[("taken", "")]);
    let printed = ttygrade(&place, &["generate", "man"]).assert().success();
    ttygrade(&place, &["generate", "man", "--out", "man/man1"]).assert().success();
    let pages = tree(&place.path().join("man/man1"));
    printed.stdout(pages["ttygrade.1"].clone());

    let reference = regex::Regex::new(r"(?m)^(ttygrade\S+)\(1\)$").unwrap();
    let named = Vec::from_iter(reference.captures_iter(&pages["ttygrade.1"]));
    assert!(named.len() > 10, "{}", pages["ttygrade.1"]);
    for page in named {
        let file = format!("{}.1", page[1].replace('\\', ""));
        assert!(pages.contains_key(&file), "{file} is named, and was not written");
    }
    assert!(pages["ttygrade-check.1"].contains(r"\-\-show\-hidden"));
    ttygrade(&place, &["generate", "man", "--out", "taken"])
        .assert()
        .code(3)
        .stderr(contains("cannot write the man pages to taken"));
}

#[test]
fn editor_files_come_from_the_code() {
    let schema = json(common::ttygrade().args(["generate", "schema"]));
    assert_eq!(schema["$defs"]["Criterion"]["required"], serde_json::json!(["id", "points"]));
    common::ttygrade()
        .args(["generate", "completions", "bash"])
        .assert()
        .success()
        .stdout(contains("--show-hidden"));

    let annotations =
        String::from_utf8(common::ttygrade().args(["generate", "lua"]).output().unwrap().stdout)
            .unwrap();
    mlua::Lua::new().load(&annotations).exec().unwrap();
    let manual = std::fs::read_to_string(repository("docs/scripts.md")).unwrap();
    let functions: Vec<&str> = annotations
        .lines()
        .filter_map(|line| line.strip_prefix("function ")?.split('(').next())
        .collect();
    assert!(functions.contains(&"Run:type"));
    for function in functions {
        assert!(
            manual.contains(&format!("`{}(", function.replace("Run:", "run:"))),
            "docs/scripts.md lacks {function}"
        );
    }
}
