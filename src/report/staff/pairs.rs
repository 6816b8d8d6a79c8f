//! Similar programs: a page with each pair side by side, and the sets that the pairs make.

use super::{file_name, student_address};
use crate::results::{Passage, Results, Scorecard, SimilarPair, SourceText};
use askama::Template;
use std::collections::{BTreeSet, HashMap};

pub const FOLDER: &str = "staff/similar";

/// A pair, with its students looked up.
#[derive(Template)]
#[template(path = "pair.html", config = "src/report/pages/askama.toml")]
pub struct PairPage<'a> {
    pub pair: &'a SimilarPair,
    /// The second is absent for a program from the archive.
    pub students: [Option<&'a Scorecard>; 2],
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
        let other = if pair.archived.is_some() { None } else { Some(*by_id.get(other)?) };
        Some(PairPage { pair, students: [Some(by_id.get(one)?), other] })
    })
}

pub fn pages(results: &Results) -> Vec<PairPage<'_>> {
    all(results).filter(PairPage::is_written).collect()
}

/// Those that this student is in.
pub fn of_student<'a>(results: &'a Results, student: &'a Scorecard) -> Vec<PairPage<'a>> {
    let find =
        |id: &String| results.students.get(results.students.partition_point(|own| own.id < *id));
    let pages = results.similar.iter().filter_map(|pair| {
        let [one, other] = &pair.students;
        let is_own = |id: &String| {
            *id == student.id
                || student.team.is_some() && find(id).is_some_and(|own| own.team == student.team)
        };
        let other = Some(other).filter(|_| pair.archived.is_none());
        (is_own(one) || other.is_some_and(is_own))
            .then(|| PairPage { pair, students: [find(one), other.and_then(find)] })
    });
    pages.collect()
}

/// The largest first, and then in the order of their closest pairs.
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
    clusters.sort_by_cached_key(|cluster| std::cmp::Reverse(cluster.members().len()));
    clusters
}

impl Cluster<'_> {
    /// The students, teams and archived programs that it joins.
    pub fn members(&self) -> Vec<String> {
        let all = self.pairs.iter().flat_map(|page| [0, 1].map(|side| page.author(&side)));
        BTreeSet::from_iter(all).into_iter().collect()
    }

    /// Such as "9 programs are identical".
    pub fn in_words(&self) -> String {
        let is_identical = self.pairs.iter().all(|page| page.pair.is_identical);
        format!(
            "{} programs are {}",
            self.members().len(),
            if is_identical { "identical" } else { "alike" }
        )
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

    pub fn likeness(&self) -> String {
        match self.pair.is_identical {
            true => "Identical".into(),
            false => format!("{}% alike", (self.pair.similarity * 100.0 + 1e-9).floor()),
        }
    }

    pub fn names(&self) -> String {
        [0, 1].map(|side| self.author(&side)).join(" and ")
    }

    /// The student, with any team that they stand for.
    fn author(&self, side: &usize) -> String {
        match self.students[*side].map(|student| (student, &student.team)) {
            Some((student, Some(team))) => format!("{}, of {}", student.label(), team.name),
            Some((student, None)) => student.label(),
            None => format!("{}, in the archive", self.pair.students[*side]),
        }
    }

    /// Of the first student, 0, or of the second.
    fn files(&self, side: &usize) -> Vec<MarkedFile<'a>> {
        let sources = match self.students[*side] {
            Some(student) => student
                .results_in(Some(&self.pair.task))
                .iter()
                .flat_map(|own| own.source_texts())
                .collect(),
            None => Vec::from_iter(
                self.pair
                    .archived
                    .iter()
                    .flatten()
                    .map(|own| SourceText { name: &own.name, text: &own.text }),
            ),
        };
        let mut files = Vec::new();
        for file in sources {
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
