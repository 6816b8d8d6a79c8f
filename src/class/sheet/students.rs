//! Which student a row of a sheet stands for.

use super::{Kind, Row, Sheet, heading};
use crate::results::{Identity, Layout};
use crate::util::pattern;
use regex_lite::Regex;
use std::sync::LazyLock;

/// Headings of columns that identify a student, the best first, as [`heading`] spells them.
const ID_HEADINGS: [&str; 13] = [
    "identifier",
    "id",
    "studentid",
    "userid",
    "username",
    "sid",
    "idnumber",
    "studentnumber",
    "orgdefinedid",
    "sisuserid",
    "sisloginid",
    "login",
    "loginid",
];
const LESSER_ID_HEADINGS: [&str; 3] = ["email", "emailaddress", "githubusername"];
/// Holds names if there is a column of ids beside it, and otherwise ids.
const STUDENT_HEADING: &str = "student";

impl Identity {
    /// Whether both have names, and no word of either is in the other.
    fn is_named_unlike(&self, other: &Identity) -> bool {
        let lends = |a: &str, b: &str| {
            let mut words = a.split(|c: char| !c.is_alphanumeric()).map(heading);
            words.any(|word| word.len() > 1 && heading(b).contains(&word))
        };
        let names = self.name.as_ref().zip(other.name.as_ref());
        names.is_some_and(|(a, b)| !lends(a, b) && !lends(b, a))
    }
}

pub(super) fn names_ids(row: &Row) -> bool {
    let mut all = ID_HEADINGS.into_iter().chain([STUDENT_HEADING]).chain(LESSER_ID_HEADINGS);
    all.any(|name| super::column_in(row, name).is_some())
}

/// The number in Moodle's `Participant 42`, in any language. Some have no space before it.
pub(super) fn participant(cell: &str) -> Option<&str> {
    static PARTICIPANT: LazyLock<Regex> =
        pattern!(r"^(?:[A-Z][^\d@]{4,}|[^\d@]*[^\x00-\x7f][^\d@]*|[^\d@]+ )([1-9]\d*)$");
    Some(PARTICIPANT.captures(cell)?.get(1)?.as_str())
}

impl Sheet {
    /// `None` for a row that is nobody's, such as a total or Canvas's `Points Possible`.
    pub fn student(&self, row: &Row) -> Option<Identity> {
        let has_ids = self.column(&ID_HEADINGS).is_some();
        let headings = ID_HEADINGS.into_iter().chain((!has_ids).then_some(STUDENT_HEADING));
        let columns = headings.chain(LESSER_ID_HEADINGS).filter_map(|name| self.column(&[name]));
        let mut ids: Vec<&str> = columns.map(|column| row.cell(column)).collect();
        match self.kind {
            Kind::Canvas if ids[0].is_empty() => return None,
            Kind::Moodle => {
                let identifier = row.cell(self.column(&["identifier"]).unwrap_or(0));
                ids.insert(0, participant(identifier)?);
                // The heading of this column may be translated.
                ids.extend((0..row.width()).map(|at| row.cell(at)).find(|c| c.contains('@')));
                ids.dedup();
            }
            _ => {}
        }
        let ids: Vec<String> = ids.into_iter().filter(|id| !id.is_empty()).map(as_typed).collect();
        (!ids.is_empty()).then(|| Identity { ids, name: self.name(row, has_ids) })
    }

    fn name(&self, row: &Row, has_ids: bool) -> Option<String> {
        let cell = |names: &[&str]| self.column(names).map(|column| row.cell(column).to_owned());
        let parts =
            cell(&["firstname", "givenname"]).zip(cell(&["lastname", "surname", "familyname"]));
        cell(&["fullname", "name", "studentname"])
            .or(parts.map(|(first, last)| format!("{first} {last}")))
            .or(cell(&[STUDENT_HEADING]).filter(|_| has_ids))
            .or((self.kind == Kind::Moodle).then(|| row.cell(1).to_owned()))
            .filter(|name| !name.trim().is_empty())
    }

    /// Whether the download and this sheet come from one system, and so use the same ids.
    pub fn goes_with(&self, layout: Layout) -> bool {
        matches!(
            (layout, self.kind),
            (Layout::Canvas, Kind::Canvas) | (Layout::Moodle, Kind::Moodle)
        )
    }

    /// The one student of those `listed` here who is this student from a download.
    pub fn find(&self, listed: &[Identity], wanted: &Identity, layout: Layout) -> Option<usize> {
        let compared = if self.goes_with(layout) { 1 } else { usize::MAX };
        let is_wanted = |id: &String| {
            wanted.ids.iter().take(compared).any(|other| other.eq_ignore_ascii_case(id))
        };
        // A number that an LMS made up may by chance be somebody else's in another list.
        let may_be_chance = layout.makes_up_ids() && !self.goes_with(layout);
        only(listed, |student| {
            student.ids.iter().take(compared).any(is_wanted)
                && !(may_be_chance && student.is_named_unlike(wanted))
        })
    }
}

pub fn find_by_name(listed: &[Identity], name: &str) -> Option<usize> {
    only(listed, |student| student.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name)))
}

fn only(listed: &[Identity], fits: impl Fn(&Identity) -> bool) -> Option<usize> {
    let mut found = (0..listed.len()).filter(|&at| fits(&listed[at]));
    found.next().filter(|_| found.next().is_none())
}

/// Undoes what spreadsheets do to ids: `="007"`, `'007`, `#007` and `4821.0`.
fn as_typed(id: &str) -> String {
    static WRAPPED: LazyLock<Regex> = pattern!(r#"^(?:="(.+)"|['#](.+)|(\d+)[.,]0+)$"#);
    WRAPPED.replace(id, "$1$2$3").into_owned()
}
