//! Gathers what the page shows, from the results and the marks files.

use super::alike::{self, Audience};
use super::guard::parameter;
use super::mask::Mask;
use super::session::Session;
use super::source::{ShownComment, SourcePane};
use super::template::{ClassRow, Opinion, Page, Paper, Tab};
use crate::results::{Mark, Results, Scorecard, Student};
use crate::score::adjustments::Adjustment;
use crate::score::rubric::{MarkedWork, Register, Subject, Teams};
use crate::util::hash;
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
    pub fn new(query: &str) -> View {
        View {
            tab: parameter(query, "task").into_iter().flat_map(str::parse).next(),
            alias: parameter(query, "student").map(String::from),
            hides_names: parameter(query, "names") == Some("hidden"),
            is_in_class_order: parameter(query, "order") == Some("class"),
        }
    }

    /// By default the first that has a rubric.
    fn tab(&self, results: &Results) -> usize {
        let tabs = Subject::all(results);
        let usual = tabs.iter().position(|subject| !subject.criteria().is_empty());
        self.tab.filter(|&tab| tab < tabs.len()).or(usual).unwrap_or(0)
    }

    pub fn subject<'a>(&self, results: &'a Results) -> Subject<'a> {
        Subject::all(results)[self.tab(results)]
    }

    pub fn work<'a, 'r>(&self, class: &'a [MarkedWork<'r>]) -> Option<&'a MarkedWork<'r>> {
        class.iter().find(|work| Some(alias(work)) == self.alias)
    }
}

/// Stands for the student where their id must not show.
fn alias(work: &MarkedWork) -> String {
    hash::digest(&work.student.id).to_hex()[..12].into()
}

/// Every student's work, in the order of the results.
pub fn class<'a>(results: &'a Results, subject: Subject<'a>) -> Vec<MarkedWork<'a>> {
    let teams = Teams::new(results.students.iter().map(|card| &card.student));
    let each = results.students.iter().map(|card| {
        let outcomes = card.results_in(subject.task_name()).into_iter().map(|own| &*own.outcome);
        MarkedWork::new(subject, card, &teams, outcomes.collect())
    });
    each.collect()
}

fn card<'a>(results: &'a Results, work: &MarkedWork) -> &'a Scorecard {
    &results.students[results.students.partition_point(|card| card.id < work.student.id)]
}

fn mark<'a>(results: &'a Results, work: &MarkedWork) -> &'a Mark {
    let (card, task) = (card(results, work), work.subject.task_name());
    card.total.as_ref().filter(|_| task.is_none()).unwrap_or(&card.results_in(task)[0].mark)
}

pub fn render(session: &Session, view: &View, token: &str) -> Result<String> {
    let results = &session.results;
    let mut class = class(results, view.subject(results));
    if view.hides_names {
        // A place in the alphabet would give a name away.
        class.sort_by_cached_key(alias);
    }
    if !view.is_in_class_order {
        alike::sort(&mut class);
    }
    let first_open = class.iter().find(|work| mark(results, work).awaits_marker());
    let Some(work) = view.work(&class).or(first_open).or(class.first()) else {
        refuse!("These results have no students.");
    };
    let tabs = Subject::all(results).into_iter().map(|subject| Tab {
        name: subject.task_name().unwrap_or("The lab").into(),
        has_rubric: !subject.criteria().is_empty(),
    });
    let page = Page {
        token,
        marker: &session.marker,
        revision: session.progress.revision,
        tabs: tabs.collect(),
        tab: view.tab(results),
        hides_names: view.hides_names,
        is_in_class_order: view.is_in_class_order,
        rows: rows(results, &class, view),
        paper: paper(session, view, work, &class),
        reusable_comments: reusable_comments(session),
    };
    Ok(page.render()?)
}

fn row<'a>(results: &'a Results, work: &MarkedWork, view: &View) -> ClassRow<'a> {
    let own = card(results, work).results_in(work.subject.task_name());
    let alias = alias(work);
    ClassRow {
        label: match view.hides_names {
            true => format!("Student {}", &alias[..5]),
            false => work.student.label(),
        },
        alias,
        mark: mark(results, work),
        is_flagged: own
            .iter()
            .any(|result| !result.flags.is_empty() || result.mark.is_provisional()),
        heading: None,
        repeats_program: false,
    }
}

fn rows<'a>(results: &'a Results, class: &[MarkedWork], view: &View) -> Vec<ClassRow<'a>> {
    if view.is_in_class_order {
        return class.iter().map(|work| row(results, work, view)).collect();
    }
    let mut rows = Vec::new();
    let groups = class.chunk_by(|a, b| {
        a.files.is_some() == b.files.is_some()
            && Audience::SameMistake.key(a) == Audience::SameMistake.key(b)
    });
    for group in groups {
        let mut heading = Some(ClassRow::heading_for(&group[0].outcomes, group.len()));
        let mut last_program = None;
        for work in group {
            let program = Audience::SameProgram.key(work);
            let repeats_program = program.is_some() && program == last_program;
            rows.push(ClassRow {
                heading: heading.take(),
                repeats_program,
                ..row(results, work, view)
            });
            last_program = program;
        }
    }
    rows
}

fn paper<'a>(
    session: &'a Session,
    view: &View,
    work: &MarkedWork<'a>,
    class: &[MarkedWork],
) -> Paper<'a> {
    let results = &session.results;
    let register = Register::new(results, &session.decisions.markers);
    let rubric = register.rubric(work.subject);
    let team = results.students.iter().filter(|mate| work.owners.contains(&&*mate.id));
    let mask =
        if view.hides_names { Mask::new(team.map(|mate| &mate.student)) } else { Mask::default() };
    let opinions = register
        .counting(work)
        .into_iter()
        .map(|signed| Opinion { marker: signed.marker.into(), items: signed.entry.items.clone() });
    let mut panes = Vec::new();
    for &result in &work.outcomes {
        let own = work.part(&result.task);
        let comments = register.all_comments(&own).into_iter().map(|signed| ShownComment {
            marker: signed.marker.into(),
            is_own: signed.marker == session.marker,
            is_stale: own.files.as_ref() != Some(&signed.entry.files),
            file: signed.entry.file.clone(),
            line: signed.entry.line,
            text: signed.entry.text.clone(),
            copies: (session.decisions.markers.0[signed.marker].comments.iter())
                .filter(|other| other.is_copy_of(signed.entry))
                .count(),
        });
        let parts = Vec::from_iter(class.iter().map(|other| other.part(&result.task)));
        let [same_program, same_mistake] = [Audience::SameProgram, Audience::SameMistake]
            .map(|who| who.members(&own, &parts).len());
        let files = SourcePane::for_each_file(result, comments.collect(), &mask);
        panes.extend(files.into_iter().map(|pane| SourcePane {
            same_program,
            same_mistake,
            ..pane
        }));
    }
    Paper {
        row: row(results, work, view),
        student: card(results, work),
        results: card(results, work).results_in(work.subject.task_name()),
        files: work.files.clone().unwrap_or_default(),
        applied: register.items_for(work, &session.marker),
        opinions: opinions.collect(),
        is_draft: register.draft(work, &session.marker).is_some(),
        is_finished: register.finished(work).iter().any(|signed| signed.marker == session.marker),
        adjustments: adjustments(session, work.student),
        adjustments_hash: session.decisions.adjustments.hash.as_deref().unwrap_or_default(),
        stated_criteria: work.subject.criteria(),
        criteria: rubric.criteria.clone(),
        disputed_items: rubric.disputed.clone(),
        same_program: Audience::SameProgram.members(work, class).len(),
        same_mistake: Audience::SameMistake.members(work, class).len(),
        team_size: work.owners.len(),
        panes,
        mask,
    }
}

/// On any of the student's tasks, in the order of the file.
pub fn adjustments<'a>(session: &'a Session, student: &Student) -> Vec<&'a Adjustment> {
    let tasks = session.results.tasks.iter().map(|record| Some(record.task.as_str())).chain([None]);
    let mut all =
        Vec::from_iter(tasks.flat_map(|task| session.decisions.adjustments.of(student, task)));
    all.sort_by_key(|made| made.index);
    all
}

/// Any marker's, the most used first.
fn reusable_comments(session: &Session) -> Vec<&str> {
    let mut uses = BTreeMap::<&str, usize>::new();
    for comment in session.decisions.markers.0.values().flat_map(|file| &file.comments) {
        *uses.entry(&comment.text).or_default() += 1;
    }
    let mut texts: Vec<&str> = uses.keys().copied().collect();
    texts.sort_by_key(|text| std::cmp::Reverse(uses[text]));
    texts.truncate(MOST_REUSABLE_COMMENTS);
    texts
}
