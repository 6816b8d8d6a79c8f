//! Gathers what the page shows, from the results and the marks files.

use super::guard::parameter;
use super::session::Session;
use crate::c::highlight::highlights;
use crate::class::marking::alike::{self, Audience};
use crate::class::marking::{MarkedWork, Register, Rubric};
use crate::report::marking::{
    ClassRow, Colouring, Mask, Opinion, Page, Paper, ShownComment, SourcePane, Tab,
};
use crate::results::{Results, RubricResult};
use crate::util::problem::refuse;
use anyhow::Result;
use askama::Template;
use std::collections::BTreeMap;

const MOST_REUSABLE_COMMENTS: usize = 200;

/// What an address asks to see. It never holds a student's name or id.
pub struct View {
    tab: Option<usize>,
    alias: Option<String>,
    hides_names: bool,
    is_in_class_order: bool,
}

impl View {
    pub fn new(url: &str) -> View {
        View {
            tab: parameter(url, "task").into_iter().flat_map(str::parse).next(),
            alias: parameter(url, "student").map(String::from),
            hides_names: parameter(url, "names") == Some("hidden"),
            is_in_class_order: parameter(url, "order") == Some("class"),
        }
    }

    /// By default the first that has a rubric.
    fn tab(&self, results: &Results) -> usize {
        let tabs = tabs(results);
        let usual = tabs.iter().position(|task| !results.rubric(*task).is_empty());
        self.tab.filter(|&tab| tab < tabs.len()).or(usual).unwrap_or(0)
    }

    /// `None` for the lab as a whole.
    pub fn task(&self, results: &Results) -> Option<String> {
        tabs(results).get(self.tab(results)).copied().flatten().map(String::from)
    }

    pub fn work<'a, 'r>(&self, class: &'a [MarkedWork<'r>]) -> Option<&'a MarkedWork<'r>> {
        class.iter().find(|work| Some(work.alias()) == self.alias)
    }
}

fn tabs(results: &Results) -> Vec<Option<&str>> {
    let tasks = results.tasks.iter().map(|record| Some(record.task.as_str()));
    results.is_lab().then_some(None).into_iter().chain(tasks).collect()
}

/// Every student's work, in the order of the results.
pub fn class<'a>(results: &'a Results, task: Option<&str>) -> Vec<MarkedWork<'a>> {
    results.students.iter().map(|student| MarkedWork::new(results, student, task)).collect()
}

pub fn render(session: &Session, view: &View, token: &str) -> Result<String> {
    let results = &session.results;
    let task = view.task(results);
    let task = task.as_deref();
    let mut class = class(results, task);
    if view.hides_names {
        // A place in the alphabet would give a name away.
        class.sort_by_cached_key(MarkedWork::alias);
    }
    if !view.is_in_class_order {
        alike::sort(&mut class);
    }
    let first_open = class
        .iter()
        .find(|work| rubric_result(work, task).is_some_and(|rubric| rubric.state.is_open()));
    let Some(work) = view.work(&class).or(first_open).or(class.first()) else {
        refuse!("These results have no students.");
    };
    let tabs = tabs(results).into_iter().map(|task| Tab {
        name: task.unwrap_or("The lab").into(),
        has_rubric: !results.rubric(task).is_empty(),
    });
    let page = Page {
        token,
        marker: &session.marker,
        revision: session.revision,
        tabs: tabs.collect(),
        tab: view.tab(results),
        hides_names: view.hides_names,
        is_in_class_order: view.is_in_class_order,
        rows: rows(&class, task, view),
        paper: paper(session, view, task, work, &class),
        reusable_comments: reusable_comments(session),
    };
    Ok(page.render()?)
}

fn rubric_result<'a>(work: &MarkedWork<'a>, task: Option<&str>) -> Option<&'a RubricResult> {
    match task {
        Some(_) => work.results.first()?.rubric.as_ref(),
        None => work.student.total.as_ref()?.rubric.as_ref(),
    }
}

fn row(work: &MarkedWork, task: Option<&str>, view: &View) -> ClassRow {
    let total = work.student.total.as_ref().filter(|_| task.is_none());
    let first = work.results.first();
    let alias = work.alias();
    ClassRow {
        label: match view.hides_names {
            true => format!("Student {}", &alias[..5]),
            false => work.student.label(),
        },
        alias,
        state: rubric_result(work, task).map(|rubric| rubric.state),
        is_flagged: work.results.iter().any(|result| !result.flags.is_empty()),
        score: total.map_or(first.and_then(|result| result.score), |total| total.score),
        max_score: (total.map(|total| total.max_score))
            .or(first.map(|result| result.max_score))
            .unwrap_or_default(),
        heading: None,
        repeats_program: false,
    }
}

fn rows(class: &[MarkedWork], task: Option<&str>, view: &View) -> Vec<ClassRow> {
    if view.is_in_class_order {
        return class.iter().map(|work| row(work, task, view)).collect();
    }
    let mut rows = Vec::new();
    let groups = class.chunk_by(|a, b| {
        a.files.is_some() == b.files.is_some()
            && Audience::SameMistake.key(a) == Audience::SameMistake.key(b)
    });
    for group in groups {
        let mut heading = Some(ClassRow::heading_for(&group[0].results, group.len()));
        let mut last_program = None;
        for work in group {
            let program = Audience::SameProgram.key(work);
            let repeats_program = program.is_some() && program == last_program;
            rows.push(ClassRow {
                heading: heading.take(),
                repeats_program,
                ..row(work, task, view)
            });
            last_program = program;
        }
    }
    rows
}

fn paper<'a>(
    session: &'a Session,
    view: &View,
    task: Option<&str>,
    work: &MarkedWork<'a>,
    class: &[MarkedWork],
) -> Paper<'a> {
    let register = Register::new(&session.markers);
    let rubric = Rubric::new(&session.results, task, &session.markers);
    let team = session.results.students.iter().filter(|mate| work.owners.contains(&&*mate.id));
    let mask = if view.hides_names { Mask::new(team) } else { Mask::default() };
    let opinions = register
        .standing(work)
        .into_iter()
        .map(|signed| Opinion { marker: signed.marker.into(), items: signed.entry.items.clone() });
    let mut panes = Vec::new();
    for &result in &work.results {
        let own = MarkedWork::new(&session.results, work.student, Some(&result.task));
        let comments = register.all_comments(&own).into_iter().map(|signed| ShownComment {
            marker: signed.marker.into(),
            is_own: signed.marker == session.marker,
            is_stale: own.files.as_ref() != Some(&signed.entry.files),
            file: signed.entry.file.clone(),
            line: signed.entry.line,
            text: signed.entry.text.clone(),
        });
        panes.extend(SourcePane::for_each_file(result, comments.collect(), colouring, &mask));
    }
    Paper {
        row: row(work, task, view),
        student: work.student,
        results: work.results.clone(),
        files: work.files.clone().unwrap_or_default(),
        applied: register.items_for(work, &session.marker, &rubric),
        opinions: opinions.collect(),
        flag: rubric_result(work, task).and_then(|rubric| rubric.flag.clone()),
        criteria: rubric.criteria,
        disputed_items: rubric.disputed,
        same_program: Audience::SameProgram.members(work, class).len(),
        same_mistake: Audience::SameMistake.members(work, class).len(),
        team_size: work.owners.len(),
        panes,
        mask,
    }
}

fn colouring(source: &str) -> Vec<Colouring> {
    highlights(source).into_iter().map(|h| Colouring { bytes: h.bytes, kind: h.kind }).collect()
}

/// Any marker's, the most used first.
fn reusable_comments(session: &Session) -> Vec<&str> {
    let mut uses = BTreeMap::<&str, usize>::new();
    for comment in session.markers.0.values().flat_map(|file| &file.comments) {
        *uses.entry(&comment.text).or_default() += 1;
    }
    let mut texts: Vec<&str> = uses.keys().copied().collect();
    texts.sort_by_key(|text| std::cmp::Reverse(uses[text]));
    texts.truncate(MOST_REUSABLE_COMMENTS);
    texts
}
