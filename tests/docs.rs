//! The README's commands run, and the links in every page lead somewhere.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use rustix::process::{Pid, Signal, kill_process};

use crate::common::{HARNESS, folder, repository};

/// What CI runs by itself: the first runs this test, and `scripts/test-install.sh` the second.
const RUN_BY_CI: [&str; 2] = ["scripts/test.sh", "cargo install --locked --path ."];

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// Starts a server, and stops it again. Says whether it gave its address and then ended well.
fn serves(mut command: Command) -> bool {
    let (printed, output) = std::io::pipe().unwrap();
    let mut server = command.stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap();
    // It holds the pipe open.
    drop(command);
    let (tell, told) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for line in BufReader::new(printed).lines().map_while(Result::ok) {
            eprintln!("{line}");
            if line.contains(" at http://127.0.0.1:") {
                tell.send(()).ok();
            }
        }
    });
    let has_address = told.recv_timeout(Duration::from_secs(180)).is_ok();
    kill_process(Pid::from_child(&server), Signal::TERM).unwrap();
    server.wait().unwrap().success() && has_address
}

#[test]
fn the_readmes_commands_run() {
    let place = folder::<&str>(&[]);
    std::os::unix::fs::symlink(repository("examples"), place.path().join("examples")).unwrap();
    let readme = read(&repository("README.md"));
    let blocks = readme.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    let lines = blocks.flat_map(str::lines).map(|line| line.split('#').next().unwrap().trim());
    for line in lines.filter(|line| !line.is_empty() && !RUN_BY_CI.contains(line)) {
        let arguments = ["ttygrade ", "cargo run --release -- "]
            .iter()
            .find_map(|program| line.strip_prefix(program))
            .unwrap_or_else(|| panic!("no test runs `{line}`"));
        let mut command = Command::new(HARNESS);
        command.current_dir(place.path()).args(shlex::split(arguments).unwrap());
        let server_flags = match arguments.split(' ').next().unwrap() {
            "serve" => ["--listen=127.0.0.1:0", "--data=uploads"],
            "mark" => ["--listen=127.0.0.1:0", "--no-open"],
            _ => {
                assert_cmd::Command::from_std(command).assert().success();
                continue;
            }
        };
        command.args(server_flags);
        assert!(serves(command), "`{line}` did not serve");
    }
    let grades = read(&place.path().join("results/grades.csv"));
    assert_eq!(grades.lines().count(), 3, "{grades}");
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(markdown: &str) -> BTreeSet<String> {
    let (mut anchors, mut words) = (BTreeSet::new(), String::new());
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::Heading { .. }) => words.clear(),
            Event::Text(text) | Event::Code(text) => words += &text,
            Event::End(TagEnd::Heading(_)) => {
                let mut anchor = words.to_lowercase().replace(' ', "-");
                anchor.retain(|c| c.is_alphanumeric() || "-_".contains(c));
                let numbered = (1..).map(|repeat| format!("{anchor}-{repeat}"));
                let mut names = std::iter::once(anchor.clone()).chain(numbered);
                anchors.extend(names.find(|name| !anchors.contains(name)));
            }
            _ => {}
        }
    }
    anchors
}

fn broken_links(page: &Path) -> Vec<String> {
    let markdown = read(page);
    let links =
        Parser::new_ext(&markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                Some(dest_url.into_string())
            }
            _ => None,
        });
    let resolves = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
        target.exists() && (anchor.is_empty() || anchors(&read(&target)).contains(anchor))
    };
    links.filter(|link| !link.contains("://") && !resolves(link)).collect()
}

#[test]
fn a_link_to_a_missing_file_or_heading_is_broken() {
    let page = "# Top\n[a](#top) [b](b.md#what-verify-does) [c](b.md#what-verify-does-1) \
                [d](https://example.org/#x) [e](b.md#comment) ![f](f.png) [g](#bottom)";
    let other = "# What `verify` does?\n```sh\n# comment\n```\n## What verify does\n";
    let place = folder(&[("a.md", page), ("b.md", other)]);
    assert_eq!(broken_links(&place.path().join("a.md")), ["b.md#comment", "f.png", "#bottom"]);
}

#[test]
fn every_link_resolves() {
    let entries = walkdir::WalkDir::new(repository("")).into_iter().filter_entry(|entry| {
        ["target", ".git"].iter().all(|generated| entry.file_name() != *generated)
    });
    let files = entries.map(|entry| entry.unwrap().into_path());
    let pages = Vec::from_iter(files.filter(|file| file.extension().is_some_and(|it| it == "md")));
    assert!(pages.contains(&repository("docs/tutorial.md")));
    let broken = pages.iter().map(|page| (page, broken_links(page)));
    let broken = Vec::from_iter(broken.filter(|(_, links)| !links.is_empty()));
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page_of_the_manual() {
    let readme = read(&repository("README.md"));
    for entry in std::fs::read_dir(repository("docs")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(!name.ends_with(".md") || readme.contains(&format!("(docs/{name})")), "{name}");
    }
}
