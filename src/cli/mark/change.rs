//! The changes that the page posts. Each is about the student and the task in its address.

use super::page::{self, View};
use super::{Server, settle};
use crate::class::adjustments::NewAdjustment;
use crate::class::marking::alike::{self, Audience};
use crate::class::marking::{MarkedWork, Pen};
use crate::results::{Comment, Marks, Results, TaskResult};
use crate::util::problem::{bad_input, refuse};
use crate::util::shutdown::lock;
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
    Comment(CommentChange),
    Settle(Settlement),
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
}

#[derive(Deserialize)]
struct Settlement {
    /// An index into the page's files: the one to grade.
    chosen_file: Option<usize>,
    #[serde(default)]
    is_for_team: bool,
    adjustment: NewAdjustment,
}

pub fn make(server: &Server, view: &View, posted: Posted) -> Result<()> {
    let mut session = lock(&server.session);
    session.reload()?;
    let task = view.task(&session.results);
    let task = task.as_deref();
    if let Change::Settle(settlement) = &posted.change {
        let class = page::class(&session.results, task);
        let work = shown_work(&class, view, &posted.files)?;
        let decided = settlement.adjustments(work, task)?;
        drop(session);
        return settle::settle(server, &decided);
    }
    session.edit(task, |results, pen| {
        let class = page::class(results, task);
        let work = shown_work(&class, view, &posted.files)?;
        match posted.change {
            Change::Toggle { item } => pen.toggle(work, &item),
            Change::Finish => pen.set_done(work, true),
            Change::Reopen => pen.set_done(work, false),
            Change::Overrule => pen.overrule(work),
            Change::Item { criterion, item, name, marks } => {
                pen.put_item(&criterion, item, &name, marks)
            }
            Change::Comment(change) => change.make(pen, results, work, &class),
            Change::Settle(_) => Ok(()),
        }
    })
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
    result: &'a TaskResult,
    name: &'a str,
    lines: usize,
}

fn shown_file<'a>(work: &MarkedWork<'a>, index: usize) -> Result<ShownFile<'a>> {
    let mut all = work.results.iter().flat_map(|&result| {
        result.source_texts().into_iter().map(move |source| ShownFile {
            result,
            name: source.name,
            lines: source.text.lines().count(),
        })
    });
    all.nth(index).ok_or_else(|| bad_input!("There is no such file here."))
}

impl CommentChange {
    fn make(
        self,
        pen: &mut Pen,
        results: &Results,
        work: &MarkedWork,
        class: &[MarkedWork],
    ) -> Result<()> {
        let file = shown_file(work, self.file)?;
        if file.result.source.is_none() {
            refuse!("This file was not graded, so settle that before commenting on it.");
        }
        if self.line.is_some_and(|line| !(1..=file.lines).contains(&line)) {
            refuse!("That file has no such line.");
        }
        let [old, new] = [self.old_text, self.text].map(|text| {
            Some(Comment {
                file: self.line.map(|_| file.name.into()),
                line: self.line,
                text: text?,
            })
        });
        for member in self.audience.members(work, class) {
            let theirs = MarkedWork::new(results, member.student, Some(&file.result.task));
            let Some(result) = theirs.results.first().filter(|_| theirs.files.is_some()) else {
                continue;
            };
            if let Some(old) = &old {
                pen.uncomment(&theirs, &alike::moved(old, file.result, result));
            }
            if let Some(new) = &new {
                pen.comment(&theirs, alike::moved(new, file.result, result))?;
            }
        }
        Ok(())
    }
}

impl Settlement {
    /// One for each student whom it is for.
    fn adjustments(&self, work: &MarkedWork, task: Option<&str>) -> Result<Vec<NewAdjustment>> {
        let mut adjustment =
            NewAdjustment { task: task.map(String::from), file: None, ..self.adjustment.clone() };
        if let Some(index) = self.chosen_file {
            let file = shown_file(work, index)?;
            adjustment.task = Some(file.result.task.clone());
            adjustment.file = Some(file.name.into());
        } else if work.student.total.is_some() && adjustment.add.or(adjustment.score).is_none() {
            // A lab has one deadline.
            adjustment.task = None;
        }
        let owners = work.owners.iter().take(if self.is_for_team { usize::MAX } else { 1 });
        Ok(owners.map(|&id| NewAdjustment { student: id.into(), ..adjustment.clone() }).collect())
    }
}
