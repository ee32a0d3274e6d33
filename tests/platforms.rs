//! `check`'s formats for platforms, and the Gradescope autograder.

use std::path::Path;
use std::process::{Command, Output};

use predicates::str::contains;
use serde_json::Value;
use tempfile::TempDir;

use crate::common::greet::{self, RIGHT, SECRET};
use crate::common::{self, folder, ttygrade, write};

/// Passes `short`, prints bytes that break XML, and crashes: 2 points less a penalty of 1.
fn rowdy() -> String {
    greet::starting_with(
        r#"fwrite("\033[31m]]><\0\377\n::error::x\n", 1, 23, stdout); *(volatile int *)0 = 1;"#,
    )
}

#[test]
fn every_format_gives_one_score_and_exit_code_and_hides_hidden_runs() {
    let (spec, work) = (greet::spec(), folder(&[("main.c", rowdy())]));
    let summary = work.path().join(".summary");
    let check = |format| {
        let mut check = ttygrade();
        check.args(["check", "--format", format]).args([spec.path(), work.path()]);
        let checked = check.env("GITHUB_STEP_SUMMARY", &summary).assert().code(1);
        let printed = String::from_utf8(checked.get_output().stdout.clone()).unwrap();
        assert!(!printed.contains(SECRET) && !printed.contains(['\x1b', '\0']), "{format}");
        printed
    };
    assert!(check("html").contains(r#"<strong id="score">1</strong> / 10"#));
    assert_eq!(serde_json::from_str::<Value>(&check("gradescope")).unwrap()["score"], 1);
    assert!(check("github").contains("::notice title=Score::1 / 10"));
    assert!(std::fs::read_to_string(&summary).unwrap().starts_with("## Greetings: 1 / 10"));

    let read_score = "import sys, xml.etree.ElementTree as xml
print(xml.parse(sys.stdin).find('testsuite/properties/property[@name=\"score\"]').get('value'))";
    assert_cmd::Command::new("python3")
        .args(["-c", read_score])
        .write_stdin(check("junit"))
        .assert()
        .stdout("1\n");
}

#[test]
fn github_annotates_a_line_by_its_path_in_the_repository() {
    let (spec, work) = (greet::spec(), folder(&[("lab/main.c", greet::starting_with("oops;"))]));
    for path in ["lab", "./lab/main.c", "."] {
        let mut check = ttygrade();
        check.arg("check").arg(spec.path()).args([path, "--format=github"]).current_dir(&work);
        check
            .env_remove("GITHUB_STEP_SUMMARY")
            .env_remove("GITHUB_WORKSPACE")
            .assert()
            .stdout(contains("::error file=lab/main.c,line=6,"));
    }
}

#[test]
fn a_binary_that_gradescope_could_not_run_is_refused() {
    let work = folder(&[("script", "#!/bin/sh\n")]);
    let export = |option| {
        ttygrade().args(["export", "gradescope", "chutes-40", option]).current_dir(&work).assert()
    };
    export("--glibc=2.17").code(2).stderr(contains("this ttygrade needs glibc 2."));
    export("--binary=script").code(2).stderr(contains("not a program for x86-64 Linux"));
    assert_eq!(work.path().read_dir().unwrap().count(), 1);
}

#[test]
fn the_set_up_installs_what_the_specs_build_needs_and_the_image_lacks() {
    let spec = "format = 1\nname = 'lab'\nlanguages = ['c']\n\
        [build]\ncommand = 'cmake -G Ninja -B b && cd b && make'\npackages = ['libfoo-dev']\n\
        [[criteria]]\nid = 'style'\npoints = 1\nmanual = true";
    let root = folder(&[("spec/spec.toml", spec), ("bin/apt-get", "#!/bin/sh\necho \"$@\"\n")]);
    let export = ["export", "gradescope", "spec", "--glibc=2.999", "--out=a.zip"];
    ttygrade().args(export).current_dir(&root).assert().success();
    let set_up = "unzip -q a.zip -d source && chmod +x bin/apt-get \
        && for tool in gcc g++ make dirname realpath chmod; do ln -s $(command -v $tool) bin; done \
        && PATH=$PWD/bin /bin/bash source/setup.sh";
    let mut shell = assert_cmd::Command::new("sh");
    shell
        .args(["-c", set_up])
        .current_dir(&root)
        .assert()
        .stdout(contains("recommends cmake libfoo-dev ninja-build\n"));
}

/// Gradescope's `/autograder`, after `setup.sh`.
struct Autograder(TempDir);

impl Autograder {
    fn set_up() -> Self {
        let (spec, root) = (greet::spec(), tempfile::tempdir().unwrap());
        let mut export = ttygrade();
        // The zip is run on this machine, whatever its C library.
        export.args(["export", "gradescope", "--glibc=2.999"]).arg(spec.path()).current_dir(&root);
        export.assert().success().stdout(contains("Autograder Points to 10"));
        let unpack = "unzip -q greet-gradescope.zip -d source && rm *.zip && cp source/run_autograder . \
            && mkdir results submission && chmod -R a+rX . && chmod 777 results && bash source/setup.sh";
        assert_cmd::Command::new("sh").args(["-c", unpack]).current_dir(&root).assert().success();
        Self(root)
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, file: &str, content: &str, disabled: &str) -> (Option<Value>, Output) {
        std::fs::remove_dir_all(self.path("submission")).unwrap();
        write(&self.path("submission").join(file), content);
        let mut run = Command::new(self.path("run_autograder"));
        let output = run.current_dir(&self.0).env("TTYGRADE_DISABLE", disabled).output().unwrap();
        let results = std::fs::read(self.path("results/results.json")).ok();
        (results.map(|json| serde_json::from_slice(&json).unwrap()), output)
    }
}

#[test]
fn the_exported_autograder_grades_in_gradescopes_layout() {
    if !rustix::process::geteuid().is_root() {
        return common::skip("Gradescope runs its scripts as root");
    }
    let autograder = Autograder::set_up();
    assert!(!autograder.path("source/spec/solutions").exists());
    let results = |file, content: &str| autograder.run(file, content, "").0.unwrap();
    assert_eq!(results("main.c", RIGHT)["score"], 10);
    assert_eq!(results("main.c", &greet::without_comma())["score"], 2);
    let damaged = results("lab.zip", "PK\x03\x04 and no more");
    assert_eq!(damaged["score"], 0);
    assert!(damaged["output"].as_str().unwrap().contains("lab.zip"));

    // With neither Landlock nor a listener, this scores only if it is kept out.
    let opens = |path: &Path, mode| format!(r#"if (fopen({path:?}, "{mode}")) return 1;"#);
    let tries = [
        ("source/spec/transcripts/unseen.txt", "r"),
        ("source/ttygrade", "r"),
        ("results/mine.json", "w"),
    ];
    let curious = greet::starting_with(
        &tries.map(|(path, mode)| opens(&autograder.path(path), mode)).concat(),
    );
    let (results, output) = autograder.run("main.c", &curious, "landlock,listener");
    let (results, for_staff) = (results.unwrap(), String::from_utf8_lossy(&output.stderr));
    assert_eq!(results["score"], 10, "{results}");
    assert!(
        for_staff.contains("no Landlock") && for_staff.contains("no seccomp listener"),
        "{for_staff}"
    );
    assert!(!results["output"].as_str().unwrap().contains("Landlock"));

    write(&autograder.path("source/spec/spec.toml"), "format = ");
    let (results, output) = autograder.run("main.c", RIGHT, "");
    assert!(results.is_none() && !output.status.success(), "a broken spec is nobody's zero");
}
