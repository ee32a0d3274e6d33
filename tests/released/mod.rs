//! What users stored with an earlier release still opens, whole.
//!
//! `format-1/` is as commit 44f0b26 wrote it, apart from its HTML pages, which every run writes again.
//! Never edit it: a new format gets a folder of its own.

use std::collections::BTreeMap;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

use crate::common;

struct Course(TempDir);

impl Course {
    fn copy() -> Self {
        let (from, to) = (common::repository("tests/released/format-1"), TempDir::new().unwrap());
        let entries = walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap);
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let place = to.path().join(file.path().strip_prefix(&from).unwrap());
            common::write(&place, std::fs::read(file.path()).unwrap());
        }
        Self(to)
    }

    fn ttygrade(&self, args: &[&str]) -> Command {
        let mut command = common::ttygrade();
        command.current_dir(self.0.path()).args(args);
        command
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn grades(&self) -> Vec<BTreeMap<String, String>> {
        let text = self.read("results/grades.csv");
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    /// Runs a command, after which every cell of grades.csv, every mark and every reason must stand.
    fn keeps_its_grades_through(&self, args: &[&str]) {
        let (before, marks) = (self.grades(), self.read("results/marks/marks.csv"));
        std::fs::remove_file(self.0.path().join("results/grades.csv")).unwrap();
        self.ttygrade(args).assert().success();
        let after = self.grades();
        assert_eq!(after.len(), before.len());
        for (was, is) in before.iter().zip(&after) {
            for (column, cell) in was {
                assert_eq!(is.get(column), Some(cell), "{column} of {}", was["student"]);
            }
        }
        assert_eq!(self.read("results/marks/marks.csv"), marks);
        let page = self.read("results/students/bob/report.html");
        for text in ["Name your variables", "Handed in by mail", "That is not the double."] {
            assert!(page.contains(text), "{text}");
        }
    }
}

#[test]
fn a_results_folder_opens_with_its_marks() {
    Course::copy().keeps_its_grades_through(&["gradebook", "results"]);
}

#[test]
fn a_regrade_by_todays_engine_keeps_the_marks() {
    let course = Course::copy();
    let has_codes = || {
        let report: Value =
            serde_json::from_str(&course.read("results/students/bob/report.json")).unwrap();
        let findings = &common::criterion(&report, "rule")["findings"];
        findings[0]["code"] == "broken-rule"
    };
    assert!(!has_codes());
    course.keeps_its_grades_through(&["grade", "./spec", "--out", "results"]);
    assert!(has_codes(), "the results of another engine were kept");
}

#[test]
fn a_spec_with_a_referee_and_a_transcript_gives_the_same_scores() {
    let course = Course::copy();
    for (file, score) in [("class/ann.c", 7), ("class/bob.c", 5), ("class/cal.c", 0)] {
        let report =
            common::json(&mut course.ttygrade(&["check", "./spec", file, "--format", "json"]));
        assert_eq!([&report["score"], &report["pending"]], [score, 3], "{file}");
    }
}

#[test]
fn a_saved_game_loads_and_saves_again_unchanged() {
    let course = Course::copy();
    let mut game = Command::new(common::REFERENCE);
    game.arg("snakes-grid").current_dir(course.0.path().join("saved"));
    game.write_stdin("2\n1\ns\n").assert().success();
    assert_eq!(course.read("saved/snakes-game-2.txt"), course.read("saved/snakes-game-1.txt"));
}
