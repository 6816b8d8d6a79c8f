//! The zips of reports that Canvas's "Re-Upload Submissions" and Moodle's "Upload multiple feedback
//! files" take. Both show a group's one file to all of its members.

use super::{Listed, gate};
use crate::lms::sheet::matching::is_run_together;
use crate::report::{html, text};
use crate::results::{CanvasFile, Layout, Results, Scorecard, Student, StudentView};
use crate::util::bundle::Bundle;
use crate::util::problem::refuse;
use anyhow::Result;
use std::collections::BTreeMap;

const PRIVATE: &str = "Left out, since the whole group would see their adjustments";
const UNEXPLAINED: &str = "Sent without the reasons and comments of their adjustments, since a group \
                           may get the report (a --roster with names shows who is in none)";

/// A zip's files, and whom staff should know of.
#[derive(Default)]
pub struct FeedbackFiles {
    pub bundle: Bundle,
    pub listed: Listed,
}

/// Canvas finds a submission by the first two numbers between underscores in a file's name: the
/// user's, and that of a file which they handed in. It shows the file under that one's name, so the
/// report is text, or else the zip that the name promises. This follows `generate_comments_from_files`
/// in `app/models/abstract_assignment.rb`, at commit 026bcd1 of instructure/canvas-lms.
pub fn for_canvas(results: &Results) -> Result<FeedbackFiles> {
    check_layout(results, Layout::Canvas)?;
    if results.students.iter().all(|card| card.canvas_file.is_none()) {
        refuse!(
            "these results lack Canvas's numbers for the files. If an earlier c4grade wrote them, \
             grade the download again. If the download is from a quiz, Canvas takes no files back for it"
        );
    }
    let mut files = FeedbackFiles::default();
    let sharers = files.by_number(results, "handed in no file", |card| {
        card.canvas_file.as_ref().map(|file| &file.attachment)
    });
    for members in sharers {
        let is_group = members.len() > 1 || members.iter().any(|card| may_be_group(card));
        let Some((card, view)) = files.report(results, &members, is_group) else { continue };
        let Some(file) = &card.canvas_file else { continue };
        let stem = format!("{}_{}_{}_report", owner(card, file), file.user, file.attachment);
        if file.name.to_lowercase().ends_with(".zip") {
            let mut both = Bundle::default();
            both.add("report.html", html::student(&view)?);
            both.add("report.txt", text::report(&view));
            files.bundle.add(format!("{stem}.zip"), both.zipped()?);
        } else {
            files.bundle.add(format!("{stem}.txt"), text::report(&view));
        }
    }
    Ok(files)
}

/// Where teams hand in, Moodle takes every number for a team's.
pub fn for_moodle(results: &Results) -> Result<FeedbackFiles> {
    check_layout(results, Layout::Moodle)?;
    let is_by_team = results.students.iter().any(|card| team_number(card).is_some());
    let mut files = FeedbackFiles::default();
    let number: fn(&Scorecard) -> Option<&String> =
        if is_by_team { team_number } else { |card| card.lms_id.as_ref() };
    let lack = if is_by_team { "no group number" } else { "no participant number" };
    for members in files.by_number(results, lack, number) {
        if !is_by_team && members.len() > 1 {
            let reason = "Left out, since several students have their number";
            members.iter().for_each(|card| files.listed.add(reason, card.label()));
            continue;
        }
        let Some((card, view)) = files.report(results, &members, is_by_team) else { continue };
        let team = card.team.as_ref().filter(|_| is_by_team).map(|team| &team.name);
        // Moodle splits the name at underscores, and reads the second part as the number.
        let name = team.or(card.name.as_ref()).map_or("Participant", |name| name);
        let name = name.replace(['_', '/', '\\', '.', '~'], " ");
        let number = number(card).map_or("", String::as_str);
        let path = format!("{}_{number}_assignsubmission_file_report.html", name.trim());
        files.bundle.add(path, html::student(&view)?);
    }
    Ok(files)
}

fn check_layout(results: &Results, wanted: Layout) -> Result<()> {
    if results.layout != wanted {
        refuse!(
            "these results are not from a {wanted:?} download; grade that, so that they have its numbers"
        );
    }
    Ok(())
}

fn team_number(card: &Scorecard) -> Option<&String> {
    card.team.as_ref()?.lms_id.as_ref()
}

/// Only a roster's name shows that the name in Canvas's download is a student's, and not a group's.
fn may_be_group(card: &Scorecard) -> bool {
    let in_download = card.canvas_file.as_ref().and_then(|file| file.owner.as_ref());
    let is_own =
        |(name, listed): (&String, &String)| name != listed && is_run_together(name, listed);
    card.team.is_some() || !in_download.zip(card.name.as_ref()).is_some_and(is_own)
}

/// What staff decided about a student, but for their words.
fn changes(card: &Scorecard) -> Vec<&String> {
    card.marks().flat_map(|mark| &mark.adjustments).map(|made| &made.change).collect()
}

impl FeedbackFiles {
    /// The students who share each number. The others are listed, as having this `lack`.
    fn by_number<'a>(
        &mut self,
        results: &'a Results,
        lack: &str,
        number: fn(&Scorecard) -> Option<&String>,
    ) -> Vec<Vec<&'a Scorecard>> {
        let mut sharers = BTreeMap::<_, Vec<_>>::new();
        for card in &results.students {
            match number(card) {
                Some(number) => sharers.entry(number).or_default().push(card),
                None => self.listed.add(format!("Left out, having {lack}"), card.label()),
            }
        }
        sharers.into_values().collect()
    }

    /// The one that these `members` are sent: that of a member whose mark is final, and who has no
    /// adjustment that the others lack.
    fn report<'a>(
        &mut self,
        results: &Results,
        members: &[&'a Scorecard],
        is_group: bool,
    ) -> Option<(&'a Scorecard, StudentView)> {
        let mut fit = Vec::new();
        for &card in members {
            let own = changes(card);
            let is_common =
                members.iter().all(|other| own.iter().all(|it| changes(other).contains(it)));
            match gate::pass(card, None) {
                Err(held) => self.listed.add(held, card.label()),
                Ok(_) if !is_common => self.listed.add(PRIVATE, card.label()),
                Ok(_) => fit.push(card),
            }
        }
        let card = *fit.first()?;
        let view = card.own_view(results.run.reveal);
        if is_group && !changes(card).is_empty() {
            self.listed.add(UNEXPLAINED, card.label());
        }
        Some((card, if is_group { view.for_group() } else { view }))
    }
}

/// Letters alone, since Canvas would take a number in a name for the user's.
fn owner(student: &Student, file: &CanvasFile) -> String {
    let name = student.name.as_deref().unwrap_or_default().to_lowercase();
    let letters: String = name.chars().filter(|c| c.is_alphabetic()).take(40).collect();
    match letters.as_str() {
        _ if file.is_anonymous => "anon".into(),
        "" | "anon" => "student".into(),
        _ => letters,
    }
}
