use super::compare::{Difference, Overlay, has_text};
use super::*;
use crate::model::{Document, Size};
use crate::spec::transcript::Conventions;

fn parse(body: &str) -> std::result::Result<Transcript, String> {
    let text = format!("+++\nscreen = true\n+++\n{body}");
    Transcript::parse(&Document::new("t.txt", text.as_bytes()), &Conventions::default())
        .map_err(|mistake| mistake.to_string())
}

/// The first cell at which a drawing differs from the rows of a transcript.
fn difference(rows: &str, drawn: &str, colour_counts: bool) -> Option<Difference> {
    let picture = parse(rows).unwrap().frames.unwrap().remove(0).picture.unwrap();
    let mut display = Display::new(Size { columns: 20, rows: 5 }).unwrap();
    display.draw(drawn.replace('\n', "\r\n").as_bytes(), false);
    let found = Overlay::new(&picture, &display.cells(), colour_counts).first_difference();
    let is_in_text = found.as_ref().is_some_and(|cell| cell.colours.is_none());
    assert!(has_text(&picture, &display.text()) != is_in_text || !picture.scattered.is_empty());
    found
}

#[test]
fn every_cell_counts_but_those_of_a_wildcard() {
    let place = |rows, drawn| difference(rows, drawn, false).map(|cell| (cell.row, cell.column));
    assert_eq!(place("|\n| @ #\n|Time {{int}} s", "\n @ #  \nTime 12 s\n\n"), None);
    assert_eq!(place("|ab\n|{{...}}", "ab\nhelp"), None);
    assert_eq!(place("|ab", "ab\n\n x"), Some((2, 1)));
    assert_eq!(place("|ab", "\nab"), Some((0, 0)));
    assert_eq!(place("|木 {{int}} a", "木 100 b"), Some((0, 7)));
    assert_eq!(place("|a row that is too long", "a row that is too lo"), Some((0, 20)));
}

#[test]
fn a_scattered_character_may_move_but_not_vanish() {
    let differs = |drawn| difference("|@.*\n|...\n{{anywhere *}}", drawn, false).is_some();
    assert_eq!(["@..\n.*.", "@..\n...", ".@.\n.*."].map(differs), [false, true, true]);
}

#[test]
fn colour_counts_only_on_request() {
    let rows = "|a b\n{{colour 1:1-3 red}}";
    assert_eq!(difference(rows, "\x1b[32ma b", false), None);
    assert_eq!(difference(rows, "\x1b[91ma\x1b[0m \x1b[31mb", true), None);
    let (wanted, shown) = difference(rows, "\x1b[31ma \x1b[44mb", true).unwrap().colours.unwrap();
    assert_eq!([wanted.to_string(), shown.to_string()], ["red", "red on blue"]);
}

#[test]
fn a_key_gets_time_unless_a_wait_follows_it() {
    let times = |body| Vec::from_iter(parse(body).unwrap().inputs.iter().map(|it| it.1.wait));
    assert_eq!(times("{{press up*2}}\n[[Ada]]"), [250; 3]);
    assert_eq!(times("{{press up left}}\n{{wait 0.2s}}\n{{press q}}"), [50, 0, 0, 50]);
}

#[test]
fn a_mistake_in_a_transcript_of_screens_has_its_line() {
    let cases = [
        ("|x\n{{press rihgt}}", "t.txt:5: there is no key named `rihgt`"),
        ("{{wait 61s}}", "t.txt:4: `61s` is not a time"),
        ("{{press up*0}}", "t.txt:4: a step can be repeated"),
        ("Score: 0", "t.txt:4: this is neither a row"),
        ("|Name: [[Ada]]", "t.txt:4: a row of the screen cannot hold input"),
        ("{{same}}", "t.txt:4: {{same}} must repeat"),
        ("|x\n{{press a}}\n{{same}}\n|y", "t.txt:7: this screen has been given"),
        ("|{{...}}\n|x", "t.txt:5: no row can follow"),
        ("|x\n{{colour 1:81 red}}", "t.txt:5: these are not cells"),
        (&"|x\n".repeat(25), "t.txt:28: the screen has only 24 rows"),
        ("# nothing", "t.txt:1: this transcript has no screen"),
    ];
    for (body, message) in cases {
        let said = parse(body).unwrap_err();
        assert!(said.starts_with(message), "{said}");
    }
}
