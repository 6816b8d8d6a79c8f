//! New inputs for a suite: to order, in place of published ones, and in the group that fits.

use crate::suite::generate::{self, Random};
use crate::suite::{Case, Suite, Test};
use crate::util::files;
use crate::util::problem::{bad_input, refuse};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::HashSet;

/// Enough for the rarest features that the built-in tasks can be asked for.
const TRIES: usize = 150_000;

/// A new test with these features that is fair in this group.
pub fn new_test(
    suite: &Suite,
    random: &mut Random,
    group: usize,
    wanted: &[String],
) -> Result<Test> {
    if let Some(test) = invent(suite, random, group, wanted, TRIES)? {
        return Ok(test);
    }
    if suite.known_features().is_empty() {
        refuse!(
            "{}: found no new input; under [custom], name a `reference`, and add a public case or a `generator`",
            suite.settings_files.task.path.display()
        );
    }
    refuse!(
        "found no new input with {} that is fair in `{}`; ask for less, or choose another group",
        wanted.join(", "),
        suite.settings.groups[group].name
    )
}

fn invent(
    suite: &Suite,
    random: &mut Random,
    group: usize,
    wanted: &[String],
    tries: usize,
) -> Result<Option<Test>> {
    let test = suite.generate(random, wanted, tries, |test| {
        suite.case_with(&test.input).is_none() && suite.unfair_case(group, test).is_none()
    });
    test.map_err(|error| bad_input!("the generator fails: {error:#}"))
}

/// The group that holds the case most like this test, among those where it would be fair. Where a
/// task knows no features to go by, the first of the groups with the most marks.
pub fn fitting_group(suite: &Suite, test: &Test) -> usize {
    let features = suite.features(&test.input.text());
    if features.is_empty() {
        let groups = suite.settings.groups.iter().enumerate().rev();
        return groups
            .max_by(|(_, a), (_, b)| a.marks.total_cmp(&b.marks))
            .map_or(0, |(index, _)| index);
    }
    let fair = suite.cases.iter().filter(|case| suite.unfair_case(case.group, test).is_none());
    let likest = fair.max_by_key(|case| {
        let theirs = suite.features(&case.test.input.text());
        let shared = theirs.iter().filter(|feature| features.contains(feature)).count();
        shared * 1000 / (theirs.len() + features.len() + 1)
    });
    likest.map_or(0, |case| case.group)
}

/// Gives each published hidden case a new input that tests the same, under the same name, on disk.
/// Returns how many were replaced.
pub fn replace_published(
    suite: &Suite,
    seed: u64,
    on_progress: &(dyn Fn() + Sync),
) -> Result<usize> {
    let published = suite.published_hidden();
    let tests = published
        .par_iter()
        .enumerate()
        .map(|(index, case)| look_alike(suite, case, &mut generate::stream(seed, index)));
    let tests: Vec<Test> = tests.inspect(|_| on_progress()).collect::<Result<_>>()?;
    if tests.iter().map(|test| &test.input).collect::<HashSet<_>>().len() < tests.len() {
        return replace_published(suite, seed.wrapping_add(1), on_progress);
    }
    for (case, test) in published.iter().zip(&tests) {
        files::replace(&case.path, &test.input.stdin)
            .map_err(|error| files::unwritable(&case.path, error))?;
    }
    Ok(tests.len())
}

/// What the case's name claims stays true. Of its other features, the least telling goes first.
fn look_alike(suite: &Suite, case: &Case, random: &mut Random) -> Result<Test> {
    let features = suite.features(&case.test.input.text());
    let (named, mut others): (Vec<_>, Vec<_>) =
        features.into_iter().partition(|feature| case.name.contains(feature));
    loop {
        let tries = if others.is_empty() { TRIES * 4 } else { TRIES / 50 };
        if let Some(test) =
            invent(suite, random, case.group, &[&named[..], &others].concat(), tries)?
        {
            return Ok(test);
        }
        if others.pop().is_none() {
            refuse!(
                "{}: found no other input like it; try another --seed, or move it to public/",
                case.path.display()
            );
        }
    }
}
