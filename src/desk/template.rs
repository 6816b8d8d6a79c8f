//! The marking page. The server draws all of it, and its script only posts changes and swaps parts.

use super::mask::Mask;
use super::source::SourcePane;
use crate::report::html::prose;
use crate::report::{failure, score};
use crate::results::{
    Criterion, Failure, Mark, MarkingState, Marks, Outcome, Reason, Scorecard, Status, TaskResult,
};
use crate::score::adjustments::Adjustment;
use crate::util::text;
use askama::Template;
use askama::filters::Safe;

pub const SCRIPT: &str = include_str!("pages/mark.js");
pub const STYLES: &str =
    concat!(include_str!("../report/pages/style.css"), include_str!("pages/mark.css"));

/// The staff pages have them all.
const MOST_FAILURES: usize = 6;
/// For the items, in order.
const KEYS: &str = "1234567890";

#[derive(Template)]
#[template(path = "mark.html", config = "src/desk/pages/askama.toml")]
pub struct Page<'a> {
    pub token: &'a str,
    pub marker: &'a str,
    pub revision: u64,
    pub tabs: Vec<Tab>,
    /// The index of the one that is open.
    pub tab: usize,
    pub hides_names: bool,
    pub is_in_class_order: bool,
    pub rows: Vec<ClassRow<'a>>,
    pub paper: Paper<'a>,
    pub reusable_comments: Vec<&'a str>,
}

/// A task, or the lab as a whole.
pub struct Tab {
    pub name: String,
    pub has_rubric: bool,
}

/// A student in the list.
pub struct ClassRow<'a> {
    /// Stands for them in addresses.
    pub alias: String,
    pub label: String,
    pub mark: &'a Mark,
    pub is_flagged: bool,
    /// Present for the first of those with one mistake.
    pub heading: Option<String>,
    /// Whether the row above has the same program.
    pub repeats_program: bool,
}

/// One marker's finished marking.
pub struct Opinion {
    pub marker: String,
    pub items: Vec<String>,
}

/// The student who is being marked.
pub struct Paper<'a> {
    pub row: ClassRow<'a>,
    pub student: &'a Scorecard,
    pub results: Vec<&'a TaskResult>,
    /// Their hash. Empty if no program was graded.
    pub files: String,
    pub panes: Vec<SourcePane>,
    pub criteria: Vec<Criterion>,
    /// The ids of the items that show as applied.
    pub applied: Vec<String>,
    pub disputed_items: Vec<String>,
    pub opinions: Vec<Opinion>,
    /// Of this marker's own marking.
    pub is_draft: bool,
    pub is_finished: bool,
    pub adjustments: Vec<&'a Adjustment>,
    pub adjustments_hash: &'a str,
    /// As the settings give them.
    pub stated_criteria: &'a [Criterion],
    /// How many students have it, this one included.
    pub same_program: usize,
    pub same_mistake: usize,
    pub team_size: usize,
    pub mask: Mask,
}

impl Page<'_> {
    fn address(&self, tab: impl std::fmt::Display, alias: &str) -> String {
        let names = if self.hides_names { "&names=hidden" } else { "" };
        let order = if self.is_in_class_order { "&order=class" } else { "" };
        format!("/?token={}&task={tab}&student={alias}{names}{order}", self.token)
    }

    fn marked(&self) -> usize {
        self.rows.iter().filter(|row| row.state() == Some(MarkingState::Marked)).count()
    }

    fn markable(&self) -> usize {
        self.marked() + self.rows.iter().filter(|row| row.mark.awaits_marker()).count()
    }

    fn flagged(&self) -> usize {
        self.rows.iter().filter(|row| row.is_flagged).count()
    }
}

impl ClassRow<'_> {
    /// For `count` students whose results go wrong as these do.
    pub fn heading_for(results: &[&Outcome], count: usize) -> String {
        let mut programs = results.iter().filter(|result| result.source.is_some()).peekable();
        let has_program = programs.peek().is_some();
        let faulty = programs.find(|own| !own.diagnoses.is_empty() || own.passed < own.total);
        let words = match faulty.map(|result| (result, result.diagnoses.first())) {
            Some((_, Some(said))) => said.group().into(),
            Some((result, None)) => {
                format!("Wrong on {}", text::counted(result.total - result.passed, "case"))
            }
            None if has_program => "No mistake found".into(),
            None => "No program graded".into(),
        };
        format!("{words} ({count})")
    }

    /// `None` where there is no rubric.
    fn state(&self) -> Option<MarkingState> {
        self.mark.rubric.as_ref().map(|rubric| rubric.state)
    }

    fn state_in_words(&self) -> String {
        self.state().map(|state| state.to_string()).unwrap_or_default()
    }
}

impl Paper<'_> {
    /// For any text that may hold a name.
    fn words(&self, text: &str) -> Safe<String> {
        prose(self.mask.apply(text))
    }

    fn can_be_marked(&self) -> bool {
        !self.criteria.is_empty() && !self.files.is_empty()
    }

    /// The holds that one key lifts, with spaces between them.
    fn acceptable(&self) -> String {
        let held = self.row.mark.held.iter().filter(|reason| reason.can_be_accepted());
        Vec::from_iter(held.map(Reason::to_string)).join(" ")
    }

    /// What settles a hold in this page.
    fn remedy(&self, reason: &Reason) -> String {
        match reason {
            Reason::Unmarked | Reason::Stale | Reason::Disputed => {
                "Give the rubric's marks.".into()
            }
            Reason::Ambiguous => "`A` grades the file that the cursor is in.".into(),
            Reason::WrongName => "“Grade this file” waives that; `A` lets the 0 stand.".into(),
            Reason::UnknownLateness => "`S` gives the days late; `A` lets the mark stand.".into(),
            _ if reason.can_be_accepted() => "`S` changes the mark; `A` lets it stand.".into(),
            _ => format!("{}, or set a score with `S`.", text::capitalised(&reason.remedy())),
        }
    }

    fn is_disputed(&self) -> bool {
        self.opinions.windows(2).any(|pair| pair[0].items != pair[1].items)
    }

    fn key(&self, id: &str) -> Option<char> {
        let mut items = self.criteria.iter().flat_map(|criterion| &criterion.items);
        KEYS.chars().nth(items.position(|item| item.id == id)?)
    }

    fn opinion_in_words(&self, opinion: &Opinion) -> String {
        let each: Vec<_> = self.criteria.iter().map(|own| own.result(&opinion.items)).collect();
        let score: Marks = each.iter().map(|criterion| criterion.score).sum();
        let items = each.iter().flat_map(|criterion| &criterion.items);
        let names: Vec<&str> = items.map(|item| item.name.as_str()).collect();
        format!(
            "{score}, with {}",
            if names.is_empty() { "no item".into() } else { names.join("; ") }
        )
    }

    fn is_added(&self, id: &str) -> bool {
        self.stated_criteria.iter().flat_map(|own| &own.items).all(|item| item.id != id)
    }

    /// The exercises that keep a lab from having a score.
    fn waits_for(&self) -> Vec<&str> {
        let open = self.results.iter().filter(|own| own.mark.score.is_none());
        open.filter(|own| !std::ptr::eq(&own.mark, self.row.mark))
            .map(|own| own.task.as_str())
            .collect()
    }
}

fn failures(result: &TaskResult) -> Vec<&Failure> {
    result
        .smallest_failure
        .iter()
        .chain(&result.failures)
        .take(MOST_FAILURES)
        .map(AsRef::as_ref)
        .collect()
}

fn passes(result: &TaskResult) -> bool {
    result.status == Status::Graded && result.passed == result.total
}
