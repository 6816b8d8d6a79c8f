//! Looks for a small edit that makes a failing program pass.
//!
//! A first build, with next to no edits, shows what the tests reach and who prints what, which is enough to
//! mend most faults of text. A second holds the likeliest edits. Whatever passes there is then
//! really built and run. All budgets are counts, so the same edit is found every time.

pub mod bench;
mod candidates;
mod doubt;
mod literals;
mod placing;
mod proof;
mod sample;
mod search;
mod trace;
mod unswitched;
mod wording;
mod words;

use super::observe::clues::{self, Clues};
use super::{Subject, format};
use crate::exec::End;
use crate::feedback::edits::slice::{Line, Slice};
use crate::feedback::edits::switchboard::Switchboard;
use crate::feedback::edits::{Edit, ParsedProgram};
use crate::grade::judge::Outlet;
use crate::grade::{Allowance, BRIEF as BRIEF_RUN, JudgedRun};
use crate::results::{Diagnosis, HintLevel, Verdict};
use crate::suite::{Suite, Way};
use anyhow::Result;
use bench::Bench;
use candidates::{Candidate, Candidates};
use proof::{Prover, Repair};
use sample::Sample;
use search::EditSearch;
use std::borrow::Cow;
use std::ops::ControlFlow;
use tracing::debug;

const MOST_EDITS: usize = 3;
const MOST_STOPPED: usize = 3;
/// In the bench's steps, of which some 200 million take a second.
const SCREENING_WORK: u64 = 20_000_000;

/// How hard to search.
struct Budget {
    /// Edits in one build that has switches.
    candidates: usize,
    /// How many such builds a large program gets.
    builds: usize,
    /// How many edits are put together.
    depth: usize,
    /// In the bench's steps, for the first build, and again for all the others.
    work: u64,
    /// Edits that take a build each.
    unswitched: usize,
}

const FULL: Budget =
    Budget { candidates: 2000, builds: 4, depth: MOST_EDITS, work: 160_000_000, unswitched: 5 };
/// A known mistake says what is wrong already, and lacks only its line.
const BRIEF: Budget =
    Budget { candidates: 1200, builds: 1, depth: 1, work: 60_000_000, unswitched: 2 };

/// What is known of the fault before the search.
struct Leads<'a> {
    smallest: &'a JudgedRun<'a>,
    /// Where the failure shows.
    end: Option<Line>,
    /// Whether that line does something wrong itself, as a print of a wrong value does not.
    is_seen_to_fail: bool,
    clues: Clues,
}

/// What a search came to.
enum Finding {
    Repair(Repair),
    /// No edit passes. This one mends the most.
    Nearest(Option<Edit>, Slice),
}

/// Adds the edits of a repair to the diagnoses, or else the likeliest line. `runs` must hold every
/// public case, and no hidden one. The `Err` says why the search could not be run.
pub fn add_edits(
    subject: &Subject,
    runs: &[&JudgedRun],
    smallest: &JudgedRun,
    diagnoses: &mut Vec<Diagnosis>,
) -> Result<()> {
    let Some(recipe) = subject.recipe_for(&smallest.test) else { return Ok(()) };
    let starts_others =
        ["fork", "pthread_create", "thrd_create", "system", "popen"].map(|name| format!("{name}("));
    let may_start_others = !subject.suite().settings.limits.for_sandbox().is_single()
        && recipe.sources.own_files().any(|(_, bytes)| {
            starts_others.iter().any(|call| String::from_utf8_lossy(bytes).contains(call))
        });
    if may_start_others || !suits_the_bench(subject.suite(), smallest, smallest) {
        debug!("no edit is sought for this kind of case");
        return Ok(());
    }
    let Some(budget) = budget(subject.suite(), diagnoses) else {
        debug!("no edit is sought, since what is wrong has been named");
        return Ok(());
    };
    let program = ParsedProgram::new(&recipe.sources);
    let learned = learned_runs(subject, runs);
    let (to_mend, to_keep): (Vec<_>, Vec<_>) = learned.iter().partition(|run| run.is_failure());
    let runs = [runs, &to_keep].concat();
    let mut prover = Prover::new(subject, &program, &runs, &to_mend);
    let end = diagnoses
        .iter()
        .find_map(|said| Some((program.position(said.file.as_ref()?)?, said.line?)));
    let is_seen_to_fail = diagnoses
        .iter()
        .find(|said| said.line.is_some())
        .is_some_and(|said| !placing::is_only_a_place(said));
    let leads = Leads { smallest, end, is_seen_to_fail, clues: clues::gather(subject, smallest) };
    let found = find(subject, &mut prover, &runs, &to_mend, &leads, &budget)?;
    match (found, prover.second_best) {
        (Finding::Repair(mut repair), _) if repair.is_one_of_many && !is_seen_to_fail => {
            debug!("edits of so many lines pass that none is shown");
            placing::add_likely_line(
                subject,
                &program,
                smallest,
                diagnoses,
                Some(repair.edits.remove(0)),
            );
        }
        (Finding::Repair(repair), _) | (_, Some(repair)) => placing::add_edits(
            &program,
            &leads.clues,
            diagnoses,
            words::diagnoses(&program, repair),
        ),
        (Finding::Nearest(edit, slice), None) => {
            debug!("no small edit makes the program pass");
            placing::add_sources(&program, end, &slice, diagnoses);
            placing::add_likely_line(subject, &program, smallest, diagnoses, edit);
        }
    }
    Ok(())
}

/// On inputs in the shape of the cases. An edit must break none, and had better mend the rest.
fn learned_runs<'a>(subject: &Subject<'a>, runs: &[&JudgedRun]) -> Vec<JudgedRun<'a>> {
    let suite = subject.suite();
    let probes = suite.learned_in_public().map_or(&[][..], |own| own.probes(suite));
    let new = probes.iter().filter(|test| runs.iter().all(|run| run.test.input != test.input));
    let learned =
        new.map(|test| subject.tester.run(Cow::Borrowed(test), Allowance::AtMost(BRIEF_RUN)));
    let mut stops = 0;
    let quick = learned.take_while(|run| {
        stops += usize::from(run.is_stopped_early);
        stops <= MOST_STOPPED
    });
    quick.filter(|run| run.verdict() != Verdict::Error && !run.is_rounding(suite)).collect()
}

/// The bench is one process, which gets all its input at once, counts no waiting, and is built for one `failure`'s program.
fn suits_the_bench(suite: &Suite, run: &JudgedRun, failure: &JudgedRun) -> bool {
    let is_direct = matches!(run.test.input.way, Way::Program if !suite.has_referee());
    let is_unit_test = run.test.test_file().is_some();
    (is_direct && !run.test.stated.takes_any_stdout || is_unit_test)
        && run.test.test_file() == failure.test.test_file()
        && run.has_started()
        && run.run.as_ref().is_some_and(|own| own.end != End::StillWaiting)
        && run.judgement.outlet != Outlet::Stderr
}

/// Where a task knows its mistakes, a line is all that an edit can add to one of them.
fn budget(suite: &Suite, diagnoses: &[Diagnosis]) -> Option<Budget> {
    let causes = placing::named_causes(diagnoses);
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
    prover: &mut Prover<'a>,
    runs: &[&'a JudgedRun],
    to_mend: &[&'a JudgedRun],
    leads: &Leads,
    budget: &Budget,
) -> Result<Finding> {
    let (suite, program, smallest) = (subject.suite(), prover.program, leads.smallest);
    let mut flags =
        subject.recipe_for(&smallest.test).map(|own| own.flags.clone()).unwrap_or_default();
    // The bench compares all that is printed.
    flags.extend(smallest.test.test_file().map(|_| "-DUNITY_OUTPUT_CHAR(letter)=(void)0".into()));
    let build = |board: &mut Switchboard, candidates| build(subject, board, &flags, candidates);
    let benched =
        Vec::from_iter(runs.iter().copied().filter(|run| suits_the_bench(suite, run, smallest)));
    let mut board = Switchboard::new(program);
    let newline = program.last_newline().and_then(|edit| Candidate::new(&mut board, edit, 0));
    let (bench, newline) = build(&mut board, Vec::from_iter(newline))?;
    let sample = &Sample::take(suite, &bench, &benched, to_mend)?;
    let mut search = EditSearch::new(suite, &board, &bench, sample, &newline, prover, budget.work);
    if let Some(repair) = search.mend_text_only()? {
        return Ok(Finding::Repair(repair));
    }

    let has_run = |file, span: &_| {
        board.site_around(file, span).is_none_or(|site| sample.is_reached_in_failure(site))
    };
    let slice = leads.end.map(|end| program.slice(end, &has_run)).unwrap_or_default();
    let mut candidates = Candidates::rank(&board, sample, &slice, leads.is_seen_to_fail);
    let (called_for, others) = unswitched::choose(
        program,
        std::mem::take(&mut candidates.unswitched),
        &leads.clues,
        budget.unswitched,
    );
    let first = candidates.take(&mut board, budget.candidates);
    let (bench, first) = build(&mut board, first)?;
    debug!("{} edits are tried on {} tests", first.len(), sample.trials.len());
    let mut search = EditSearch::new(suite, &board, &bench, sample, &first, prover, budget.work);
    let attempts = match search.try_singles()? {
        ControlFlow::Break(repair) => return Ok(Finding::Repair(repair)),
        ControlFlow::Continue(attempts) => attempts,
    };
    if let Some(repair) = search.prover.prove_any(called_for)? {
        return Ok(Finding::Repair(repair));
    }

    // One edit anywhere is likelier than several among the first.
    let mut work_left = budget.work;
    for _ in 1..budget.builds {
        if work_left == 0 || !candidates.keep_sufficient() {
            break;
        }
        let mut board = board.emptied();
        let more = candidates.take(&mut board, budget.candidates);
        let (bench, more) = build(&mut board, more)?;
        debug!("{} further edits are tried", more.len());
        let mut later =
            EditSearch::new(suite, &board, &bench, sample, &more, search.prover, work_left);
        if let Some(repair) = later.screen_singles()? {
            return Ok(Finding::Repair(repair));
        }
        work_left = later.work_left;
    }
    // Several edits that pass are likelier chance than one that passes every case.
    if search.prover.second_best.is_some() {
        return Ok(Finding::Nearest(None, slice));
    }
    let nearest = search.nearest_edit(&attempts);
    let repair = match search.build_on(attempts, budget.depth)? {
        None => prover.prove_any(others)?,
        found => found,
    };
    Ok(repair.map_or(Finding::Nearest(nearest, slice), Finding::Repair))
}

/// With those of the candidates that compile.
fn build(
    subject: &Subject,
    board: &mut Switchboard,
    flags: &[String],
    mut candidates: Vec<Candidate>,
) -> Result<(Bench, Vec<Candidate>)> {
    let bench = Bench::build(subject.executor, board, flags)?;
    candidates.retain(|candidate| candidate.switches.iter().all(|&switch| board.has(switch)));
    Ok((bench, candidates))
}
