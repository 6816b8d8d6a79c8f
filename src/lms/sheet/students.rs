//! Which student a row of a sheet stands for.

use super::{Row, Sheet, SheetKind, column_in, heading};
use crate::results::{Layout, Student, folded};
use crate::util::pattern;
use regex_lite::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

/// Headings of columns that identify a student, the best first, as [`super::heading`] spells them.
const ID_HEADINGS: [&str; 15] = [
    "identifier",
    "rosteridentifier",
    "id",
    "canvasuserid",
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
const TEAM_HEADINGS: [&str; 2] = ["team", "teamname"];
/// These may as well be tutorial groups.
const GROUP_HEADINGS: [&str; 2] = ["group", "groupname"];

/// A row that stands for a student.
pub struct StudentRow<'a> {
    pub row: &'a Row,
    pub student: Student,
    /// Their team, or else their group.
    pub team: Option<&'a str>,
}

/// Where a sheet's ids and names are.
pub(super) struct Columns {
    /// Moodle's `Participant 42`.
    participant: usize,
    ids: Vec<usize>,
    /// A full name, or its two parts.
    name: Vec<usize>,
}

impl Columns {
    pub(super) fn new(header: &Row, kind: SheetKind) -> Columns {
        let has_ids = column_in(header, &ID_HEADINGS).is_some();
        let headings = ID_HEADINGS.into_iter().chain((!has_ids).then_some(STUDENT_HEADING));
        let ids = headings.chain(LESSER_ID_HEADINGS).filter_map(|name| column_in(header, &[name]));
        let identifier = column_in(header, &["identifier"]);
        let first = column_in(header, &["firstname", "givenname"]);
        let last = column_in(header, &["lastname", "surname", "familyname"]);
        let student = column_in(header, &[STUDENT_HEADING]).filter(|_| has_ids);
        let translated = (kind == SheetKind::Moodle && identifier.is_none()).then_some(1);
        let name = match (column_in(header, &["fullname", "name", "studentname"]), first, last) {
            (Some(full), _, _) => vec![full],
            (None, Some(first), Some(last)) => vec![first, last],
            _ => Vec::from_iter(student.or(translated)),
        };
        Columns { participant: identifier.unwrap_or(0), ids: ids.collect(), name }
    }
}

pub(super) fn names_ids(row: &Row) -> bool {
    column_in(row, &[&ID_HEADINGS[..], &[STUDENT_HEADING], &LESSER_ID_HEADINGS].concat()).is_some()
}

/// The number in Moodle's `Participant 42`, in any language. Some have no space before it.
pub(super) fn participant(cell: &str) -> Option<&str> {
    static PARTICIPANT: LazyLock<Regex> =
        pattern!(r"^(?:[A-Z][^\d@]{4,}|[^\d@]*[^\x00-\x7f][^\d@]*|[^\d@]+ )([1-9]\d*)$");
    Some(PARTICIPANT.captures(cell)?.get(1)?.as_str())
}

/// A team's name, without a full stop or what Moodle drops or changes to make a folder's name of it.
pub fn team_key(name: &str) -> String {
    let name = folded(name);
    let letters = name.trim_end_matches('.').chars();
    letters.filter(|&c| !c.is_whitespace() && !"_&<>\"`|':\\/".contains(c)).collect()
}

/// What people type for a student who is in none.
#[rustfmt::skip]
const NO_TEAM: [&str; 15] = [
    "", "na", "no", "none", "null", "noteam", "nogroup", "notinateam", "notinagroup", "tbd", "tba",
    "unassigned", "individual", "solo", "alone",
];

impl Sheet {
    /// `None` for a row that is nobody's, such as a total or Canvas's `Points Possible`.
    pub fn student(&self, row: &Row) -> Option<Student> {
        let mut ids: Vec<&str> = self.columns.ids.iter().map(|&at| row.cell(at)).collect();
        match self.kind {
            SheetKind::Canvas if !ids[0].contains(char::is_alphanumeric) => return None,
            SheetKind::Moodle => {
                ids.insert(0, participant(row.cell(self.columns.participant))?);
                // The heading of this column may be translated.
                ids.extend(row.cells.iter().map(str::trim).find(|cell| cell.contains('@')));
                ids.dedup();
            }
            _ => {}
        }
        let mut ids: Vec<String> =
            ids.into_iter().filter(|id| id.contains(char::is_alphanumeric)).map(as_typed).collect();
        let lms_id = Some(ids.first()?.clone()).filter(|_| self.kind.has_own_ids());
        let parts: Vec<&str> = self.columns.name.iter().map(|&at| row.cell(at)).collect();
        let name = Some(parts.join(" ").trim().to_owned()).filter(|name| !name.is_empty());
        Some(Student { id: ids.remove(0), name, lms_id, other_ids: ids, team: None })
    }

    /// Every student. The names of the `submitters` show the teams' column if its heading does not.
    pub fn listings(&self, submitters: &[&Student]) -> Vec<StudentRow<'_>> {
        let teams = self.column(&[TEAM_HEADINGS, GROUP_HEADINGS].concat());
        let teams = teams.or_else(|| self.translated_teams(submitters));
        let listings = self.rows.iter().filter_map(|row| {
            let team = Some(row.cell_if(teams)).filter(|team| !NO_TEAM.contains(&&*heading(team)));
            Some(StudentRow { row, student: self.student(row)?, team })
        });
        // Classroom 50's scores have a line for each attempt, the newest first.
        let lists_attempts = self.column(&["username"]).and(self.column(&["datetime"])).is_some();
        let mut seen = HashSet::new();
        listings.filter(|own| !lists_attempts || seen.insert(folded(&own.student.id))).collect()
    }

    /// Those with a student's ids and name.
    pub fn identity_columns(&self) -> Vec<usize> {
        [&self.columns.ids[..], &self.columns.name].concat()
    }

    /// Whether its heading says that a column holds teams.
    pub fn has_teams(&self) -> bool {
        self.column(&TEAM_HEADINGS).is_some()
    }

    /// The column of a Moodle worksheet, after the students' names, that holds a submitter's name.
    fn translated_teams(&self, submitters: &[&Student]) -> Option<usize> {
        if self.kind != SheetKind::Moodle || self.column(&["identifier"]).is_some() {
            return None;
        }
        let names = submitters.iter().filter_map(|submitter| submitter.name.as_deref());
        let names: HashSet<String> = names.map(team_key).filter(|key| !key.is_empty()).collect();
        (2..self.header.width())
            .find(|&at| self.rows.iter().any(|row| names.contains(&team_key(row.cell(at)))))
    }

    /// Whether the download and this sheet come from one system, and so use the same ids.
    pub fn goes_with(&self, layout: Layout) -> bool {
        matches!(
            (layout, self.kind),
            (Layout::Canvas, SheetKind::Canvas) | (Layout::Moodle, SheetKind::Moodle)
        )
    }

    /// Moodle's word for a participant, and the number, as this row has them.
    pub(super) fn participant_cell<'a>(&self, row: &'a Row) -> &'a str {
        row.cell(self.columns.participant)
    }
}

/// Undoes what spreadsheets do to ids: `="007"`, `'007`, `#007` and `4821.0`.
fn as_typed(id: &str) -> String {
    static WRAPPED: LazyLock<Regex> = pattern!(r#"^(?:="(.+)"|['#](.+)|(\d+)[.,]00?)$"#);
    WRAPPED.replace(id, "$1$2$3").into_owned()
}
