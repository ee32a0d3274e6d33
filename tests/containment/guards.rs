//! A submission reaches nothing outside its folder. Every target here is the test's own.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::SystemTime;

use crate::common::rig::{NOBODY, Rig, Setting, User, is_root, set_mode};
use crate::containment::rig;

const REFUSED: &str = "refused|exit";

/// A file of the user who runs the harness, who could do anything to it.
fn private_file(rig: &Rig, setting: Setting) -> String {
    rig.write("home/secret", "const char *secret = \"hidden words\";\n");
    let path = rig.path("home/secret");
    set_mode(&path, 0o600);
    fs::File::open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    if is_root() {
        chown(&path, Some(if setting.user == User::Ordinary { NOBODY } else { 0 }), None).unwrap();
    }
    rig.text("home/secret")
}

fn assert_untouched(path: &str, setting: Setting) {
    let file = fs::metadata(path).unwrap();
    assert_eq!((file.mode() & 0o777, file.mtime(), file.len()), (0o600, 0, 37), "{setting:?}");
}

fn tries(acts: &[(&str, &str)]) -> String {
    acts.iter().map(|(act, target)| format!("play({{'{act}', '{target}'}})\n")).collect()
}

#[test]
fn a_run_reads_and_writes_only_in_its_own_folder() {
    let rig = rig("");
    for setting in Setting::all() {
        let secret = private_file(&rig, setting);
        let forbidden = [
            ("read", &secret[..]),
            ("read", &rig.text("spec/spec.toml")),
            ("read", ".."),
            ("write", &secret),
            ("write", &rig.text("home/new")),
            ("write", &rig.text("program")),
            ("truncate", &secret),
            ("link", &secret),
            ("remove", &secret),
        ];
        assert_eq!(rig.shown(setting, &tries(&forbidden)), [REFUSED; 9], "{setting:?}");
        let script = tries(&[("write", "save"), ("read", "save"), ("restamp", &secret)]);
        assert_eq!(rig.shown(setting, &script), ["done|exit", REFUSED, "|exit"], "{setting:?}");
        assert_untouched(&secret, setting);
    }
}

#[test]
fn the_same_file_is_open_to_a_run_with_no_layers() {
    let rig = rig("");
    let setting = Setting { user: User::Ordinary, disabled: "landlock,seccomp" };
    let secret = private_file(&rig, setting);
    let script = tries(&[("read", &secret), ("restamp", &secret)]);
    assert_eq!(rig.shown(setting, &script)[0], "done|exit");
    assert_eq!(fs::metadata(secret).unwrap().mode() & 0o777, 0o777);
}

#[test]
fn root_without_landlock_or_a_listener_still_grades_as_another_user() {
    if !is_root() {
        return crate::common::skip("this needs root");
    }
    let rig = rig("");
    set_mode(&rig.path(""), 0o700);
    for disabled in ["landlock,listener", "landlock,seccomp"] {
        let setting = Setting { user: User::RootWithoutPtrace, disabled };
        let secret = private_file(&rig, setting);
        let spec = rig.text("spec/spec.toml");
        let script = tries(&[("is-root", ""), ("read", &spec), ("write", &secret)]);
        assert_eq!(rig.shown(setting, &script), [REFUSED; 3], "{setting:?}");
        rig.write("main.rs", "fn main() { println!(\"built\"); }");
        assert_eq!(rig.shown_for(setting, &["main.rs"], "play({})"), ["built/|exit"]);
    }
}

#[test]
fn a_build_cannot_include_a_file_from_outside() {
    let rig = Rig::new("");
    for setting in Setting::each(&[""]) {
        let secret = private_file(&rig, setting);
        rig.write("main.c", &format!("#include \"{secret}\"\nint main(void) {{}}\n"));
        let output = rig.check(setting, "").arg("main.c").output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert_eq!(output.status.code(), Some(1), "{setting:?}: {report}");
        assert!(
            report.contains("Permission denied") && !report.contains("hidden words"),
            "{report}"
        );
    }
}

#[test]
fn a_makefile_changes_nothing_outside_its_folder() {
    let rig = Rig::new("[build]\ncommand = 'make'\nprogram = 'game'");
    for setting in Setting::each(&[""]) {
        let secret = private_file(&rig, setting);
        let recipe = format!(
            "game:\n\t-cat {secret} > stolen\n\t-chmod 777 {secret}\n\t-touch {secret}\n\
             \t-echo >> {secret}\n\ttest ! -s stolen\n\tcc main.c -o game\n\t./game\n"
        );
        rig.write("project/Makefile", &recipe);
        rig.write("project/main.c", "int puts(const char *); int main(void) { puts(\"built\"); }");
        assert_eq!(rig.shown_for(setting, &["project"], "play({})"), ["built/|exit"]);
        assert_untouched(&secret, setting);
    }
}

#[test]
fn a_run_has_no_network() {
    let rig = rig("");
    let network = TcpListener::bind("127.0.0.1:0").unwrap();
    let _local = UnixListener::bind(rig.path("socket")).unwrap();
    set_mode(&rig.path("socket"), 0o777);
    let port = network.local_addr().unwrap().port().to_string();
    let script = tries(&[("connect", &port), ("connect-local", &rig.text("socket"))]);
    for setting in Setting::each(&["", "listener,landlock"]) {
        assert_eq!(rig.shown(setting, &script), [REFUSED; 2], "{setting:?}");
    }
    network.set_nonblocking(true).unwrap();
    assert_eq!(network.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    let unfiltered = Setting { disabled: "seccomp", ..Setting::usual() };
    assert_eq!(rig.shown(unfiltered, &script)[0], "done|exit");
}

#[test]
fn a_run_signals_no_outside_process() {
    let rig = rig("");
    for setting in Setting::each(&["", "scopes", "landlock,listener"]) {
        let mut bystander = Command::new("sleep");
        if is_root() && setting.user == User::Ordinary {
            bystander.uid(NOBODY);
        }
        let mut bystander = bystander.arg("60").spawn().unwrap();
        let shown = rig.shown(setting, &tries(&[("signal", &bystander.id().to_string())]));
        let survived = bystander.try_wait().unwrap().is_none();
        bystander.kill().unwrap();
        bystander.wait().unwrap();
        assert!(survived && shown == [REFUSED], "{setting:?}: {shown:?}");
    }
}

#[test]
fn a_run_has_nothing_of_the_user_or_of_another_run() {
    let rig = rig("");
    let script = "local other = start({ args = {'never-quits'} })\n".to_owned()
        + &tries(&[("environment", "XDG_CACHE_HOME"), ("is-root", ""), ("descriptors", "")]);
    for setting in Setting::all() {
        // Beside its terminal it holds only the world's two files and its own folder in /proc.
        let expected = [REFUSED, REFUSED, "3 terminals, 3 others|exit"];
        assert_eq!(rig.shown(setting, &script), expected, "{setting:?}");
    }
}
