//! One student's deadline: how late an attempt is, what that costs, and which attempts may count.

use super::adjustments::Adjustment;
use crate::results::marks::{Exact, count, exact};
use crate::results::{Attempt, Deadline, Marks};
use crate::util::text::counted;
use crate::util::time::Time;
use jiff::SignedDuration;
use jiff::tz::TimeZone;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lateness {
    /// Or with nothing to show that it is not.
    OnTime,
    /// A part of a day counts as a day.
    Days(u64),
    /// Canvas marks it late, and nothing says by how much.
    Unknown,
}

/// An attempt that may be the one that counts.
#[derive(Clone, Copy)]
pub struct Contender {
    /// Among the student's attempts.
    pub index: usize,
    pub lateness: Lateness,
}

/// The class's deadline, if there is one, with what one student has been granted.
#[derive(Clone, Default)]
pub struct Clock<'a> {
    deadline: Option<&'a Deadline>,
    /// From the LMS and from the adjustments.
    extensions: Vec<Time>,
    stated_days: Option<u32>,
    /// Whether those were stated for an earlier upload.
    pub is_outdated: bool,
    /// Those that are spent on this assignment.
    pub slip_days: u32,
}

impl<'a> Clock<'a> {
    /// Of several adjustments, the last corrects the others.
    pub fn new(
        deadline: Option<&'a Deadline>,
        from_lms: Option<Time>,
        adjustments: impl DoubleEndedIterator<Item = &'a Adjustment> + Clone,
    ) -> Self {
        let granted = adjustments.clone().rev().find_map(|adjustment| adjustment.extension);
        let stated = adjustments.rev().find(|adjustment| adjustment.days_late.is_some());
        Clock {
            deadline,
            extensions: from_lms.into_iter().chain(granted).collect(),
            stated_days: stated.and_then(|made| made.days_late),
            is_outdated: stated
                .is_some_and(|made| made.is_for_other_files && made.days_late > Some(0)),
            slip_days: 0,
        }
    }

    pub fn is_extended(&self) -> bool {
        self.extensions.iter().any(|&time| self.is_extension(time))
    }

    /// Whether there is a deadline, and staff have said nothing that stands in for a time.
    pub fn needs_time(&self) -> bool {
        self.deadline.is_some() && self.stated_days.is_none() && !self.is_extended()
    }

    /// The latest of the class's deadline and the extensions.
    fn due(&self) -> Option<Time> {
        let deadline = self.deadline?;
        let all = self.extensions.iter().copied().chain([deadline.due]);
        all.max_by_key(|time| time.in_zone(&deadline.time_zone).map(|time| time.timestamp()))
    }

    /// Whether the student has longer than this.
    pub fn is_due_after(&self, time: Time) -> bool {
        let (Some(deadline), Some(due)) = (self.deadline, self.due()) else { return false };
        due.in_zone(&deadline.time_zone) > time.in_zone(&deadline.time_zone)
    }

    pub fn lateness(&self, attempt: &Attempt) -> Lateness {
        match self.days_late(attempt).map(|days| days.saturating_sub(self.slip_days.into())) {
            Some(0) => Lateness::OnTime,
            Some(days) => Lateness::Days(days),
            None if attempt.is_marked_late && !self.is_extended() => Lateness::Unknown,
            None => Lateness::OnTime,
        }
    }

    /// Before any slip days. The fewest by any of the student's deadlines, so that an extension
    /// never costs marks.
    pub fn days_late(&self, attempt: &Attempt) -> Option<u64> {
        if let Some(days) = self.stated_days {
            return Some(days.into());
        }
        let deadline = self.deadline?;
        let all = self.extensions.iter().copied().chain([deadline.due]);
        all.filter_map(|due| days_after(due, attempt.time?, &deadline.time_zone)).min()
    }

    /// Of the attempts at these `indices`, the latest that meets the class's deadline, and every
    /// later one that is accepted. The best of them counts, so neither an extension nor a first try
    /// can cost marks. Work that `is_picked` by staff is not refused, unless they say how late it is.
    pub fn contenders(
        &self,
        all: &[Attempt],
        indices: &[usize],
        is_picked: bool,
    ) -> Vec<Contender> {
        let class = Clock { deadline: self.deadline, ..Clock::default() };
        let on_time = indices.iter().rposition(|&at| class.lateness(&all[at]) == Lateness::OnTime);
        let later = &indices[on_time.map_or(0, |at| at + 1)..];
        let contender = |&index: &usize| Contender { index, lateness: self.lateness(&all[index]) };
        let mut contenders = Vec::new();
        if let Some(at) = on_time.filter(|_| !later.is_empty()) {
            contenders.push(Contender { index: indices[at], lateness: Lateness::OnTime });
        }
        contenders.extend(later.iter().map(contender).filter(|each| {
            each.lateness != Lateness::Unknown && self.kept(each.lateness).is_some()
        }));
        if let Some(mut last) = indices.last().map(contender).filter(|_| contenders.is_empty()) {
            if is_picked && self.stated_days.is_none() && self.kept(last.lateness).is_none() {
                last.lateness = Lateness::OnTime;
            }
            contenders.push(last);
        }
        contenders
    }

    /// The share of the score that is kept, or `None` if the work is refused.
    pub fn kept(&self, lateness: Lateness) -> Option<Exact> {
        let Lateness::Days(days) = lateness else { return Some(count(1)) };
        let lost = exact(self.deadline?.penalty_per_day?) * count(days as usize);
        Some((count(1) - lost).max(count(0)))
    }

    /// In the deadline's zone, if there is one.
    pub fn show(&self, time: Time) -> String {
        let zoned = self.deadline.and_then(|deadline| time.in_zone(&deadline.time_zone));
        zoned.map_or(time.to_string(), |zoned| zoned.strftime("%Y-%m-%d %H:%M:%S %Q").to_string())
    }

    /// Tells the student what lateness costs, if there is any.
    pub fn note(&self, lateness: Lateness) -> Option<String> {
        let Lateness::Days(days) = lateness else { return None };
        let cost = match self.kept(lateness) {
            Some(kept) => {
                let percent = Marks::rounded(&((count(1) - kept) * count(100)));
                format!("That costs {percent}% of the score.")
            }
            None => "Late work is not accepted.".into(),
        };
        Some(format!(
            "Handed in {} late{}, counting part of a day as one; it was due {}. {cost}",
            counted(days as usize, "day"),
            if self.slip_days > 0 { " beyond your slip days" } else { "" },
            self.show(self.due()?)
        ))
    }

    /// Whether this is later than the class's deadline.
    pub fn is_extension(&self, time: Time) -> bool {
        self.deadline.is_some_and(|Deadline { due, time_zone, .. }| {
            time.in_zone(time_zone) > due.in_zone(time_zone)
        })
    }
}

/// In calendar days, which are not all 24 hours long where clocks change.
fn days_after(due: Time, handed_in: Time, zone: &TimeZone) -> Option<u64> {
    let due = due.in_zone(zone)?;
    let handed_in = handed_in.in_zone(zone)?;
    // A deadline of 23:59 lasts to the end of that minute.
    let grace = if due.datetime().second() == 0 { 59 } else { 0 };
    let second = handed_in.timestamp().as_second() - grace;
    if second <= due.timestamp().as_second() {
        return Some(0);
    }
    let dates_apart = handed_in.date().duration_since(due.date()).as_hours() / 24;
    let mut days = (dates_apart - 1).max(1);
    loop {
        let clock = due.datetime().checked_add(SignedDuration::from_hours(24 * days));
        let end = clock.ok().and_then(|clock| Time::Local(clock).in_zone(zone));
        // Nothing comes after the end of the calendar.
        if end.is_none_or(|end| second <= end.timestamp().as_second()) {
            return Some(days.unsigned_abs());
        }
        days += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_those_of_the_calendar_where_clocks_change() {
        let zone = TimeZone::get("America/New_York").unwrap();
        for (due, handed_in, days) in [
            ("2026-10-31 20:00", "2026-10-31 20:00:59", 0),
            ("2026-10-31 20:00", "2026-10-31 20:01", 1),
            ("2026-10-31 20:00", "2026-11-01 19:30", 1),
            ("2026-10-31 20:00", "2026-11-01 20:00:59", 1),
            ("2026-10-31 20:00", "2026-11-02 01:01 UTC", 2),
            ("2026-03-07 20:00", "2026-03-08 20:30", 2),
            ("2026-03-07 23:59", "2026-03-09 00:00", 2),
            ("2026-03-01 23:59", "2026-03-31 23:59", 30),
        ] {
            let [due, time] = [due, handed_in].map(|text| Time::parse(text).unwrap());
            assert_eq!(days_after(due, time, &zone), Some(days), "{handed_in}");
        }
    }
}
