//! A last wait for a key, which only keeps a console window open.

use regex::{Regex, regex};

use super::stage::Run;
use crate::model::{Input, Result, Steer};
use crate::run::{Ending, Habit, Stop};

/// Programs wait more than once, to get past the line end that an earlier read has left.
const MOST_PRESSES: usize = 3;

/// A request for any key or for Enter, to the end of the screen. Its words are listed, so that no
/// answer, and no choice, can pass for a part of it.
fn request() -> &'static Regex {
    regex!(
        r#"(?xi) [-=*<\[(¡\ \t]*
        (?: (?:please,?\ |por\ favor,?\ |bitte\ )?
            # What to do.
            (?: (?: press|hit|push|tap|pres{1,2}ion[ae]r?|puls[ae]r?|oprim[ae]|aperte|appuyez|drücken?
                  | prem(?:i|ere)|tekan|нажмите )
                (?:\ +(?:the|on|an?|any|una?|uma|une|la|il|sur|sie|die|eine|beliebige|[cq]ualqu?i?er|sembarang|любую))*
                [\ "'<\[(]+
                (?:any\ ?(?:key|button)|key|enter|return|intro|entrée|invio|tecla|touche|(?:enter|eingabe)?-?taste|tasto|tombol|клавишу)
              | (?:enter|type)\ any\ (?:key|char(?:acter)?|letter) )
            (?:[-\ "'>\])]+(?:key|button|enter|intro|entrée|invio|taste|cualquiera|qualsiasi|apa\ saja|apapun|twice|now|on\ (?:the|your)\ keyboard))*
            # What for.
            (?: [\ "'>\]),.]+ (?:to|for|when|para|pour|per|zum|um|untuk|для|чтобы)
                (?:\ +(?: exit|quit|close|end|finish(?:ed)?|continue|proceed|leave|stop|terminate|go\ on|done|ready|and
                        | salir|sair|continuar|terminar|finalizar|cerrar|acabar|fechar|encerrar
                        | quitter|continuer|fermer|terminer|uscire|continuare|chiudere|terminare
                        | das\ \p{L}+|zu|beenden|schließen|fortfahren|fortzufahren|keluar|melanjutkan|lanjut
                        | выхода|выйти|продолжения|продолжить|завершения ))+
                # What ends. A change of case shows where later output has joined the word.
                (?:\ +(?: (?:from\ )?(?:(?:the|this)\ )?(?:console\ )?(?:program|game|window|console|app|application)
                        | (?:from\ )?(?:the|this|el|del|la|do|le|il|dal)\ (?-i:\p{Lu}?\p{Ll}+|\p{Lu}+) ))? )?
            (?:,?\ please)?
          | 请?按(?:任意键|回车键?)(?:继续|退出|结束|关闭)?(?:程序|窗口)? )
        (?: [-.…。!！:=*"'>\])|│║\ \t] | \x1b\[[0-9;]*m )* \s* $"#
    )
}

/// The screen without the requests for a key that end it.
fn without_request(mut screen: &str) -> &str {
    for _ in 0..MOST_PRESSES {
        let Some(found) = request().find(screen) else { break };
        screen = &screen[..found.start()];
    }
    screen
}

/// The same for a run that waits there. Its request may say in any words what the key is for, since
/// trying the key shows whether that only ends the run.
fn before_wait(screen: &str) -> &str {
    let purpose = regex!(r"(?i) (?:to|para|pour|per|zum|um|untuk) [^\n\d?/]*\s*$").find(screen);
    let offers_more = regex!(r"(?i)\b(?:or|o|ou|oder|again|other|menu)\b");
    let head = match purpose.filter(|purpose| !offers_more.is_match(purpose.as_str())) {
        Some(purpose) => &screen[..purpose.start()],
        None => screen,
    };
    let bare = without_request(head);
    if bare == head { without_request(screen) } else { bare }
}

/// How much of a piped run's output comes before a last request for a key, if it ends in one.
pub fn before_request(output: &[u8]) -> Option<usize> {
    const LONGEST: usize = 1 << 10;
    let end = output[output.len().saturating_sub(LONGEST)..].utf8_chunks().last()?;
    let request = end.valid().len() - without_request(end.valid()).len();
    (request > 0 && end.invalid().is_empty()).then(|| output.len() - request)
}

/// Where a run waits only for a key, and then ends in silence whichever key it gets, it becomes a run
/// that has ended here. Its request for the key is left out of its screen, unless `fits` wants that.
pub fn skip(run: &mut Run, fits: impl Fn(&str) -> bool) -> Result<bool> {
    if !run.is_waiting() || !run.stage().program().windows_console {
        return Ok(false);
    }
    let (whole, bare) = (run.screen(), before_wait(run.screen()));
    let shown = if fits(whole) { whole } else { bare }.to_owned();
    let is_prompted = bare == whole && !whole.is_empty() && !whole.ends_with('\n');
    if is_prompted && !fits(whole) {
        return Ok(false);
    }
    // A loop that stops at a blank line, or at one that is no number, goes on after a number.
    let Some(by_word) = ended_by(run, "1")? else { return Ok(false) };
    // A read that Enter does not satisfy is a question, unless the program has asked for any key.
    let Some(mut ended) = ended_by(run, "")?.or((bare != whole).then_some(by_word)) else {
        return Ok(false);
    };
    ended.stand_for(run.inputs(), &shown);
    run.stage().program().history.note(Habit::ClosingPause);
    *run = ended;
    Ok(true)
}

/// The same where no text is expected, so that only a request for a key shows a wait to be a pause.
pub fn skip_request(run: &mut Run) -> Result<bool> {
    Ok(before_wait(run.screen()) != run.screen() && skip(run, |_| false)?)
}

/// On a screen that ends in a request for a key, presses one.
pub fn pass_on_screen(run: &mut Run) -> Result<()> {
    let is_requested = before_wait(run.screen()) != run.screen();
    if is_requested && run.is_waiting() && run.stage().program().windows_console {
        run.send(Input::Line(String::new()), Steer::default())?;
        if !run.is_waiting() {
            run.stage().program().history.note(Habit::ClosingPause);
        }
    }
    Ok(())
}

/// The run played again, if this line then ends it and nothing more is printed.
fn ended_by(run: &Run, line: &str) -> Result<Option<Run>> {
    let mut again = run.stage().follow(&run.mark().plan(), |_, _| {})?;
    for _ in 0..MOST_PRESSES {
        let Stop::Waiting { raw, .. } = *again.stop() else { break };
        again.send(Input::Line(if raw { "" } else { line }.to_owned()), Steer::default())?;
        if !before_wait(again.screen()).trim().is_empty() {
            return Ok(None);
        }
    }
    let has_ended = matches!(again.stop(), Stop::Ended(Ending::Exited(_)));
    Ok((has_ended && again.mishap().is_none() && again.inputs() > run.inputs()).then_some(again))
}

#[cfg(test)]
mod tests {
    use super::{before_wait, without_request};

    #[test]
    fn a_request_for_a_key_is_told_from_a_question() {
        for request in [
            "Press any key to continue . . . ",
            "  Please press ENTER to exit...\n\n",
            "[Hit the Return key]",
            "Presione una tecla para salir",
            "请按任意键继续. . .",
            "*** Press <Enter> to close the calculator ***",
            "PRESS ENTER KEY....\x1b[0m",
            "Pressione qualquer tecla para continuar. . .",
            "Pulse cualquier tecla para salir del programa",
            "Drücken Sie eine beliebige Taste . . .",
            "Нажмите любую клавишу для выхода",
            "Press Enter\nPress any key to continue . . . ",
        ] {
            assert_eq!(without_request(&format!("Total: 5\n{request}")), "Total: 5\n");
        }
        assert_eq!(without_request("Total: 5Press any key to continue . . . "), "Total: 5");
        for question in [
            "Again? ",
            "Press Y to go on, or any key to exit",
            "Press Enter to play again",
            "Enter a number: ",
        ] {
            assert_eq!(without_request(question), question);
        }
    }

    #[test]
    fn at_a_wait_the_key_may_be_for_anything_but_a_choice() {
        assert_eq!(before_wait("5\nPress any key to go back to Windows..."), "5\n");
        assert_eq!(before_wait("Go to bed. Press Enter to exit"), "Go to bed.");
        for question in ["Press Enter to play again", "Press Enter to add 5", "Type it to go on"] {
            assert_eq!(before_wait(question), question);
        }
    }

    #[test]
    fn no_other_output_passes_for_a_part_of_a_request() {
        for output in [
            "push 7, return 99",
            "expression stack: return value",
            "Press 99 Enter",
            "Press Enter to exitWRONG total 99",
            "Press Enter to exit the programWRONG",
            "Press Enter to exit...no",
            "Press any key to continue . . . 99",
            "Press Enter\n99",
            "请按任意键继续99",
        ] {
            assert_eq!(without_request(output), output);
        }
        assert_eq!(without_request("hit 3 Press Enter"), "hit 3");
    }
}
