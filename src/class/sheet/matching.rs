//! Whose work each row of a sheet stands for. In doubt it is nobody's, and staff are told.

use super::students::team_key;
use super::{Sheet, StudentRow, classroom, heading};
use crate::results::{Identity, Layout, folded, loosely};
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
    submitters: &[Identity],
    layout: Layout,
) -> Vec<Option<Owner>> {
    let directory = Directory::new(sheet, listings, submitters, layout);
    settle(listings.len(), submitters.iter().map(|submitter| directory.find(submitter)))
}

/// For each of the `listings`, by a full name that only one student has.
pub fn by_name(listings: &[StudentRow], submitters: &[Identity]) -> Vec<Option<Owner>> {
    let mut names = RowsByKey::default();
    for (row, listing) in listings.iter().enumerate() {
        if let Some(name) = &listing.identity.name {
            names.add(folded(name), row);
        }
    }
    let matches = submitters
        .iter()
        .map(|submitter| single(Fit::Exact, names.rows(&folded(submitter.name.as_ref()?))));
    settle(listings.len(), matches)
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
        submitters: &[Identity],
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
            for id in &listing.identity.ids {
                directory.ids.add(folded(id), row);
                directory.loose_ids.add(loosely(id), row);
            }
            if let Some(team) = listing.team {
                directory.teams.add(team_key(team), row);
            }
        }
        directory
    }

    fn find(&self, wanted: &Identity) -> Option<Match> {
        let found = if self.layout == Layout::Moodle {
            // The number beside a team's name is the team's, and may well be some student's too.
            self.team(wanted).or_else(|| self.student(wanted))
        } else {
            self.student(wanted).or_else(|| self.repository(wanted)).or_else(|| self.team(wanted))
        };
        if found.is_none() {
            tracing::debug!("{:?} ({:?}) fits no single row", wanted.ids, wanted.name);
        }
        found
    }

    fn student(&self, wanted: &Identity) -> Option<Match> {
        let exact = self.rows_with_id(wanted, &self.ids, folded);
        if !exact.is_empty() {
            return single(Fit::Exact, exact);
        }
        single(Fit::Close, self.rows_with_id(wanted, &self.loose_ids, loosely))
            .or_else(|| single(Fit::Close, self.rows_in_quiz_name(wanted)))
    }

    fn rows_with_id(
        &self,
        wanted: &Identity,
        index: &RowsByKey,
        key: fn(&str) -> String,
    ) -> BTreeSet<usize> {
        let own_id = wanted.lms_id.as_ref().filter(|_| self.sheet.goes_with(self.layout));
        let mut rows: BTreeSet<usize> = match own_id {
            Some(id) => (index.rows(&key(id)).into_iter())
                .filter(|&row| key(&self.listings[row].identity.ids[0]) == key(id))
                .collect(),
            None => wanted.ids.iter().flat_map(|id| index.rows(&key(id))).collect(),
        };
        // A number that an LMS made up may by chance be somebody else's in another list.
        let is_certain = own_id.is_some() && self.layout == Layout::Canvas;
        if self.layout.makes_up_ids() && !is_certain {
            rows.retain(|&row| self.may_be_named_so(&self.listings[row], wanted));
        }
        rows
    }

    /// A download may have the student's name, their team's, or Moodle's `Participant` in its place.
    fn may_be_named_so(&self, listing: &StudentRow, wanted: &Identity) -> bool {
        let (Some(name), Some(listed)) = (&wanted.name, &listing.identity.name) else {
            return true;
        };
        !are_unlike(name, listed)
            || listing.team.is_some_and(|team| {
                heading(name) == heading(team) || name.starts_with(&format!("{team}-"))
            })
            || heading(self.sheet.participant_cell(listing.row)).starts_with(&heading(name))
    }

    /// A Canvas quiz runs name and id together, so the id's first digits may be the name's last.
    fn rows_in_quiz_name(&self, wanted: &Identity) -> BTreeSet<usize> {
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
                let listed = self.listings[row].identity.name.as_deref();
                listed.is_some_and(|listed| heading(listed).contains(&word))
            }));
        }
        rows
    }

    fn repository(&self, wanted: &Identity) -> Option<Match> {
        let rows = self.repositories.rows(&folded(&wanted.ids[0]));
        let fit = if rows.len() == 1 { Fit::Exact } else { Fit::Team };
        (!rows.is_empty()).then_some(Match { fit, rows })
    }

    fn team(&self, wanted: &Identity) -> Option<Match> {
        let name = if self.layout.makes_up_ids() { wanted.name.as_ref()? } else { &wanted.ids[0] };
        let rows = self.teams.rows(&team_key(name));
        (!rows.is_empty()).then_some(Match { fit: Fit::Team, rows })
    }
}

/// Whether both names have words, and no word of either is in the other.
fn are_unlike(name: &str, other: &str) -> bool {
    [(name, other), (other, name)].into_iter().all(|(name, other)| {
        let name = folded(name);
        let other = heading(other);
        let mut words =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1).peekable();
        words.peek().is_some() && words.all(|word| !other.contains(word))
    })
}
