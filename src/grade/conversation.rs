//! The verdict on a run that had a partner. Whatever goes wrong first decides it.

use super::judge::{Judgement, Outlet};
use crate::exec::{Conversation, End, Run};
use crate::results::Verdict;
use crate::suite::dialogue::{Dialogue, printed_by_turn};
use crate::suite::settings::{Compare, Ignore};
use crate::suite::{Suite, Test, compare, prompts, referee};

/// `by_end` is the verdict for how the program ended, if that is a failure.
pub(super) fn judge_dialogue(
    suite: &Suite,
    test: &Test,
    dialogue: &Dialogue,
    run: &Run,
    by_end: Option<Verdict>,
) -> Judgement {
    let printed = printed_by_turn(run);
    let last = printed.len() - 1;
    let mut worst = Judgement::new(Verdict::Pass, Outlet::Turn(0));
    for (turn, (wanted, got)) in dialogue.turns.iter().zip(&printed).enumerate() {
        // What a crash or a limit cut short is not compared.
        if turn == last && by_end.is_some() {
            break;
        }
        let is_final = turn + 1 == dialogue.turns.len();
        let mut verdict = judge_turn(suite, test, wanted.as_bytes(), got, !is_final);
        if turn == last && !is_final {
            verdict = Verdict::Wrong;
        }
        if verdict > worst.verdict {
            worst = Judgement::new(verdict, Outlet::Turn(turn));
        }
    }
    match by_end {
        Some(verdict) if worst.verdict < Verdict::Wrong => {
            Judgement::new(verdict, Outlet::Turn(last))
        }
        _ => worst,
    }
}

/// The task's way of comparing, less the white space that nobody sees at a terminal.
pub(super) fn compare_for_turns(suite: &Suite, test: &Test) -> Compare {
    let mut compare = suite.compare(test).clone();
    compare.ignore.extend([Ignore::Ends, Ignore::TrailingSpace]);
    compare
}

/// A prompt is the last line before something is typed.
fn judge_turn(suite: &Suite, test: &Test, wanted: &[u8], got: &[u8], is_answered: bool) -> Verdict {
    let compare = compare_for_turns(suite, test);
    let (mut answers, mut outputs) = (vec![wanted], vec![got]);
    if is_answered && compare.ignores(Ignore::Prompts) {
        answers.extend(prompts::asks(wanted).then(|| without_last_line(wanted)));
        outputs.push(without_last_line(got));
    }
    let verdicts = outputs
        .into_iter()
        .map(|output| compare::verdict(&compare, &answers, output, suite.format_differences()));
    verdicts.min().unwrap_or(Verdict::Wrong)
}

fn without_last_line(text: &[u8]) -> &[u8] {
    &text[..text.trim_ascii_end().iter().rposition(|&byte| byte == b'\n').unwrap_or(0)]
}

pub(super) fn judge_by_referee(
    run: &Run,
    talk: &Conversation,
    by_end: Option<Verdict>,
) -> Judgement {
    let Some(own_run) = &talk.referee else { return Judgement::error("the referee did not end") };
    let ruling = match (referee::ruling(own_run), by_end) {
        (Ok(ruling), _) => ruling,
        // A referee need not be ready for a program that is gone.
        (Err(_), Some(verdict)) if !talk.has_referee_ended_first && run.end != End::Stalled => {
            return Judgement::new(verdict, Outlet::Referee);
        }
        (Err(cause), _) => return Judgement::error(cause),
    };
    let is_rejected_first = ruling.share == 0.0 && talk.has_referee_ended_first;
    let ruled = Judgement::ruled(ruling, Outlet::Referee);
    match by_end.filter(|_| !is_rejected_first) {
        Some(verdict) => Judgement { verdict, ..ruled },
        None => ruled,
    }
}
