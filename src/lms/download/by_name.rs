//! Moodle's and Brightspace's downloads, in which each path speaks for itself.

use super::File;
use super::claim::{self, Claim};
use crate::util::pattern;
use regex_lite::Regex;
use std::sync::LazyLock;

/// `<Full Name>_<participant id>_assignsubmission_file/<file>`, and its older and flat forms. A
/// team's name and number stand in the same places, so only a sheet can tell that it is a team.
pub fn moodle(file: &File) -> Option<Claim> {
    static FORM: LazyLock<Regex> =
        pattern!(r"(?s)^([^/]*?)_(?:(\d*)_)?assignsubmission_[a-z]+(?:_?/|_|$)(.*)$");
    let found = FORM.captures(&file.path)?;
    let lms_id = found.get(2).map(|id| id.as_str()).filter(|id| !id.is_empty());
    let mut claim = Claim::new(lms_id.unwrap_or(&found[1]), file, &found[3]);
    claim.student.name = Some(found[1].into());
    claim.student.lms_id = lms_id.map(String::from);
    Some(claim)
}

/// `<id>-<id> - <Full Name> - <time>/<file>`, or flat with ` - <file>`. A site may put a username
/// or a number before the name, which only a sheet can tell from a part of it.
pub fn brightspace(file: &File) -> Option<Claim> {
    // The time is in the TA's own language and order, so it is known by its year and its clock.
    static FORM: LazyLock<Regex> = pattern!(
        r"(?s)^((\d+)-\d+) - ([^/]+?) ?- ((?:[^/-]|-[^\s/])*?\b20\d\d\b[^/]*?\d\d[^/]*?)(?:/| - |$)(.*)$"
    );
    let found = FORM.captures(&file.path)?;
    let time = claim::time_in(&found[4]);
    // Attempts that cannot be put in order are folders of one, so that staff choose between them.
    let path = match time {
        Some(_) => found[5].to_owned(),
        None => format!("{}/{}", &found[4], &found[5]),
    };
    let mut claim = Claim { time, ..Claim::new(&found[1], file, &path) };
    claim.student.name = Some(found[3].into());
    claim.student.lms_id = Some(found[2].into());
    Some(claim)
}
