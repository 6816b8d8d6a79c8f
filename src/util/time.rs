//! Times as people and learning management systems write them.

use crate::util::pattern;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use regex_lite::Regex;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::sync::LazyLock;

/// A date with a time of day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Time {
    /// A reading of the clock in the course's time zone.
    Local(DateTime),
    Exact(Timestamp),
}

/// With single spaces for punctuation. None of these can be read in two ways, as `01/02/2026` can.
const DATE_FORMS: [&str; 5] = ["%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"];
const WEEKDAY_FORMS: [&str; 3] = ["", "%A ", "%a "];

impl Time {
    /// Refuses a bare date, which would mean the midnight at its start, and seldom should.
    pub fn parse(text: &str) -> Result<Time, String> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        standard(&text).or_else(|| spelt_out(&text)).ok_or_else(|| {
            let text = crate::util::text::shortened(&text, 80);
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

/// ISO 8601, with or without an offset.
fn standard(text: &str) -> Option<Time> {
    let joined = text.replace(" UTC", "Z").replace(" Z", "Z").replace(" +", "+").replace(" -", "-");
    if let Ok(instant) = joined.parse() {
        return Some(Time::Exact(instant));
    }
    text.parse().ok().filter(|_| text.contains(':')).map(Time::Local)
}

/// A date in any clear form, then a clock of 12 or 24 hours. File names leave out its colon.
fn spelt_out(text: &str) -> Option<Time> {
    static PARTS: LazyLock<Regex> = pattern!(
        r"(?i)^(.*?\d{4}.*?)(?:[ ,-]+|T)(?:at )?(\d{1,2})(?:[:._-]?(\d\d)(?:[:.-](\d\d))?)? ?(?:([ap])\.? ?m\.?)?( UTC| GMT)?$"
    );
    let parts = PARTS.captures(text)?;
    let date = date_in(&parts[1])?;
    let mut hour: i8 = parts[2].parse().ok()?;
    match parts.get(5) {
        Some(_) if !(1..=12).contains(&hour) => return None,
        Some(half) if half.as_str().eq_ignore_ascii_case("p") => hour = hour % 12 + 12,
        Some(_) => hour %= 12,
        None if parts.get(3).is_none() => return None,
        None => {}
    }
    let minute = parts.get(3).map_or(Ok(0), |digits| digits.as_str().parse()).ok()?;
    let second = parts.get(4).map_or(Ok(0), |digits| digits.as_str().parse()).ok()?;
    let clock = date.to_datetime(jiff::civil::Time::new(hour, minute, second, 0).ok()?);
    match parts.get(6) {
        Some(_) => Some(Time::Exact(Time::Local(clock).in_zone(&TimeZone::UTC)?.timestamp())),
        None => Some(Time::Local(clock)),
    }
}

fn date_in(text: &str) -> Option<Date> {
    static ORDINAL: LazyLock<Regex> = pattern!(r"(\d)(?:st|nd|rd|th)\b|\b(sep)t\b");
    let text = text.to_lowercase();
    let text = ORDINAL.replace_all(&text, "$1$2");
    let words: Vec<&str> =
        text.split([' ', ',', '.', '/', '-']).filter(|w| !w.is_empty()).collect();
    let text = words.join(" ");
    let forms = WEEKDAY_FORMS.iter().flat_map(|day| DATE_FORMS.map(|date| format!("{day}{date}")));
    // A short number is no year, though `%Y` takes it for one.
    forms.filter_map(|form| Date::strptime(form, &text).ok()).find(|date| date.year() > 1900)
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Time::Local(clock) => write!(f, "{}", clock.strftime("%Y-%m-%d %H:%M:%S")),
            Time::Exact(instant) => write!(f, "{}", instant.strftime("%Y-%m-%d %H:%M:%S UTC")),
        }
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Time::Local(clock) => to.collect_str(clock),
            Time::Exact(instant) => to.collect_str(instant),
        }
    }
}

/// A time zone by its IANA name, for `#[serde(with)]`.
pub mod zone {
    use super::*;

    pub fn serialize<S: Serializer>(zone: &TimeZone, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(zone.iana_name().unwrap_or("UTC"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<TimeZone, D::Error> {
        let name = String::deserialize(from)?;
        let cause = format!("`{name}` is not a time zone; write one such as \"Asia/Singapore\"");
        TimeZone::get(&name).map_err(|_| D::Error::custom(cause))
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
            "Monday, March 2, 2026, 3:04 PM",
            "2 March, 2026 304 PM",
            "Mar. 2, 2026 1504",
            "mon 2nd MAR 2026 at 3.04 p.m.",
            "02-Mar-2026 15:04:00",
            "2026/3/2 3:04:00 PM",
            "2026.03.02 15:04",
        ] {
            assert_eq!(Time::parse(text).unwrap().to_string(), "2026-03-02 15:04:00", "{text}");
        }
        for text in ["2026-03-02 15:04:00.000000000 Z", "2026-03-02 07:04:00 -08:00"] {
            assert_eq!(Time::parse(text).unwrap().to_string(), "2026-03-02 15:04:00 UTC");
        }
    }

    #[test]
    fn a_time_that_needs_a_guess_is_refused() {
        for text in [
            "01/02/2026 10:00",
            "01/02/03 10:00",
            "2026-03-02",
            "2 March 2026",
            "March 2, 2026",
            "Friday, 2 March 2026, 3:04 PM",
            "2 March 2026 15:04 AM",
            "2 March 2026 15:04 EST",
            "soon",
            "",
        ] {
            assert!(Time::parse(text).is_err(), "{text}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::util::seeded(2000))]

        #[test]
        fn any_text_is_a_time_or_an_error_that_shows_the_form(text in "(-?[0-9]{1,5}|[ :/,TZ+é-]|PM|Mar|9999-12-31 23:59){0,9}") {
            match Time::parse(&text) {
                Ok(time) => {
                    drop((time.to_string(), time.in_zone(&TimeZone::UTC)));
                    let stored = serde_json::to_string(&time).unwrap();
                    assert_eq!(serde_json::from_str::<Time>(&stored).unwrap(), time);
                }
                Err(cause) => assert!(cause.contains("2026-03-01 23:59")),
            }
        }
    }
}
