//! Looks for a small edit that makes a failing program pass.
//!
//! A first build, with next to no edits, shows what the tests reach and who prints what, which is enough to
//! mend most faults of text. A second holds the likeliest edits. Whatever passes there is then
//! really built and run. All budgets are counts, so the same edit is found every time.

pub mod bench;
mod candidates;
mod literals;
mod proof;
mod sample;
mod search;
mod trace;
mod wording;
mod words;

use super::{Subject, format};
use crate::feedback::edits::ParsedProgram;
use crate::feedback::edits::switchboard::Switchboard;
use crate::grade::JudgedRun;
use crate::results::{Diagnosis, HintLevel};
use crate::suite::Suite;
use anyhow::Result;
use bench::Bench;
use candidates::Candidate;
use proof::{Prover, Repair};
use sample::Sample;
use search::EditSearch;
use tracing::debug;

const MOST_EDITS: usize = 3;
/// In the bench's steps, of which some 200 million take a second.
const SCREENING_WORK: u64 = 20_000_000;

/// How hard to search.
struct Budget {
    /// Edits in the one build that has switches.
    candidates: usize,
    /// How many of them are put together.
    depth: usize,
    /// In the bench's steps.
    work: u64,
    /// Edits that take a build each.
    unswitched: usize,
}

const FULL: Budget =
    Budget { candidates: 2000, depth: MOST_EDITS, work: 160_000_000, unswitched: 4 };
/// A known mistake says what is wrong already, and lacks only its line.
const BRIEF: Budget = Budget { candidates: 800, depth: 1, work: 40_000_000, unswitched: 4 };

/// Adds a diagnosis for each edit of a repair: after any cause that has been named, and before what
/// was only observed. `runs` must hold every public case, and no hidden one.
pub fn add_edits(subject: &Subject, runs: &[&JudgedRun], diagnoses: &mut Vec<Diagnosis>) {
    let Some(sources) = subject.sources else { return };
    let causes =
        diagnoses.iter().take_while(|said| said.line.is_none() && !format::is_fault(said)).count();
    let Some(budget) = budget(subject.suite(), causes, diagnoses) else {
        return debug!("no edit is sought, since what is wrong has been named");
    };
    let program = ParsedProgram::new(sources);
    match find(subject, &program, runs, &budget) {
        Ok(Some(repair)) => {
            diagnoses.splice(causes..causes, words::diagnoses(&program, repair));
        }
        Ok(None) => debug!("no small edit makes the program pass"),
        Err(cause) => debug!("no edit is found: {cause:#}"),
    }
}

/// Where a task knows its mistakes, a line is all that an edit can add to one of them.
fn budget(suite: &Suite, causes: usize, diagnoses: &[Diagnosis]) -> Option<Budget> {
    let is_named = causes > 0 || diagnoses.iter().any(format::is_fault);
    match causes {
        // An edit is shown as text, in which it would change nothing.
        _ if diagnoses.iter().any(|said| said.mistake == format::ENCODING) => None,
        _ if suite.definition.tutor.is_none() => Some(FULL),
        _ if is_named && suite.settings.feedback.hints == HintLevel::Off => None,
        0 => Some(FULL),
        1 => Some(BRIEF),
        _ => None,
    }
}

fn find<'a>(
    subject: &'a Subject<'a>,
    program: &'a ParsedProgram<'a>,
    runs: &[&'a JudgedRun],
    budget: &Budget,
) -> Result<Option<Repair>> {
    let suite = subject.suite();
    let flags = &suite.settings.compile.flags;
    let mut board = Switchboard::new(program);
    let newline = program.last_newline().and_then(|edit| Candidate::new(&mut board, edit, 0));
    let bench = Bench::build(subject.executor, &mut board, flags)?;
    let sample = &Sample::take(suite, &bench, runs)?;
    let prover = &mut Prover::new(subject, program, runs);
    let mut search = EditSearch {
        suite,
        board: &board,
        bench: &bench,
        sample,
        trials: sample.trials.clone(),
        candidates: newline.as_slice(),
        prover,
        work_left: budget.work,
    };
    if let Some(repair) = search.mend_text_only()? {
        return Ok(Some(repair));
    }

    let mut candidates = candidates::choose(&mut board, sample, budget.candidates);
    let bench = Bench::build(subject.executor, &mut board, flags)?;
    candidates
        .switched
        .retain(|candidate| candidate.switches.iter().all(|&switch| board.has(switch)));
    debug!("{} edits are tried on {} tests", candidates.switched.len(), sample.trials.len());
    let mut search = EditSearch {
        suite,
        board: &board,
        bench: &bench,
        sample,
        trials: sample.trials.clone(),
        candidates: &candidates.switched,
        prover,
        work_left: budget.work,
    };
    if let Some(repair) = search.run(budget.depth)? {
        return Ok(Some(repair));
    }
    let unswitched = candidates.unswitched.into_iter().take(budget.unswitched);
    prover.prove_any(unswitched.map(|edit| vec![edit]))
}
