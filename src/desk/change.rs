//! The changes that the page posts. Each is about the student and the task in its address.

use super::alike::{self, Audience};
use super::editor::MarksEditor;
use super::page::{self, View};
use super::session::Session;
use crate::class::GradedClass;
use crate::class::decisions::Revision;
use crate::report::folder::{KeptAside, ReportsFolder};
use crate::results::{Comment, Marks, Outcome};
use crate::score::adjustments::Adjustment;
use crate::score::rubric::{MarkedWork, Register};
use crate::util::problem::{bad_input, refuse};
use anyhow::Result;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Posted {
    /// The hash of the files that the marker was looking at.
    files: String,
    #[serde(flatten)]
    change: Change,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Change {
    Toggle { item: String },
    Finish,
    Reopen,
    Overrule,
    Item { criterion: String, item: Option<String>, name: String, marks: Marks },
    RemoveItem { item: String },
    Undo { adjustment: usize, seen_hash: String },
    Comment(CommentChange),
    Settle(Box<Settlement>),
}

/// Adds a comment, takes one back, or does both to reword it.
#[derive(Deserialize)]
struct CommentChange {
    /// An index into the page's files.
    file: usize,
    line: Option<usize>,
    old_text: Option<String>,
    text: Option<String>,
    #[serde(default)]
    audience: Audience,
    /// Whether a change to a comment is to this student's copy alone.
    #[serde(default)]
    is_alone: bool,
}

#[derive(Deserialize)]
struct Settlement {
    /// An index into the page's files: the one to grade.
    chosen_file: Option<usize>,
    #[serde(default)]
    is_for_team: bool,
    adjustment: Adjustment,
}

/// What came of a change, besides that it is saved.
#[derive(Default)]
pub struct Made {
    /// Edited reports that had to be moved aside.
    pub kept: Option<KeptAside>,
    /// For the marker.
    pub remark: Option<String>,
}

pub fn make(session: &mut Session, view: &View, posted: Posted) -> Result<Made> {
    session.reload()?;
    let Session { class: graded, results, marker, .. } = &*session;
    let subject = view.subject(results);
    let class = page::class(results, subject);
    let work = shown_work(&class, view, &posted.files)?;
    let revision = match &posted.change {
        Change::Settle(settlement) => Some(Revision {
            added: settlement.adjustments(work, results.is_lab)?,
            ..Revision::default()
        }),
        Change::Undo { adjustment, seen_hash } => {
            Some(undoing(session, work, *adjustment, seen_hash))
        }
        _ => None,
    };
    if let Some(revision) = revision {
        let folder = ReportsFolder::claim_briefly(&graded.inputs.reports, false)?;
        let kept = GradedClass::settle(&folder, graded.inputs.launch, &revision)?.kept;
        return Ok(Made { kept, remark: None });
    }
    // Another server may have saved since, so the change is made to what the files hold now.
    let files = graded.decision_files();
    let locked = files.lock();
    let markers = files.markers()?;
    let register = Register::new(results, &markers);
    let mut editor = MarksEditor::new(subject, &markers, &register, marker);
    let mut remark = None;
    match posted.change {
        Change::Toggle { item } => editor.toggle(work, &item),
        Change::Finish => editor.set_done(work, true),
        Change::Reopen => editor.set_done(work, false),
        Change::Overrule => editor.overrule(work),
        Change::Item { criterion, item, name, marks } => {
            editor.put_item(&criterion, item, &name, marks)
        }
        Change::Comment(change) => change.make(&mut editor, work, &class).map(|own| remark = own),
        Change::RemoveItem { item } => editor.remove_item(&item),
        Change::Settle(_) | Change::Undo { .. } => Ok(()),
    }?;
    locked.save_marks(marker, editor.file).map(|()| Made { kept: None, remark })
}

/// What was done for a whole team is undone for it too.
fn undoing(session: &Session, work: &MarkedWork, index: usize, seen_hash: &str) -> Revision {
    let own = page::adjustments(session, work.student).into_iter().find(|made| made.index == index);
    let mates =
        session.results.students.iter().filter(|card| work.owners[1..].contains(&&*card.id));
    let theirs = mates.filter_map(|card| {
        page::adjustments(session, card)
            .into_iter()
            .rfind(|made| own.is_some_and(|own| own.is_like(made)))
    });
    let removed = own.into_iter().chain(theirs).map(|made| made.index).collect();
    Revision { removed, seen_hash: Some(seen_hash.into()), added: Vec::new() }
}

fn shown_work<'a, 'r>(
    class: &'a [MarkedWork<'r>],
    view: &View,
    files: &str,
) -> Result<&'a MarkedWork<'r>> {
    let work = view.work(class).ok_or_else(|| bad_input!("That student is not in the results."))?;
    if work.files.as_deref().unwrap_or_default() != files {
        refuse!("These files have changed since the page showed them. Look at them again.");
    }
    Ok(work)
}

/// One of the page's files.
struct ShownFile<'a> {
    result: &'a Outcome,
    name: &'a str,
    lines: usize,
}

fn shown_file<'a>(work: &MarkedWork<'a>, index: usize) -> Result<ShownFile<'a>> {
    let mut all = work.outcomes.iter().flat_map(|&result| {
        result.source_texts().into_iter().map(move |source| ShownFile {
            result,
            name: source.name,
            lines: source.text.lines().count(),
        })
    });
    all.nth(index).ok_or_else(|| bad_input!("There is no such file here."))
}

impl CommentChange {
    fn make<'a>(
        self,
        editor: &mut MarksEditor<'a>,
        work: &MarkedWork<'a>,
        class: &[MarkedWork<'a>],
    ) -> Result<Option<String>> {
        let file = shown_file(work, self.file)?;
        if file.result.source.is_none() {
            refuse!("This file was not graded, so settle that before commenting on it.");
        }
        if self.line.is_some_and(|line| !(1..=file.lines).contains(&line)) {
            refuse!("That file has no such line.");
        }
        let comment =
            |text| Comment { file: self.line.map(|_| file.name.into()), line: self.line, text };
        let own = work.part(&file.result.task);
        if let Some(old) = self.old_text.map(comment) {
            return editor.reword(&own, &old, self.text.as_deref(), !self.is_alone).map(|()| None);
        }
        let new = comment(self.text.unwrap_or_default());
        let parts = Vec::from_iter(class.iter().map(|other| other.part(&file.result.task)));
        let members = self.audience.members(&own, &parts);
        let mut unplaced = 0;
        for theirs in &members {
            let moved = alike::moved(&new, file.result, theirs.outcomes[0]);
            unplaced += usize::from(moved.line.is_none() && new.line.is_some());
            editor.comment(theirs, moved, (members.len() > 1).then(|| work.student.id.clone()))?;
        }
        let words = format!(
            "For {unplaced} of the {}, no line is like this one, so it is on their whole program.",
            members.len()
        );
        Ok((unplaced > 0).then_some(words))
    }
}

impl Settlement {
    /// For each student whom it is for. A lab has one deadline, whichever tab is open.
    fn adjustments(&self, work: &MarkedWork, is_lab: bool) -> Result<Vec<Adjustment>> {
        let Adjustment { extension, days_late, add, score, accept, reason, .. } =
            self.adjustment.clone();
        let assignment = Some(work.subject.assignment.name.into());
        let task = work.subject.task_name().map(String::from);
        let both = Adjustment { assignment, task, reason, ..Adjustment::default() };
        let mut on_work = Adjustment { add, score, accept, ..both.clone() };
        if let Some(index) = self.chosen_file {
            let file = shown_file(work, index)?;
            (on_work.task, on_work.file) = (Some(file.result.task.clone()), Some(file.name.into()));
        }
        let task = both.task.clone().filter(|_| !is_lab);
        let on_time = Adjustment { extension, days_late, task, ..both };
        let all = if !on_time.changes_time() || on_time.task == on_work.task {
            vec![Adjustment { extension, days_late, ..on_work }]
        } else {
            [on_time].into_iter().chain(Some(on_work).filter(Adjustment::changes_work)).collect()
        };
        let owners = work.owners.iter().take(if self.is_for_team { usize::MAX } else { 1 });
        let each = owners.flat_map(|&id| {
            all.iter().map(move |made| Adjustment { student: id.into(), ..made.clone() })
        });
        Ok(each.collect())
    }
}
