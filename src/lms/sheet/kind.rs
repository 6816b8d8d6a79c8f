//! Tells which system gave out a sheet.

use super::students::participant;
use super::{Row, column_in, heading};
use crate::util::pattern;
use regex_lite::Regex;
use std::sync::LazyLock;

/// Tells a translated Moodle worksheet from a plain list.
pub const FEWEST_MOODLE_COLUMNS: usize = 5;

/// Which system gave out a sheet.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SheetKind {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Other,
}

impl SheetKind {
    /// Whether its first id is one that the system made up, and that its downloads have too.
    pub fn has_own_ids(self) -> bool {
        matches!(self, SheetKind::Canvas | SheetKind::Moodle)
    }

    /// The title in the heading of a column that takes grades, and any maximum. Moodle's has no title.
    pub fn item(self, heading: &str) -> Option<(&str, Option<&str>)> {
        static CANVAS: LazyLock<Regex> = pattern!(r"(?s)^(.*?)\s*[(（]\d+[)）]$");
        // A calculated column says `up to` before its number.
        static BLACKBOARD: LazyLock<Regex> =
            pattern!(r"(?s)^(.*?)\s*\[[^\[\]:]*:\s*(\d[\d.,]*)[^\[\]]*\]\s*\|\d+$");
        static BRIGHTSPACE: LazyLock<Regex> =
            pattern!(r"(?is)^(.*?)\s*Points Grade\s*<Numeric MaxPoints:\s*([\d.,]+)[^<>]*>$");
        let form = match self {
            SheetKind::Canvas => &CANVAS,
            SheetKind::Blackboard => &BLACKBOARD,
            SheetKind::Brightspace => &BRIGHTSPACE,
            SheetKind::Moodle | SheetKind::Other => return None,
        };
        let found = form.captures(heading)?;
        Some((found.get(1)?.as_str(), found.get(2).map(|own| own.as_str())))
    }
}

/// By its header, and by the rows below where the header may be translated.
pub fn recognise(header: &Row, rows: &[Row]) -> SheetKind {
    if is_from_canvas(header) {
        SheetKind::Canvas
    } else if is_from_moodle(header, rows) {
        SheetKind::Moodle
    } else if column_in(header, &["endoflineindicator"]).is_some() {
        SheetKind::Brightspace
    } else if header.cells.iter().any(|own| SheetKind::Blackboard.item(own.trim()).is_some()) {
        SheetKind::Blackboard
    } else {
        SheetKind::Other
    }
}

fn is_from_canvas(header: &Row) -> bool {
    let start: Vec<String> = header.cells.iter().take(3).map(heading).collect();
    let has_names = start == ["lastname", "firstname", "id"]
        || column_in(header, &["student"]).and(column_in(header, &["id"])).is_some();
    has_names && column_in(header, &["section", "sisloginid"]).is_some()
}

fn is_from_moodle(header: &Row, rows: &[Row]) -> bool {
    let identifier = column_in(header, &["identifier"]);
    let cells = rows.iter().map(|row| row.cell(identifier.unwrap_or(0)));
    let participants = cells.filter_map(participant).count();
    // GitHub Classroom's roster has an `identifier` too.
    if participants == 0 || column_in(header, &["githubusername"]).is_some() {
        return false;
    }
    match identifier {
        Some(_) => participants == rows.len() || column_in(header, &["maximumgrade"]).is_some(),
        None => participants == rows.len() && header.width() >= FEWEST_MOODLE_COLUMNS,
    }
}
