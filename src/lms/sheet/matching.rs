//! Whose work each row of a sheet stands for. In doubt it is nobody's, and staff are told.

use super::students::team_key;
use super::{Sheet, StudentRow, classroom, heading};
use crate::results::{Layout, Student, folded, loosely};
use std::collections::{BTreeSet, HashMap};

/// The submission that a row takes.
#[derive(Clone, Copy)]
pub struct Owner {
    /// An index into the submitters.
    pub submitter: usize,
    /// Whether it is the row's team's, and not the student's own.
    pub is_team: bool,
}

/// How a submitter fits a row, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Close,
    Team,
}

struct Match {
    fit: Fit,
    rows: BTreeSet<usize>,
}

/// The rows that have each key.
#[derive(Default)]
pub(super) struct RowsByKey(pub HashMap<String, BTreeSet<usize>>);

impl RowsByKey {
    pub fn add(&mut self, key: String, row: usize) {
        self.0.entry(key).or_default().insert(row);
    }

    fn rows(&self, key: &str) -> BTreeSet<usize> {
        self.0.get(key).cloned().unwrap_or_default()
    }
}

/// A sheet's students, by everything that a submission may be called.
struct Directory<'a> {
    sheet: &'a Sheet,
    listings: &'a [StudentRow<'a>],
    layout: Layout,
    ids: RowsByKey,
    loose_ids: RowsByKey,
    teams: RowsByKey,
    /// GitHub Classroom's `<assignment>-<login>`.
    repositories: RowsByKey,
}

/// For each of the `listings`, by ids and by the names of teams.
pub fn by_id(
    sheet: &Sheet,
    listings: &[StudentRow],
    submitters: &[&Student],
    layout: Layout,
) -> Vec<Option<Owner>> {
    let directory = Directory::new(sheet, listings, submitters, layout);
    settle(listings.len(), submitters.iter().map(|submitter| directory.find(submitter)))
}

/// The same, but Brightspace's download has no id that its sheet has, so names must do for the rest.
pub fn by_id_or_name(
    sheet: &Sheet,
    listings: &[StudentRow],
    submitters: &[&Student],
    layout: Layout,
) -> Vec<Option<Owner>> {
    let owners = by_id(sheet, listings, submitters, layout);
    if layout != Layout::Brightspace {
        return owners;
    }
    let placed = BTreeSet::from_iter(owners.iter().flatten().map(|own| own.submitter));
    let both = owners.into_iter().zip(by_name(listings, submitters));
    both.map(|(own, named)| own.or(named.filter(|own| !placed.contains(&own.submitter)))).collect()
}

/// For each of the `listings`, by a full name that only one student has.
pub fn by_name(listings: &[StudentRow], submitters: &[&Student]) -> Vec<Option<Owner>> {
    let mut names = RowsByKey::default();
    for (row, listing) in listings.iter().enumerate() {
        if let Some(name) = &listing.student.name {
            names.add(folded(name), row);
        }
    }
    let matches = submitters.iter().map(|submitter| {
        let name = submitter.name.as_ref()?;
        let bare = prefix_and_name(name).filter(|(prefix, _)| !is_like_a_name(prefix));
        single(Fit::Exact, names.rows(&folded(name)))
            .or_else(|| single(Fit::Close, names.rows(&folded(bare?.1))))
    });
    settle(listings.len(), matches)
}

/// Brightspace's `<username> <name>` or `<number> - <name>`, if that is what this is.
fn prefix_and_name(name: &str) -> Option<(&str, &str)> {
    let (prefix, rest) = name.split_once(' ')?;
    Some((prefix, rest.trim_start_matches(['-', ' '])))
}

fn is_like_a_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && !word.contains(|c: char| c.is_ascii_digit())
}

fn single(fit: Fit, rows: BTreeSet<usize>) -> Option<Match> {
    (rows.len() == 1).then_some(Match { fit, rows })
}

/// A row goes to the submitter that fits it best, and to nobody if two fit as well.
fn settle(rows: usize, matches: impl Iterator<Item = Option<Match>>) -> Vec<Option<Owner>> {
    let mut claims = vec![Vec::new(); rows];
    for (submitter, found) in matches.enumerate() {
        let Some(Match { fit, rows }) = found else { continue };
        rows.into_iter().for_each(|row| claims[row].push((fit, submitter)));
    }
    let owners = claims.into_iter().map(|mut claims| {
        claims.sort_unstable();
        let &(fit, submitter) = claims.first()?;
        let is_alone = claims.get(1).is_none_or(|&(next, _)| next != fit);
        is_alone.then_some(Owner { submitter, is_team: fit == Fit::Team })
    });
    owners.collect()
}

impl<'a> Directory<'a> {
    fn new(
        sheet: &'a Sheet,
        listings: &'a [StudentRow<'a>],
        submitters: &[&Student],
        layout: Layout,
    ) -> Self {
        let mut directory = Directory {
            sheet,
            listings,
            layout,
            ids: RowsByKey::default(),
            loose_ids: RowsByKey::default(),
            teams: RowsByKey::default(),
            repositories: classroom::repositories(sheet, listings, submitters),
        };
        for (row, listing) in listings.iter().enumerate() {
            for id in listing.student.ids() {
                directory.ids.add(folded(id), row);
                directory.loose_ids.add(loosely(id), row);
            }
            if let Some(team) = listing.team {
                directory.teams.add(team_key(team), row);
            }
        }
        directory
    }

    fn find(&self, wanted: &Student) -> Option<Match> {
        let found = if self.layout == Layout::Moodle {
            // The number beside a team's name is the team's, and may well be some student's too.
            self.team(wanted).or_else(|| self.student(wanted))
        } else {
            self.student(wanted).or_else(|| self.repository(wanted)).or_else(|| self.team(wanted))
        };
        if found.is_none() {
            tracing::debug!("{:?} ({:?}) fits no single row", wanted.id, wanted.name);
        }
        found
    }

    fn student(&self, wanted: &Student) -> Option<Match> {
        let exact = self.rows_with_id(wanted, &self.ids, folded);
        if !exact.is_empty() {
            return single(Fit::Exact, exact);
        }
        single(Fit::Close, self.rows_with_id(wanted, &self.loose_ids, loosely))
            .or_else(|| single(Fit::Close, self.rows_in_quiz_name(wanted)))
            .or_else(|| single(Fit::Close, self.rows_with_prefix(wanted)))
    }

    fn rows_with_id(
        &self,
        wanted: &Student,
        index: &RowsByKey,
        key: fn(&str) -> String,
    ) -> BTreeSet<usize> {
        let own_id = wanted.lms_id.as_ref().filter(|_| self.sheet.goes_with(self.layout));
        let mut rows: BTreeSet<usize> = match own_id {
            Some(id) => (index.rows(&key(id)).into_iter())
                .filter(|&row| key(&self.listings[row].student.id) == key(id))
                .collect(),
            None => wanted.ids().flat_map(|id| index.rows(&key(id))).collect(),
        };
        // A number that an LMS made up may by chance be somebody else's in another list.
        let is_certain = own_id.is_some() && self.layout == Layout::Canvas;
        if self.layout.makes_up_ids() && !is_certain {
            rows.retain(|&row| self.may_be_named_so(&self.listings[row], wanted));
        }
        rows
    }

    /// A download may have the student's name, their team's, or Moodle's `Participant` in its place.
    fn may_be_named_so(&self, listing: &StudentRow, wanted: &Student) -> bool {
        let (Some(name), Some(listed)) = (&wanted.name, &listing.student.name) else {
            return true;
        };
        !are_unlike(name, listed)
            || self.layout == Layout::Canvas && self.sheet.has_teams() && listing.team.is_some()
            || listing.team.is_some_and(|team| {
                heading(name) == heading(team) || name.starts_with(&format!("{team}-"))
            })
            || heading(self.sheet.participant_cell(listing.row)).starts_with(&heading(name))
    }

    /// A Canvas quiz runs name and id together, so the id's first digits may be the name's last.
    fn rows_in_quiz_name(&self, wanted: &Student) -> BTreeSet<usize> {
        let mut rows = BTreeSet::new();
        let (Layout::Canvas, Some(digits), Some(name)) =
            (self.layout, &wanted.lms_id, &wanted.name)
        else {
            return rows;
        };
        let last_word = name.trim_end_matches('_').rsplit('_').next().unwrap_or_default();
        for (at, _) in digits.char_indices().skip(1) {
            let word = heading(&format!("{last_word}{}", &digits[..at]));
            rows.extend(self.ids.rows(&digits[at..]).into_iter().filter(|&row| {
                let listed = self.listings[row].student.name.as_deref();
                listed.is_some_and(|listed| heading(listed).contains(&word))
            }));
        }
        rows
    }

    /// What stands before a name in Brightspace is an id only if all the rest is that row's name.
    fn rows_with_prefix(&self, wanted: &Student) -> BTreeSet<usize> {
        let name = wanted.name.as_deref().filter(|_| self.layout == Layout::Brightspace);
        let Some((prefix, name)) = name.and_then(prefix_and_name) else { return BTreeSet::new() };
        let mut rows = self.loose_ids.rows(&loosely(prefix));
        rows.retain(|&row| match &self.listings[row].student.name {
            Some(listed) => name.split(' ').all(|word| heading(listed).contains(&heading(word))),
            None => !is_like_a_name(prefix),
        });
        rows
    }

    fn repository(&self, wanted: &Student) -> Option<Match> {
        let rows = self.repositories.rows(&folded(wanted.best_id()));
        let fit = if rows.len() == 1 { Fit::Exact } else { Fit::Team };
        (!rows.is_empty()).then_some(Match { fit, rows })
    }

    fn team(&self, wanted: &Student) -> Option<Match> {
        let name =
            if self.layout.makes_up_ids() { wanted.name.as_ref()? } else { wanted.best_id() };
        let rows = self.teams.rows(&team_key(name));
        (!rows.is_empty()).then_some(Match { fit: Fit::Team, rows })
    }
}

/// Whether both names have words, and no word of either is in the other.
pub fn are_unlike(name: &str, other: &str) -> bool {
    [(name, other), (other, name)].into_iter().all(|(name, other)| {
        let name = folded(name);
        let other = heading(other);
        let mut words =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1).peekable();
        words.peek().is_some() && words.all(|word| !other.contains(word))
    })
}

/// Whether a name in Canvas's download is made of the words of the `listed` one, and nothing else.
pub fn is_run_together(name: &str, listed: &str) -> bool {
    let mut words = Vec::from_iter(listed.split([' ', ',']).map(heading));
    words.sort_by_key(|word| std::cmp::Reverse(word.len()));
    words.iter().fold(heading(name), |rest, word| rest.replacen(word, "", 1)).is_empty()
}
