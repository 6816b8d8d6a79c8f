//! Times as people and learning management systems write them.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Time {
    /// A reading of the clock in the course's time zone.
    Local(DateTime),
    Exact(Timestamp),
}

/// None of these can be read in two ways, as `01/02/2026` can.
const SPELLINGS: [&str; 10] = [
    "%Y-%m-%d-%H-%M-%S",
    "%Y/%m/%d %H:%M:%S",
    "%Y/%m/%d %H:%M",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %I:%M %p",
    "%A, %d %B %Y, %I:%M %p",
    "%A, %d %B %Y, %H:%M",
    "%d %B %Y, %I:%M %p",
    "%d %b %Y %H:%M",
    "%b %d, %Y %I:%M %p",
];

impl Time {
    pub fn parse(text: &str) -> Result<Time, String> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let joined =
            text.replace(" UTC", "Z").replace(" Z", "Z").replace(" +", "+").replace(" -", "-");
        let spelt = || SPELLINGS.iter().find_map(|form| DateTime::strptime(form, &text).ok());
        // A bare date would be taken as midnight at its start, which is seldom what is meant.
        let standard = || text.parse().ok().filter(|_| text.contains(':'));
        let time = joined.parse().ok().map(Time::Exact);
        time.or_else(|| standard().or_else(spelt).map(Time::Local)).ok_or_else(|| {
            format!("`{text}` is not a clear date and time; write it as 2026-03-01 23:59")
        })
    }

    /// `None` only at the very ends of the calendar.
    pub fn in_zone(self, zone: &TimeZone) -> Option<ZonedDateTime> {
        match self {
            Time::Local(clock) => clock.to_zoned_datetime(zone.clone()).ok(),
            Time::Exact(instant) => Some(instant.to_zoned_datetime(zone.clone())),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Time::Local(clock) => write!(f, "{}", clock.strftime("%Y-%m-%d %H:%M:%S")),
            Time::Exact(instant) => write!(f, "{}", instant.strftime("%Y-%m-%d %H:%M:%S UTC")),
        }
    }
}

/// From a TOML date and time, quoted or not.
impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Time, D::Error> {
        let text = match toml::Value::deserialize(from)? {
            toml::Value::String(text) => text,
            other => other.to_string(),
        };
        Time::parse(&text).map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_clear_spelling_gives_the_same_time() {
        for text in [
            "2026-03-02 15:04",
            "2026-03-02T15:04:00",
            "2026-03-02-15-04-00",
            "2026/03/02 15:04",
            "Monday, 2 March 2026, 3:04 PM",
            "Mar 2, 2026 3:04\u{202f}PM",
        ] {
            assert_eq!(Time::parse(text).unwrap().to_string(), "2026-03-02 15:04:00", "{text}");
        }
        for text in ["2026-03-02 15:04:00.000000000 Z", "2026-03-02 07:04:00 -08:00"] {
            assert_eq!(Time::parse(text).unwrap().to_string(), "2026-03-02 15:04:00 UTC");
        }
    }

    #[test]
    fn a_time_that_needs_a_guess_is_refused() {
        for text in ["01/02/2026 10:00", "2026-03-02", "soon", ""] {
            assert!(Time::parse(text).is_err(), "{text}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::util::seeded())]

        #[test]
        fn any_text_is_a_time_or_an_error_that_shows_the_form(text in "(-?[0-9]{1,5}|[ :/,TZ+é-]|PM|Mar|9999-12-31 23:59){0,9}") {
            match Time::parse(&text) {
                Ok(time) => drop((time.to_string(), time.in_zone(&TimeZone::UTC))),
                Err(cause) => assert!(cause.contains("2026-03-01 23:59")),
            }
        }
    }
}
