//! Finds the pairs of programs that are worth a look for copying.

mod index;
mod passages;
mod program;
#[cfg(test)]
mod tests;

use crate::c::fingerprints;
use crate::results::{Archived, Scorecard, SimilarPair, TaskRecord};
use crate::util::hash;
use index::{Index, Likeness};
use program::Program;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The confidence at which a pair is listed.
const ALONE: f64 = 0.4;
/// Less will do where a third program is `LINKED` to both, since copies come in groups.
const IN_A_GROUP: f64 = 0.25;
const LINKED: f64 = 0.35;
/// A pair is listed if it is among the closest few of either student. Otherwise a hundred copies
/// of one program would make five thousand pairs.
const CLOSEST: usize = 12;
/// How many pairs of a task get their matches found, and so a page.
const MOST_WITH_MATCHES: usize = 300;
/// How many programs have their fingerprints in memory before these are indexed.
const BATCH: usize = 128;

/// In all the tasks, the closest first.
pub fn pairs(
    students: &[Scorecard],
    tasks: &[TaskRecord],
    archive: &[Archived],
) -> Vec<SimilarPair> {
    let mut pairs = Vec::new();
    for TaskRecord { task, provided, .. } in tasks {
        pairs.extend(in_task(
            students,
            task,
            &Vec::from_iter(provided.iter().map(String::as_str)),
            archive,
        ));
    }
    pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    pairs
}

/// Of the programs that count. While it stays the same, so do the pairs.
pub fn programs_hash(students: &[Scorecard], archive: &[Archived]) -> String {
    let each = students.iter().flat_map(|student| &student.tasks).map(|result| {
        let ungraded = result.ungraded_files.iter().map(|file| &file.hash);
        Vec::from_iter(result.hashes().chain(ungraded))
    });
    hash::digest(&(Vec::from_iter(each), archive)).to_string()
}

fn in_task(
    students: &[Scorecard],
    task: &str,
    provided: &[&str],
    archive: &[Archived],
) -> Vec<SimilarPair> {
    let mut programs = Program::of_class(students, task);
    let class = programs.len();
    programs.extend(archive.iter().filter(|own| own.task == task).map(Program::of_archive));
    let staffs: HashSet<u64> =
        provided.iter().flat_map(|text| fingerprints::all(&[text])).map(|own| own.hash).collect();
    let mut identities = Vec::new();
    if programs.len() <= MOST_WITH_MATCHES {
        programs.par_iter().for_each(Program::keep_fingerprints);
    }
    let hashes = programs
        .chunks(BATCH)
        .flat_map(|batch| batch.par_iter().map(|own| own.own_hashes(&staffs)).collect::<Vec<_>>());
    let hashes = hashes.zip(&programs).map(|(hashes, program)| {
        identities.push((!hashes.is_empty()).then(|| program.identity()));
        hashes
    });
    let index = Index::new(hashes, class);
    let found = listed(&programs, &neighbours(&index, &identities, class));
    let to_show = worth_showing(&found);
    let pairs = found.par_iter().map(|likeness| {
        let both = likeness.programs.map(|at| &programs[at]);
        let is_shown = to_show.contains(&likeness.programs);
        let [one, other] = likeness.programs.map(|at| identities[at]);
        let matches = match is_shown {
            true if one == other => passages::whole(both.map(|own| &own.texts[..])),
            true => passages::matching(
                both.map(Program::fingerprints).each_ref().map(|own| &own[..]),
                &index,
            ),
            false => Vec::new(),
        };
        SimilarPair {
            task: task.into(),
            students: both.map(|program| program.name.into()),
            similarity: likeness.similarity,
            is_identical: one == other,
            archived: both[1]
                .archived
                .map(|own| if is_shown { own.files.clone() } else { Vec::new() }),
            matches,
        }
    });
    pairs.collect()
}

/// For each program of the class, the closest first. Identical ones come first at any length.
fn neighbours(index: &Index, identities: &[Option<[u8; 32]>], class: usize) -> Vec<Vec<Likeness>> {
    let mut twins = HashMap::<_, Vec<usize>>::new();
    for (at, identity) in identities.iter().enumerate().filter(|(_, own)| own.is_some()) {
        twins.entry(identity).or_default().push(at);
    }
    twins.retain(|_, all| all.partition_point(|&at| at < class) <= index::most_holders(class));
    let each = (0..class).into_par_iter().map(|at| {
        let own = twins.get(&identities[at]).map_or(&[][..], Vec::as_slice);
        let mut alike = index.alike(at, IN_A_GROUP);
        alike
            .retain(|likeness| likeness.programs.iter().any(|one| own.binary_search(one).is_err()));
        alike.extend(own.iter().filter(|&&other| other != at).map(|&other| Likeness {
            programs: [at.min(other), at.max(other)],
            similarity: 1.0,
            confidence: 1.0,
        }));
        alike.sort_by(Likeness::closest_first);
        alike.truncate(CLOSEST);
        alike.shrink_to_fit();
        alike
    });
    each.collect()
}

/// The closest first.
fn listed(programs: &[Program], neighbours: &[Vec<Likeness>]) -> Vec<Likeness> {
    let linked = |at: usize| {
        let own = neighbours.get(at).into_iter().flatten().filter(|own| own.confidence >= LINKED);
        own.flat_map(|own| own.programs).filter(move |&other| other != at)
    };
    let telling = neighbours.iter().flatten().filter(|likeness| {
        let [one, other] = likeness.programs;
        let is_team = programs[one].team.is_some() && programs[one].team == programs[other].team;
        let is_in_group = || linked(one).any(|third| linked(other).any(|own| own == third));
        !is_team && (likeness.confidence >= ALONE || is_in_group())
    });
    let distinct = BTreeMap::from_iter(telling.map(|likeness| (likeness.programs, *likeness)));
    let mut found = Vec::from_iter(distinct.into_values());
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
