use super::*;
use crate::model::Document;
use crate::spec::transcript::Conventions;

fn parse(body: &str) -> std::result::Result<Transcript, String> {
    let text = format!("+++\nwording = \"free\"\n+++\n{body}");
    let actions = ["borrow", "quit"].map(|name| (name.to_owned(), Vec::new())).into();
    let conventions = Conventions { actions, ..Conventions::default() };
    Transcript::parse(&Document::new("t.txt", text.as_bytes()), &conventions)
        .map_err(|mistake| mistake.to_string())
}

fn judge(mark: &str, printed: &str) -> Option<Miss> {
    let transcript = parse(mark).unwrap();
    let Some([Step::Check(check)]) = transcript.steps.as_deref() else { panic!("{mark}") };
    Output::new(printed, transcript.matching).judge(check)
}

#[test]
fn a_number_matches_by_value() {
    for printed in
        ["$1,250.50", "1250.5", "is 1250.500000.", "1.250,50 €", "EUR1250,50", "....1'250.50"]
    {
        assert_eq!(judge("{{shows $1,250.50}}", printed), None, "{printed}");
    }
    for printed in ["-30", "-$30.00", "$-30", "(−30)"] {
        assert_eq!(judge("{{shows -30}}", printed), None, "{printed}");
    }
    for printed in ["Dune-30", "Rent -----30", "a - 30", "pear,30,2.50", "10,20,30", "x30"] {
        assert_eq!(judge("{{shows 30}}", printed), None, "{printed}");
    }
}

#[test]
fn a_number_is_never_part_of_another() {
    for printed in
        ["130", "30.5", "0.30", "1,030", "-30", "12,30", "2024-06-30", "12:30:05", "1.30.2"]
    {
        assert_eq!(judge("{{never 30}}", printed), None, "{printed}");
    }
}

#[test]
fn text_matches_whole_words_in_any_case() {
    assert_eq!(judge("{{shows The Hobbit}}", "1. THE  HOBBIT (in)"), None);
    assert_eq!(judge("{{shows yes | ja}}", "Ja!"), None);
    assert_eq!(judge("{{shows caf\u{e9}}}", "cafe\u{301}"), None);
    assert!(judge("{{shows Emma}}", "a dilemma").is_some());
    assert!(judge(r#"{{shows "7.50"}}"#, "7.5").is_some());
    assert!(judge(r#"{{shows "7.50"}}"#, "17.50 7.500").is_some());
    assert_eq!(judge(r#"{{any-order "7.50", "7.50"}}"#, "R7.50 7.50kr"), None);
}

#[test]
fn lists_are_held_in_order_or_in_any() {
    assert_eq!(judge("{{in-order pear, 5, fig, 5}}", "pear: 5\nfig: 5"), None);
    assert!(matches!(judge("{{in-order 2, 1}}", "1 2"), Some(Miss::OutOfOrder(_))));
    assert_eq!(judge(r#"{{any-order 2, "a, b"}}"#, "a, b: 2"), None);
    assert!(matches!(judge("{{any-order 2, 2}}", "1 2"), Some(Miss::Absent(_))));
}

#[test]
fn steps_may_share_a_line() {
    let steps = |body| parse(body).unwrap().steps.unwrap();
    assert_eq!(
        steps("{{choose borrow}} [[a[1]]] [[b]] c]][[]] {{shows 5}} [[d]] # e"),
        steps("{{choose borrow}}\n[[a[1]]]\n[[b]] c]]\n[[]]\n{{shows 5}}\n[[d]]")
    );
    assert_eq!(steps("{{repeat 2}} [[a]] [[b]]\n[[c]]"), steps("[[a]] [[b]] [[a]] [[b]] [[c]]"));
    assert_eq!(steps("[[b]] c]] [[[1]]]"), ["b]] c", "[1]"].map(|text| Step::Type(text.into())));
}

#[test]
fn a_mistake_in_a_transcript_has_its_line() {
    let cases = [
        ("[[x]]\n{{choose borow}}", "t.txt:5: there is no action named `borow`"),
        ("{{show 5}}", "t.txt:4: there is no mark for free wording named `show`"),
        ("Title: [[Dune]]", "t.txt:4: with free wording, a transcript holds only"),
        ("{{refuses 0}}\n{{choose quit}}", "t.txt:4: a good input must follow"),
        ("{{shows}}", "t.txt:4: a value is missing"),
        ("{{in-order 1,2}}", "t.txt:4: this mark takes several values"),
        ("{{repeat 0}} [[a]]", "t.txt:4: a step can be repeated from 1 to"),
        ("[[a]] {{repeat 2}} [[b]]", "t.txt:4: {{repeat}} must open a line"),
        ("{{repeat 2}}\n[[b]]", "t.txt:4: {{repeat}} must open a line"),
        ("{{repeat 1000}} [[a]] [[b]] [[c]]", "t.txt:4: a transcript with free wording may have"),
        ("# nothing", "t.txt:1: this transcript has no steps"),
    ];
    for (body, message) in cases {
        let said = parse(body).unwrap_err();
        assert!(said.starts_with(message), "{said}");
    }
}

#[test]
fn the_menu_is_no_part_of_what_is_shown() {
    let shapes = Shapes::new(["Dune"].into_iter());
    let menu = "Bank 2000\n1. Pay in\n2. List\n3. Quit\n> ";
    let first = format!("You have 100\n{menu}");
    let mut layout = Layout::of(&first, &shapes.lines(&first));
    layout.learn(&shapes.lines(&format!("Nothing yet\n{menu}")));
    let own = |screen: &str| layout.strip(&shapes.lines(screen), true).len();
    assert_eq!(own(&first), 1);
    assert_eq!(own("1. Dune\n2. Emma\n> "), 2);
    assert_eq!(own(&menu.replace('>', "You have 7\n>")), 1);
    assert_eq!(own(&menu.replace('>', "You have 7\nPress Enter")), 2);
    assert_eq!(shapes.of("Lent  DUNE for -1,250.50."), shapes.of("lent dune for 3."));
}
