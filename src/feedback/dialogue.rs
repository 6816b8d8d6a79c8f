//! How a program strays from a dialogue, in words.

use super::difference::Comparison;
use crate::exec::{End, Run};
use crate::suite::dialogue::Dialogue;
use crate::util::text;

/// `comparison` is of the turn after `turn` of the `typed` lines.
pub fn turn_in_words(
    dialogue: &Dialogue,
    typed: &str,
    run: &Run,
    turn: usize,
    comparison: &Comparison,
) -> String {
    let input =
        |index: usize| typed.lines().nth(index).map_or("the end of the input".into(), quoted);
    let moment =
        turn.checked_sub(1).map_or("At the start".into(), |last| format!("After {}", input(last)));
    let waits = run.conversation.as_ref().is_some_and(|talk| turn < talk.pauses.len());
    let has_more = turn + 1 < dialogue.turns.len();
    let (wanted, got) = (text::decode(comparison.expected), text::decode(&comparison.actual));
    let (wanted, got) = (wanted.trim(), got.trim());
    let asks_again = has_more
        && turn > 0
        && last_line(wanted)
            .is_some_and(|prompt| last_line(&dialogue.turns[turn - 1]) == Some(prompt));
    if let Some(rest) = wanted
        .strip_prefix(got)
        .filter(|rest| waits && !rest.is_empty() && (got.is_empty() || rest.starts_with('\n')))
    {
        let advice =
            if turn > 0 { " Look for a space or `\\n` at the end of a scanf format." } else { "" };
        let next = quoted(rest.trim().lines().next().unwrap_or_default());
        format!("{moment} it reads ahead: it waits for input before it has printed {next}.{advice}")
    } else if asks_again
        && !got.is_empty()
        && last_line(got) != last_line(wanted)
        && !comparison.is_alike(wanted.as_bytes(), got.as_bytes())
    {
        format!(
            "It accepts {} and goes on, where it should ask again. {}",
            input(turn - 1),
            comparison.in_words()
        )
    } else if has_more && !waits && matches!(run.end, End::Exited(_)) {
        format!("{moment} it ends early: it should go on, and wait for {}.", input(turn))
    } else {
        format!("{moment}: {}", comparison.in_words())
    }
}

fn last_line(text: &str) -> Option<&str> {
    text.trim().lines().last()
}

fn quoted(line: &str) -> String {
    if line.is_empty() {
        "an empty line".into()
    } else {
        text::code(&text::shortened(&text::one_line(line), 60))
    }
}
