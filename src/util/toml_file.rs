//! Reading the TOML files that people edit, with every fault at its line.

use crate::util::files;
use crate::util::problem::{at_line, bad_input, refuse, suggestion};
use serde::de::{DeserializeOwned, Error, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use toml::de::{DeTable, DeValue};

/// The version of the TOML files that this release writes.
pub const FORMAT: i64 = 1;

/// Room for ten adjustments for each of 3,000 students.
pub const MOST_BYTES: u64 = 4 << 20;

/// The file's text, with its keys in lower case.
pub fn read(path: &Path) -> anyhow::Result<String> {
    if path.metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
        refuse!(
            "{}: it is over the limit of {} MB; check that it is the right file",
            path.display(),
            MOST_BYTES >> 20
        );
    }
    Ok(with_plain_keys(files::read_text(path)?))
}

/// Puts every key in lower case, and moves nothing.
pub fn with_plain_keys(mut text: String) -> String {
    // The parser gives the place of only the first `[[Header]]` of each spelling.
    let mut start = 0;
    for line in text.clone().split_inclusive('\n') {
        let name = line.trim().trim_start_matches('[').trim_end_matches(']');
        if line.trim_start().starts_with("[[")
            && name.trim().bytes().all(|byte| byte.is_ascii_alphabetic())
        {
            text[start..start + line.len()].make_ascii_lowercase();
        }
        start += line.len();
    }
    let mut spans = Vec::new();
    // Any faults are left for `parse` to report.
    collect_keys(&DeValue::Table(DeTable::parse_recoverable(&text).0.into_inner()), &mut spans);
    for span in spans {
        text.get_mut(span).into_iter().for_each(str::make_ascii_lowercase);
    }
    text
}

fn collect_keys(value: &DeValue, spans: &mut Vec<Range<usize>>) {
    match value {
        DeValue::Table(table) => {
            for (key, inner) in table {
                spans.push(key.span());
                collect_keys(inner.get_ref(), spans);
            }
        }
        DeValue::Array(items) => items.iter().for_each(|item| collect_keys(item.get_ref(), spans)),
        _ => {}
    }
}

/// Reads one of an enum's words in any letter case, for `deserialize_with`.
pub fn keyword<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<T, D::Error> {
    T::deserialize(String::deserialize(from)?.to_ascii_lowercase().into_deserializer())
}

/// The same for a list.
pub fn keywords<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let words = Vec::<String>::deserialize(from)?;
    words.into_iter().map(|word| keyword(word.into_deserializer())).collect()
}

/// Refuses a file with any fault.
pub fn parse_whole<T: DeserializeOwned>(path: &Path, text: &str) -> anyhow::Result<T> {
    parse(path, text).map_err(|faults| bad_input!("{}", faults.join("\n")))
}

/// The value, or as many faults as can be found: a faulty line is blanked and the rest read again.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Vec<String>> {
    let stated = text.parse::<toml::Table>().ok().and_then(|t| t.get("format")?.as_integer());
    if let Some(format) = stated.filter(|&format| format != FORMAT) {
        let cause = format!("this c4grade reads format {FORMAT}, not {format}; upgrade c4grade");
        return Err(vec![at_line(path, line_of(text, "format"), cause)]);
    }
    let mut lines: Vec<&str> = text.split('\n').collect();
    let mut faults = Vec::new();
    loop {
        let text = lines.join("\n");
        let error = match toml::from_str(&text) {
            Ok(value) if faults.is_empty() => return Ok(value),
            Ok(_) => return Err(faults),
            Err(error) => error,
        };
        let index = line_at(&text, error.span().map_or(0, |span| span.start)) - 1;
        let is_missing = error.message().starts_with("missing field");
        // A key can be missing because its faulty line was blanked, which is no second fault.
        if !is_missing || faults.is_empty() {
            faults.push(at_line(path, index + 1, in_plain_words(error.message(), lines[index])));
        }
        let line = std::mem::take(&mut lines[index]);
        if is_missing || !line.contains('=') || faults.len() == 20 {
            return Err(faults);
        }
    }
}

fn in_plain_words(message: &str, line: &str) -> String {
    let message = message.trim().replace('\n', "; ").replace(" field ", " setting ");
    let mut quoted = message.split('`').skip(1).step_by(2);
    let advice = if message.starts_with("unknown") {
        suggestion(quoted.next().unwrap_or_default(), quoted)
    } else if message.starts_with("missing setting") {
        "; add it".into()
    } else if line.contains(['“', '”', '‘', '’']) {
        "; write straight quotes, as in \"text\"".into()
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "; this line has a no-break space, so type its spaces again".into()
    } else if line
        .as_bytes()
        .windows(3)
        .any(|w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit())
    {
        "; write a decimal point, as in 0.5".into()
    } else if message.starts_with("invalid type: string \"\"") {
        "; give it a value, or remove the line".into()
    } else if message.starts_with("invalid type: string") && !message.contains("sequence") {
        "; write it without quotes".into()
    } else {
        String::new()
    };
    let mut message = message.replace("unknown variant", "unknown value");
    for (rust_type, words) in
        [("f64", "a"), ("u8", "a whole"), ("u32", "a whole"), ("i64", "a whole")]
    {
        message =
            message.replace(&format!("expected {rust_type}"), &format!("expected {words} number"));
    }
    message + &advice
}

/// The line of this byte, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// The first line that is not a comment and holds this text, or else line 1.
pub fn line_of(text: &str, wanted: &str) -> usize {
    text.lines()
        .position(|line: &str| !line.trim_start().starts_with('#') && line.contains(wanted))
        .map_or(1, |index| index + 1)
}

/// Reads a number for `deserialize_with`, so that one out of range is refused at its line.
pub fn number_in<'de, D: Deserializer<'de>>(
    from: D,
    range: RangeInclusive<f64>,
) -> Result<f64, D::Error> {
    let number = f64::deserialize(from)?;
    let least = range.start();
    let most = range.end();
    range.contains(&number).then_some(number).ok_or_else(|| {
        D::Error::custom(format!("{number} is out of range; write {least} to {most}"))
    })
}
