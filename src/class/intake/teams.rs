//! Gives one piece of work to each member of a team, by the roster's `group` column.

use super::{Class, Person};
use crate::class::remarks::Flag;
use crate::class::sheet::{Owner, Sheet, SheetKind, StudentRow, team_key};
use crate::results::{Layout, Team};
use crate::util::text::{self, counted};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The rows of one team, and the submissions among them.
#[derive(Default)]
struct Members {
    rows: Vec<usize>,
    submitters: BTreeSet<usize>,
}

/// Where just one member handed in, as in Canvas, that work becomes the others' too. Gives a flag
/// for each row that has none because several did.
pub fn share(
    class: &mut Class,
    sheet: &Sheet,
    listings: &[StudentRow],
    owners: &mut [Option<Owner>],
) -> HashMap<usize, Flag> {
    let mut undecided = HashMap::new();
    // Moodle's own downloads name the team, or else each member.
    if sheet.kind == SheetKind::Moodle {
        return undecided;
    }
    let teams = teams_with_work(class, listings, owners);
    let with_several = teams.iter().filter(|team| team.submitters.len() > 1).count();
    if with_several * 2 > teams.len() {
        class.warnings.push(
            "In most of the roster's groups several students handed in work, so these were taken \
             for sections and not teams, and no work was shared."
                .into(),
        );
        return undecided;
    }
    let mut sharers = 0;
    for team in teams {
        let name = text::one_line(listings[team.rows[0]].team.unwrap_or_default());
        let only = team.submitters.first().filter(|_| team.submitters.len() == 1);
        for &row in &team.rows {
            match (owners[row], only) {
                (Some(_), _) => {}
                (None, Some(&submitter)) => {
                    owners[row] = Some(Owner { submitter, is_team: true });
                    class.people[submitter].team = Some(Team { name: name.clone(), lms_id: None });
                    sharers += 1;
                }
                (None, None) => drop(undecided.insert(row, Flag::SeveralInTeam(name.clone()))),
            }
        }
    }
    if sharers > 0 {
        class.warnings.push(format!(
            "A team mate's work was graded for {}, by the roster's groups. If those are not teams, \
             rename that column.",
            counted(sharers, "student")
        ));
    }
    undecided
}

fn teams_with_work(
    class: &Class,
    listings: &[StudentRow],
    owners: &[Option<Owner>],
) -> Vec<Members> {
    let mut teams = BTreeMap::<String, Members>::new();
    for (row, listing) in listings.iter().enumerate() {
        let Some(name) = listing.team else { continue };
        let team = teams.entry(team_key(name)).or_default();
        team.rows.push(row);
        let submitter = owners[row].map(|owner| owner.submitter);
        team.submitters.extend(submitter.filter(|&at| class.people[at].files().next().is_some()));
    }
    teams.into_values().filter(|team| !team.submitters.is_empty()).collect()
}

/// The student of this row, with the work that `submitter` handed in for the team.
pub fn member(student: Person, listing: &StudentRow, submitter: &Person, layout: Layout) -> Person {
    let team = submitter.team.clone().unwrap_or_else(|| Team {
        name: text::one_line(listing.team.unwrap_or(&submitter.id)),
        lms_id: submitter.lms_id.clone().filter(|_| layout == Layout::Moodle),
    });
    Person {
        team: Some(team),
        attempts: submitter.attempts.clone(),
        flags: submitter.flags.clone(),
        ..student
    }
}
