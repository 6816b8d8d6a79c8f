//! What all the markers' files together say about one piece of work.

use super::{MarkedWork, Markers, Marking, Rubric, StoredComment, Subject};
use crate::results::{Comment, Grading, MarkingState, RubricResult};
use crate::util::text::{listed, one_line, printable};
use std::collections::HashMap;

/// Something from a marks file, and whose file that is.
pub struct Signed<'a, T> {
    pub marker: &'a str,
    pub entry: &'a T,
}

/// The markers' entries, by student id.
#[derive(Default)]
pub struct Register<'a> {
    /// By task, and under `None` the lab's.
    rubrics: HashMap<Option<&'a str>, Rubric>,
    markings: HashMap<&'a str, Vec<Signed<'a, Marking>>>,
    comments: HashMap<&'a str, Vec<Signed<'a, StoredComment>>>,
}

impl<'a> Register<'a> {
    pub fn new(grading: &'a Grading, markers: &'a Markers) -> Register<'a> {
        let mut register = Register::default();
        for subject in Subject::all(grading) {
            register.rubrics.insert(subject.task_name(), Rubric::new(subject, markers));
        }
        for (marker, file) in &markers.0 {
            for entry in &file.markings {
                register.markings.entry(&entry.student).or_default().push(Signed { marker, entry });
            }
            for entry in &file.comments {
                register.comments.entry(&entry.student).or_default().push(Signed { marker, entry });
            }
        }
        register
    }

    /// With what markers have added or changed.
    pub fn rubric(&self, subject: Subject<'a>) -> &Rubric {
        &self.rubrics[&subject.task_name()]
    }

    /// Of these files and of earlier ones.
    fn markings(&self, work: &MarkedWork) -> Vec<&Signed<'a, Marking>> {
        let all = work.owners.iter().filter_map(|id| self.markings.get(*id)).flatten();
        all.filter(|signed| work.subject.covers(&signed.entry.assignment, &signed.entry.task))
            .collect()
    }

    /// On these files and on earlier ones.
    pub fn all_comments(&self, work: &MarkedWork) -> Vec<&Signed<'a, StoredComment>> {
        let all = work.owners.iter().filter_map(|id| self.comments.get(*id)).flatten();
        all.filter(|signed| work.subject.covers(&signed.entry.assignment, &signed.entry.task))
            .collect()
    }

    /// Those that the student sees: on these files, and each once.
    pub fn comments(&self, work: &MarkedWork) -> Vec<Comment> {
        let mut comments = Vec::new();
        for Signed { entry, .. } in self.all_comments(work) {
            let file = entry.file.as_ref().map(one_line);
            let comment = Comment { file, line: entry.line, text: printable(&entry.text) };
            if work.files.as_ref() == Some(&entry.files) && !comments.contains(&comment) {
                comments.push(comment);
            }
        }
        comments
    }

    /// The finished markings of these files, overruled or not.
    pub fn finished(&self, work: &MarkedWork) -> Vec<&Signed<'a, Marking>> {
        let mut markings = self.markings(work);
        markings.retain(|own| own.entry.done && work.files.as_ref() == Some(&own.entry.files));
        markings
    }

    /// Those of them that nobody has overruled.
    pub fn counting(&self, work: &MarkedWork) -> Vec<&Signed<'a, Marking>> {
        let finished = self.finished(work);
        let mut counting = finished.clone();
        counting.retain(|own| !finished.iter().any(|other| overrules(other.entry, own.entry)));
        counting
    }

    /// A marker's own marking of these files, if it is not finished.
    pub fn draft(&self, work: &MarkedWork, marker: &str) -> Option<&Signed<'a, Marking>> {
        self.markings(work).into_iter().find(|own| {
            own.marker == marker && !own.entry.done && work.files.as_ref() == Some(&own.entry.files)
        })
    }

    /// The items that a marker goes on from: their own, or another's, or those of earlier files.
    pub fn items_for(&self, work: &MarkedWork<'a>, marker: &str) -> Vec<String> {
        let all = self.markings(work);
        let counting = self.counting(work);
        let draft = self.draft(work, marker);
        let chosen = draft
            .as_ref()
            .or_else(|| counting.iter().find(|own| own.marker == marker))
            .or(counting.first())
            .or_else(|| all.iter().rfind(|earlier| earlier.entry.done));
        let items = chosen.into_iter().flat_map(|chosen| &chosen.entry.items);
        items.filter(|id| self.rubric(work.subject).has(id)).cloned().collect()
    }

    /// `None` if there is no rubric.
    pub fn result(&self, work: &MarkedWork<'a>) -> Option<RubricResult> {
        let rubric = Some(self.rubric(work.subject)).filter(|own| !own.criteria.is_empty())?;
        let counting = self.counting(work);
        let mut result = RubricResult {
            state: MarkingState::Unmarked,
            criteria: Vec::new(),
            markers: counting.iter().map(|signed| signed.marker.into()).collect(),
            flag: None,
        };
        let Some(first) = counting.first() else {
            if work.files.is_none() {
                result.state = MarkingState::NotNeeded;
            } else if self.markings(work).iter().any(|earlier| earlier.entry.done) {
                result.state = MarkingState::Stale;
                result.flag = Some("the files have changed since they were marked by hand".into());
            }
            return Some(result);
        };
        let in_force = |own: &Marking| {
            Vec::from_iter(own.items.iter().filter(|id| !rubric.removed.contains(id)).cloned())
        };
        let items = &in_force(first.entry);
        if counting.iter().any(|other| in_force(other.entry) != *items) {
            result.state = MarkingState::Disputed;
            result.flag = Some(format!("markers disagree: {}", listed(&result.markers, 5)));
        } else if let Some(id) = items.iter().find(|id| rubric.disputed.contains(id)) {
            result.state = MarkingState::Disputed;
            result.flag = Some(format!("markers changed `{}` in different ways", one_line(id)));
        } else if let Some(id) = items.iter().find(|id| !rubric.has(id)) {
            result.state = MarkingState::Stale;
            result.flag = Some(format!("it was given `{}`, which the rubric lacks", one_line(id)));
        } else {
            result.state = MarkingState::Marked;
            result.criteria = rubric.criteria.iter().map(|each| each.result(items)).collect();
        }
        Some(result)
    }
}

/// Only what was seen is overruled, so a marker who changes their mind is heard again.
fn overrules(marking: &Marking, other: &Marking) -> bool {
    marking.overrules.as_ref().is_some_and(|overruling| {
        overruling.revision > other.revision() && overruling.items.contains(&other.items)
    })
}
