//! Gives one piece of work to each member of a team. Teams are stated, and never guessed.

use super::Policy;
use crate::lms::download::{Class, File, Person};
use crate::lms::sheet::{Owner, Sheet, SheetKind, StudentRow, matching, team_key};
use crate::results::{Flag, Layout, Reason, Team};
use crate::util::text::one_line;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Where just one member handed in, as in Canvas, that work becomes the others' too. Gives a flag
/// for each row that has no work, and may be in a team that has.
pub fn share(
    class: &mut Class,
    sheet: &Sheet,
    policy: Policy,
    listings: &[StudentRow],
    owners: &mut [Option<Owner>],
) -> HashMap<usize, Flag> {
    let mut undecided = HashMap::new();
    let mut teams = BTreeMap::<String, Vec<usize>>::new();
    // Moodle's own downloads name the team, or else each member.
    if sheet.kind != SheetKind::Moodle && (policy.are_groups_teams || sheet.has_teams()) {
        for (row, name) in (0..listings.len()).filter_map(|row| Some((row, listings[row].team?))) {
            teams.entry(team_key(name)).or_default().push(row);
        }
    }
    let mut groups = name_canvas_groups(class, listings, owners).into_iter();
    let is_stated = |row: &usize| teams.values().any(|rows| rows.contains(row));
    if let Some((_, group)) = groups.find(|(row, _)| !is_stated(row)) {
        let flag = Reason::UnknownTeam.flag(format!(
            "the download has work under groups' names, such as `{group}`, and this student may be in one"
        ));
        let rows = (0..listings.len()).filter(|&row| owners[row].is_none());
        undecided.extend(rows.map(|row| (row, flag.clone())));
    }
    for rows in teams.into_values() {
        let name = one_line(listings[rows[0]].team.unwrap_or_default());
        let submitters = rows.iter().filter_map(|&row| owners[row]).map(|owner| owner.submitter);
        let submitters: BTreeSet<usize> =
            submitters.filter(|&at| class.people[at].files().next().is_some()).collect();
        // They may have split the exercises between them.
        let works = submitters
            .iter()
            .map(|&at| BTreeSet::from_iter(class.people[at].files().map(File::hash)));
        let do_differ = policy.is_lab && BTreeSet::from_iter(works).len() > 1;
        for &at in submitters.iter().filter(|_| do_differ) {
            let flag =
                format!("others in the team `{name}` handed in work too, which was not shared");
            class.people[at].flags.push(Reason::UnplacedProgram.flag(flag));
        }
        for row in rows {
            undecided.remove(&row);
            match (owners[row], &Vec::from_iter(&submitters)[..]) {
                (Some(_), _) | (None, []) => {}
                (None, &[&submitter]) => {
                    owners[row] = Some(Owner { submitter, is_team: true });
                    let team = Team { name: name.clone(), lms_id: None };
                    class.people[submitter].student.team = Some(team);
                }
                (None, _) => {
                    let flag = format!(
                        "several others in the team `{name}` handed in work, so none of it was shared"
                    );
                    undecided.insert(row, Reason::UnknownTeam.flag(flag));
                }
            }
        }
    }
    undecided
}

/// Canvas names a group's files after the group, beside one member's id. Each such member gets that
/// team, and is given by their row, with its name.
fn name_canvas_groups(
    class: &mut Class,
    listings: &[StudentRow],
    owners: &[Option<Owner>],
) -> Vec<(usize, String)> {
    let mut uploads = Vec::new();
    for (row, owner) in owners.iter().enumerate().filter(|_| class.layout == Layout::Canvas) {
        let Some(Owner { submitter, is_team: false }) = *owner else { continue };
        let names =
            class.people[submitter].student.name.clone().zip(listings[row].student.name.as_ref());
        uploads.extend(names.map(|(name, listed)| (row, submitter, name, listed)));
    }
    uploads.retain(|(_, _, name, _)| name.len() > 1);
    let count = uploads.len();
    uploads.retain(|(.., name, listed)| !matching::is_run_together(name, listed));
    // A name that is only like the roster's may be a nickname, unless no name is the roster's.
    let has_unlike = uploads.iter().any(|(.., name, listed)| matching::are_unlike(name, listed));
    if !has_unlike && uploads.len() < count {
        return Vec::new();
    }
    let mut groups = Vec::new();
    for (row, submitter, name, _) in uploads {
        class.people[submitter].student.team = Some(Team { name: name.clone(), lms_id: None });
        groups.push((row, name));
    }
    groups
}

/// The student of this row, with the work that `submitter` handed in for the team.
pub fn member(listing: &StudentRow, submitter: &Person, layout: Layout) -> Person {
    let team = submitter.student.team.clone().unwrap_or_else(|| Team {
        name: one_line(listing.team.unwrap_or(&submitter.student.id)),
        lms_id: submitter.student.lms_id.clone().filter(|_| layout == Layout::Moodle),
    });
    let mut person = Person { student: listing.student.clone(), ..submitter.clone() };
    person.student.team = Some(team);
    person
}
