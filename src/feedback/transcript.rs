//! What a program printed and what it was told, in the order that they happened.

use super::difference::Comparison;
use crate::exec::{End, Job, Partner, REJECTED, Run};
use crate::grade::judge::Outlet;
use crate::grade::{Allowance, JudgedRun, Tester};
use crate::results::{Speaker, TranscriptLine, Verdict};
use crate::suite::dialogue::printed_by_turn;
use crate::suite::settings::Match;
use crate::util::text;

const MOST_LINES_BEFORE: usize = 50;
const MOST_LINES_AFTER: usize = 8;
const LONGEST_LINE: usize = 200;
/// A longer input is not typed, since nobody would read it so.
const MOST_TYPED_BYTES: usize = 4000;

/// Empty for a run that had no partner.
pub fn of_conversation(judged: &JudgedRun) -> Vec<TranscriptLine> {
    let Some((run, talk)) =
        judged.run.as_ref().and_then(|run| Some((run, run.conversation.as_ref()?)))
    else {
        return Vec::new();
    };
    let is_rejected = talk.referee.as_ref().is_some_and(|own| own.end == End::Exited(REJECTED));
    let wrong = match judged.judgement.outlet {
        Outlet::Turn(turn) => Some(turn),
        Outlet::Referee if judged.verdict() > Verdict::Wrong => Some(talk.pauses.len()),
        Outlet::Referee if is_rejected => {
            printed_by_turn(run).iter().rposition(|said| !said.is_empty())
        }
        _ => None,
    };
    lines(run, wrong)
}

/// For an ordinary case, by typing its input again. Empty unless the program prompts, and prints
/// just what it did before.
pub fn by_typing(tester: &Tester, judged: &JudgedRun) -> Option<Vec<TranscriptLine>> {
    let (first, job) = (judged.run.as_ref()?, tester.suite.job(&judged.test));
    let is_typable =
        judged.test.input.way.is_program() && job.partner.is_none() && text::is_text(&job.stdin);
    if !is_typable
        || !(1..=MOST_TYPED_BYTES).contains(&job.stdin.len())
        || !matches!(first.end, End::Exited(_))
    {
        return None;
    }
    let job = Job { partner: Some(Partner::Typist { ends_input: true }), ..job };
    let run = tester
        .runner
        .run(&job, tester.limits(Allowance::Full))
        .ok()
        .filter(|run| run.stdout == first.stdout)?;
    let turns = printed_by_turn(&run);
    let asked = &turns[..turns.len() - 1];
    if asked.first()?.is_empty()
        && asked.iter().all(|said| said.last().is_none_or(|&last| last == b'\n'))
    {
        return None;
    }
    let comparison =
        Comparison::new(tester.suite, judged, first, tester.suite.expected(&judged.test).ok()?);
    let has_place = judged.judgement.outlet == Outlet::Stdout
        && comparison.compare.matching == Match::Whole
        && !tester.suite.has_validator();
    let offset = super::observe::offset::first_wrong(&comparison, judged.verdict());
    let offset = offset.map_or(usize::MAX, |at| judged.judgement.cuts.offset_in(&run.stdout, at));
    let turn = run
        .conversation
        .as_ref()?
        .pauses
        .iter()
        .take_while(|pause| pause.printed <= offset)
        .count();
    Some(lines(&run, has_place.then_some(turn)))
}

/// `wrong` is how many times the program had waited before it went wrong.
fn lines(run: &Run, wrong: Option<usize>) -> Vec<TranscriptLine> {
    let talk = run.conversation.as_deref().cloned().unwrap_or_default();
    let mut all = Vec::new();
    for (turn, printed) in printed_by_turn(run).into_iter().enumerate() {
        let is_wrong = wrong == Some(turn);
        all.extend(said(Speaker::Program, printed, is_wrong));
        let pause = talk.pauses.get(turn);
        if is_wrong && printed.is_empty() {
            let waits = pause.is_some() || run.end == End::Stalled;
            all.push(remark(
                if waits { "(it prints nothing, and waits)" } else { "(it prints nothing more)" },
                true,
            ));
        }
        let Some(pause) = pause else { break };
        let end = talk.pauses.get(turn + 1).map_or(talk.typed.len(), |next| next.read);
        match talk.typed.get(pause.read..end).unwrap_or_default() {
            [] if run.end == End::Stalled => {}
            [] => all.push(remark("(the input ends)", false)),
            typed => all.extend(said(Speaker::Input, typed, false)),
        }
    }
    let place = all.iter().position(|line| line.is_wrong).unwrap_or(all.len());
    if all.len() > place + MOST_LINES_AFTER + 1 {
        all.truncate(place + MOST_LINES_AFTER);
        all.push(remark(text::LEFT_OUT, false));
    }
    if let Some(skipped @ 2..) = place.checked_sub(MOST_LINES_BEFORE) {
        all.splice(..skipped, [remark(&format!("[… {skipped} lines before]"), false)]);
    }
    all
}

fn said(speaker: Speaker, bytes: &[u8], is_wrong: bool) -> Vec<TranscriptLine> {
    let all = text::printable(bytes);
    all.lines()
        .map(|line| TranscriptLine { speaker, text: text::shortened(line, LONGEST_LINE), is_wrong })
        .collect()
}

fn remark(words: &str, is_wrong: bool) -> TranscriptLine {
    TranscriptLine { speaker: Speaker::Grader, text: words.into(), is_wrong }
}
