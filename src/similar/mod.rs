//! Finds the pairs of programs that are worth a look for copying.

mod index;
mod passages;
#[cfg(test)]
mod tests;

use crate::c::fingerprints::{self, Fingerprint};
use crate::results::{Scorecard, SimilarPair, TaskRecord};
use crate::util::hash;
use index::{Index, Likeness};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

/// A pair is listed if it is among the closest few of either student. Otherwise a hundred copies
/// of one program would make five thousand pairs.
const CLOSEST: usize = 3;
/// How many pairs of a task get their matches found, and so a page.
const MOST_WITH_MATCHES: usize = 300;

/// One submission: a student's, or a team's.
struct Program<'a> {
    student: &'a Scorecard,
    texts: Vec<&'a str>,
    fingerprints: OnceLock<Vec<Fingerprint>>,
}

/// In all the tasks, the closest first.
pub fn pairs(students: &[Scorecard], tasks: &[TaskRecord]) -> Vec<SimilarPair> {
    let mut pairs = Vec::new();
    for TaskRecord { task, provided, .. } in tasks {
        pairs.extend(in_task(students, task, &Vec::from_iter(provided.iter().map(String::as_str))));
    }
    pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    pairs
}

/// Of the programs that count. While it stays the same, so do the pairs.
pub fn programs_hash(students: &[Scorecard]) -> String {
    let each = students.iter().flat_map(|student| &student.tasks).map(|result| {
        let ungraded = result.ungraded_files.iter().map(|file| &file.hash);
        Vec::from_iter(result.hashes().chain(ungraded))
    });
    hash::digest(&Vec::from_iter(each)).to_string()
}

fn in_task(students: &[Scorecard], task: &str, provided: &[&str]) -> Vec<SimilarPair> {
    let programs = programs(students, task);
    let staffs: HashSet<u64> = fingerprints::all(provided).iter().map(|each| each.hash).collect();
    let hashes = programs.par_iter().map(|program| {
        // A large class's would take too much memory, so those that are shown are taken again.
        let all = match programs.len() <= 2 * MOST_WITH_MATCHES {
            true => program.kept_fingerprints().to_vec(),
            false => fingerprints::in_use(&program.texts),
        };
        let own = all.into_iter().filter(|each| !staffs.contains(&each.hash));
        own.map(|each| (each.hash, each.is_verbatim)).collect()
    });
    let index = Index::new(hashes.collect());
    let found = closest(&programs, &index);
    let to_show = worth_showing(&found);
    let pairs = found.par_iter().map(|likeness| {
        let both = likeness.programs.map(|at| &programs[at]);
        let matches = if to_show.contains(&likeness.programs) {
            passages::matching(both.map(Program::kept_fingerprints), &index)
        } else {
            Vec::new()
        };
        SimilarPair {
            task: task.into(),
            students: both.map(|program| program.student.id.clone()),
            similarity: likeness.similarity,
            matches,
        }
    });
    pairs.collect()
}

/// A team's work counts once, or else it would seem to be common in the class.
fn programs<'a>(students: &'a [Scorecard], task: &str) -> Vec<Program<'a>> {
    let mut teams_work = HashSet::new();
    let mut programs = Vec::new();
    for student in students {
        let results = student.tasks.iter().filter(|result| result.task == task);
        let files = results.flat_map(|result| result.source_texts());
        let texts: Vec<&str> = files.map(|file| file.text).collect();
        let is_new = student
            .team
            .as_ref()
            .is_none_or(|team| teams_work.insert((&team.name, &team.lms_id, texts.clone())));
        if is_new && !texts.is_empty() {
            programs.push(Program { student, texts, fingerprints: OnceLock::new() });
        }
    }
    programs
}

fn closest(programs: &[Program], index: &Index) -> Vec<Likeness> {
    let each = (0..programs.len()).into_par_iter().flat_map_iter(|at| {
        let mut alike = index.alike(at);
        alike.retain(|likeness| {
            let [one, other] = likeness.programs.map(|at| &programs[at].student.team);
            one.is_none() || one != other
        });
        alike.sort_by(Likeness::closest_first);
        alike.into_iter().take(CLOSEST)
    });
    let distinct: BTreeMap<_, _> = each.map(|likeness| (likeness.programs, likeness)).collect();
    let mut found: Vec<Likeness> = distinct.into_values().collect();
    found.sort_by(Likeness::closest_first);
    found
}

/// Pairs of programs that no closer pair shows come first, so that one large ring does not crowd
/// out all the others.
fn worth_showing(found: &[Likeness]) -> HashSet<[usize; 2]> {
    let mut seen = HashSet::new();
    let mut ranked = Vec::new();
    for likeness in found {
        let repeats = likeness.programs.iter().filter(|&&program| !seen.insert(program)).count();
        ranked.push((repeats, likeness.programs));
    }
    ranked.sort_by_key(|&(repeats, _)| repeats);
    ranked.into_iter().take(MOST_WITH_MATCHES).map(|(_, programs)| programs).collect()
}

impl Program<'_> {
    fn kept_fingerprints(&self) -> &[Fingerprint] {
        self.fingerprints.get_or_init(|| fingerprints::in_use(&self.texts))
    }
}
