//! Similar programs: a page with each pair side by side, and the sets that the pairs make.

use super::{file_name, student_address};
use crate::results::{Passage, Results, Scorecard, SimilarPair};
use askama::Template;
use std::collections::{BTreeSet, HashMap};

pub const FOLDER: &str = "staff/similar";

/// A pair, with its students looked up.
#[derive(Template)]
#[template(path = "pair.html", config = "src/report/pages/askama.toml")]
pub struct PairPage<'a> {
    pub pair: &'a SimilarPair,
    pub students: [&'a Scorecard; 2],
}

/// Students who are joined by pairs, directly or through others.
pub struct Cluster<'a> {
    /// The closest first.
    pub pairs: Vec<PairPage<'a>>,
}

/// One file of one of the two programs.
struct MarkedFile<'a> {
    name: &'a str,
    lines: Vec<MarkedLine<'a>>,
}

#[derive(Default)]
struct MarkedLine<'a> {
    text: &'a str,
    /// The number of a match that it is in, counted from 1.
    within: Option<usize>,
    /// The numbers of the matches that start on it.
    starts: Vec<usize>,
}

/// The closest first.
fn all(results: &Results) -> impl Iterator<Item = PairPage<'_>> {
    let by_id: HashMap<&String, &Scorecard> = results.students.iter().map(|s| (&s.id, s)).collect();
    results.similar.iter().filter_map(move |pair| {
        let [one, other] = &pair.students;
        Some(PairPage { pair, students: [by_id.get(one)?, by_id.get(other)?] })
    })
}

pub fn pages(results: &Results) -> Vec<PairPage<'_>> {
    all(results).filter(PairPage::is_written).collect()
}

/// In the order of their closest pairs.
pub fn clusters<'a>(results: &'a Results, task: &str) -> Vec<Cluster<'a>> {
    let pairs: Vec<PairPage> = all(results).filter(|page| page.pair.task == task).collect();
    let mut partners = HashMap::<&String, Vec<&String>>::new();
    for [one, other] in pairs.iter().map(|page| &page.pair.students) {
        partners.entry(one).or_default().push(other);
        partners.entry(other).or_default().push(one);
    }
    let mut cluster_of = HashMap::new();
    let mut clusters: Vec<Cluster> = Vec::new();
    for page in pairs {
        let first = &page.pair.students[0];
        if !cluster_of.contains_key(first) {
            let mut to_visit = vec![first];
            while let Some(id) = to_visit.pop() {
                cluster_of.insert(id, clusters.len());
                to_visit.extend(partners.remove(id).unwrap_or_default());
            }
            clusters.push(Cluster { pairs: Vec::new() });
        }
        clusters[cluster_of[first]].pairs.push(page);
    }
    clusters
}

impl Cluster<'_> {
    /// How many students or teams it joins.
    pub fn size(&self) -> usize {
        self.pairs.iter().flat_map(|page| &page.pair.students).collect::<BTreeSet<_>>().len()
    }
}

impl<'a> PairPage<'a> {
    /// From the reports folder.
    pub fn address(&self) -> String {
        let [one, other] = &self.pair.students;
        format!("{FOLDER}/{}", file_name(&[&self.pair.task, one, other]))
    }

    /// Of very many pairs, not all get a page.
    pub fn is_written(&self) -> bool {
        !self.pair.matches.is_empty()
    }

    pub fn percent(&self) -> String {
        format!("{}%", (self.pair.similarity * 100.0 + 1e-9).floor())
    }

    pub fn names(&self) -> String {
        self.students.map(author).join(" and ")
    }

    /// Of the first student, 0, or of the second.
    fn files(&self, side: &usize) -> Vec<MarkedFile<'a>> {
        let results = self.students[*side].tasks.iter().filter(|r| r.task == self.pair.task);
        let mut files = Vec::new();
        for file in results.flat_map(|result| result.source_texts()) {
            let lines = file.text.lines().map(|text| MarkedLine { text, ..MarkedLine::default() });
            files.push(MarkedFile { name: file.name, lines: lines.collect() });
        }
        for (both, number) in self.pair.matches.iter().zip(1..) {
            let Passage { file, first_line, last_line } = both[*side];
            let lines = files.get_mut(file).into_iter().flat_map(|file| &mut file.lines);
            for (line, at) in lines.zip(1..=last_line).filter(|(_, at)| *at >= first_line) {
                line.within.get_or_insert(number);
                if at == first_line {
                    line.starts.push(number);
                }
            }
        }
        files
    }
}

/// The student, with any team that they stand for.
fn author(student: &Scorecard) -> String {
    match &student.team {
        Some(team) => format!("{}, of {}", student.label(), team.name),
        None => student.label(),
    }
}
