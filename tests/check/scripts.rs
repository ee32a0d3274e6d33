//! The script API.

use serde_json::json;

use crate::check::{Course, ONE_SCRIPT, PARROT, first_message};
use crate::common::{self, criterion, with_status};

/// Runs a script whose `assert`s are the test.
fn holds(course: &Course, flags: &[&str], program: &str) {
    course.check(flags, program).assert().success();
}

#[test]
fn a_run_shows_what_was_printed_and_how_it_ended() {
    let lua = r#"
        local run <close> = start()
        assert(run.text == "Say:" and run.waiting and not run.raw and run.ending == nil)
        assert(run:type(7) == "You said 7.\nSay:" and #run.lines == 2 and run.inputs == 1)
        local mark = run:mark()
        run:type("quit")
        assert(run.ending == "exit" and run.exit_code == 0 and #run.lines == 0)
        assert(run:type("more") == "" and run.inputs == 2 and mark.inputs == 1 and mark.text:find("said 7"))
        pass("rule")"#;
    holds(&Course::with_script(lua), &[], PARROT);
}

#[test]
fn text_tools_work_on_any_bytes() {
    let lua = r#"
        local found = regex([[(?<who>\w+) rolls (\d)]]):match("\xff Ann rolls 4")
        assert(found.who == "Ann" and found[2] == "4" and found.from == 3 and found.to == 13)
        assert(#regex([[\d]]):all("1 2 3") == 3 and regex("(a)"):replace("bab", "<$1>") == "b<a>b")
        assert(likeness("abcd", "abcx") == 0.75 and columns("é蛇") == 3 and choices("(P)lay")[1].label == "Play")
        local order = {}
        for key in pairs({ c = 1, a = 1, b = 1, 5 }) do order[#order + 1] = key end
        assert(table.concat(order) == "1abc")
        pass("rule")"#;
    holds(&Course::with_script(lua), &[], PARROT);
}

#[test]
fn parameters_take_their_defaults_type() {
    let manifest = format!(
        "{ONE_SCRIPT}[parameters]\nn = {{ default = 3, max = 9 }}\nstrict = {{ default = false }}\nmode = {{ default = 'a', choices = ['a', 'b'] }}"
    );
    let course = Course::new(
        &manifest,
        &[(
            "spec/rules.lua",
            "assert(params.n == 9 and params.strict == true and params.mode == 'a') pass('rule')",
        )],
    );
    holds(&course, &["--set", "n=9", "--set", "strict=true"], PARROT);
    for setting in ["n=10", "n=x", "strict=1", "mode=c", "n"] {
        course
            .check(&["--set", setting], PARROT)
            .assert()
            .code(2)
            .stderr(predicates::str::contains(format!("--set {setting}:")));
    }
}

#[test]
fn one_mistake_is_one_finding_on_its_shortest_run() {
    let games = r#"
        local games = {}
        function games.play(length)
          local run <close> = start({ seed = length })
          run:type("first")
          local earlier = run:mark()
          for _ = 1, length do run:type("again") end
          fail("rule", "Wrong after " .. length .. ".", { at = run, earlier = earlier })
          return { length = length, mark = earlier }
        end
        return games"#;
    let rules = "local seen = parallel({ 9, 2, 5, 2 }, require('games').play)\nassert(seen[3].length == 5 and seen[3].mark.inputs == 1)";
    let course = Course::new(ONE_SCRIPT, &[("spec/rules.lua", rules), ("spec/games.lua", games)]);
    let reports = ["1", "4"]
        .map(|jobs| common::json(&mut course.check(&["--format", "json", "--jobs", jobs], PARROT)));
    assert_eq!(reports[0]["criteria"], reports[1]["criteria"]);
    let findings = criterion(&reports[0], "rule")["findings"].as_array().unwrap();
    assert_eq!(
        (findings.len(), &findings[0]["message"], &findings[0]["times"]),
        (1, &json!("Wrong after 2."), &json!(4))
    );
    assert_eq!(findings[0]["run"]["typed"], json!(["first", "again", "again"]));
    assert_eq!(findings[0]["earlier"]["turn"]["typed"], "first");
}

#[test]
fn a_script_says_who_pays_for_a_crash() {
    for (risk, failed) in [("nil", vec!["completes"]), ("'rule'", vec!["rule"]), ("false", vec![])]
    {
        let lua = format!(
            "local run <close> = start() run:risk({risk}) run:type('crash') assert(run.ending == 'crash') pass('rule')"
        );
        assert_eq!(with_status(&Course::with_script(&lua).report(PARROT), "fail"), failed);
    }
}

const SET_UP: &str = r#"
    local run <close> = start()
    while run.waiting and run.inputs < 9 and run:answer({ players = 3 }) do end
    if run.waiting then
      unjudged("rule", "This question could not be answered.", { at = run, stuck = true })
    else
      check(run.text == "b 3 30 40\n", "rule", run.text)
    end"#;
const QUESTIONS: &str = "printf 'a) Load\\nb) New game\\n> '; read m; printf 'How many players? '; read p; printf 'Size: '; read w; printf 'Size: '; read h; echo $m $p $w $h";

#[test]
fn prompts_are_answered_by_what_they_ask_and_then_by_a_person() {
    let answers = "[[answers]]\nname = 'players'\nasks = '(?i)players'\nsay = '2'\n[[answers]]\nname = 'start'\nchoose = '(?i)new'\n";
    let files = [
        ("spec/rules.lua", SET_UP),
        (
            "answers.txt",
            "\u{feff}format = 1\r\n# Width, then height.\r\nSIZE => 30\r\nsize  => 40\r\n",
        ),
    ];
    let course = Course::new(&format!("{ONE_SCRIPT}{answers}"), &files);
    let stuck = course.report(QUESTIONS);
    assert_eq!(
        (&stuck["pending"], &criterion(&stuck, "rule")["findings"][0]["question"]),
        (&json!(10), &json!("Size:"))
    );
    holds(&course, &["--answers", "answers.txt"], QUESTIONS);
}

#[test]
fn a_hidden_criterion_gives_no_run_away() {
    let lua = "local run <close> = start() run:type('secret') fail('rule', 'It said secret.', { at = run }) run:type('crash')";
    let course = Course::new(
        &format!("{ONE_SCRIPT}hidden = true\nhint = 'secret'\n"),
        &[("spec/rules.lua", lua)],
    );
    let report = course.report(PARROT);
    assert_eq!(with_status(&report, "fail"), ["completes", "rule"]);
    assert!(!report.to_string().contains("secret"), "{report:#}");
    let staff = common::json(&mut course.check(&["--format", "json", "--show-hidden"], PARROT));
    assert_eq!(first_message(&staff, "rule"), "It said secret.");
}

#[test]
fn a_script_gives_and_reads_files_as_bytes() {
    let script = r#"local bytes = "\255\216\r\n\0\128"
        check(start({ files = { a = bytes } }):file("b") == bytes, "rule", "It differs.")"#;
    assert_eq!(Course::with_script(script).report("cp a b")["score"], 10);
}
