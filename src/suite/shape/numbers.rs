//! A range of numbers, and how they are written.

use std::collections::BTreeSet;

/// Numbers are kept in millionths.
pub const ONE: i128 = 1_000_000;
const MOST_PLACES: usize = 6;
const MOST_DIGITS: usize = 19;
/// With fewer values, a step between them all may well be chance.
const FEWEST_FOR_A_STEP: usize = 7;

#[derive(Clone, Copy)]
pub struct Numbers {
    pub least: i128,
    pub most: i128,
    pub step: i128,
    /// Decimals that are always written.
    places: usize,
    /// Digits that are always written.
    width: usize,
}

/// Of digits with any sign and decimals.
pub fn parse(word: &str) -> Option<i128> {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let is_digits = |part: &str, most| {
        (1..=most).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    (is_digits(whole, MOST_DIGITS) && is_digits(decimals, MOST_PLACES)).then_some(())?;
    let fraction =
        decimals.parse::<i128>().ok()? * 10i128.pow((MOST_PLACES - decimals.len()) as u32);
    let size = whole.parse::<i128>().ok()? * ONE + fraction;
    Some(if word.starts_with('-') { -size } else { size })
}

fn places_of(word: &str) -> usize {
    word.split_once('.').map_or(0, |(_, decimals)| decimals.len())
}

fn has_leading_zero(word: &str) -> bool {
    word.starts_with('0') && word.as_bytes().get(1).is_some_and(u8::is_ascii_digit)
}

impl Numbers {
    /// As wide as a program's `int` can usually bear, for inputs that a validator judges.
    pub fn widened(self) -> Numbers {
        let far = 1_000_000_000 * ONE;
        let step = self.step.min(ONE);
        Numbers { least: self.least.min(-far), most: self.most.max(far), step, ..self }
    }

    pub fn between(least: usize, most: usize) -> Numbers {
        let [least, most] = [least, most].map(|end| end as i128 * ONE);
        Numbers { least, most, step: ONE, places: 0, width: 0 }
    }

    /// `None` unless they are all numbers, with leading zeros only to fill one width.
    pub fn fit(words: &[&str]) -> Option<Numbers> {
        let values = words.iter().map(|word| parse(word)).collect::<Option<BTreeSet<_>>>()?;
        let (&least, &most) = values.first().zip(values.last())?;
        let mut width = 0;
        if words.iter().any(|word| has_leading_zero(word)) {
            width = words[0].len();
            words
                .iter()
                .all(|word| word.len() == width && !word.contains(['.', '-']))
                .then_some(())?;
        }
        let places = words.iter().map(|word| places_of(word));
        let mut step = 10i128.pow((MOST_PLACES - places.clone().max()?) as u32);
        if values.len() >= FEWEST_FOR_A_STEP
            && values.iter().all(|own| (own - least) % (2 * step) == 0)
        {
            step *= 2;
        }
        Some(Numbers { least, most, step, places: places.min()?, width })
    }

    pub fn admits(&self, word: &str) -> bool {
        parse(word).is_some_and(|value| {
            (self.least..=self.most).contains(&value)
                && (value - self.least) % self.step == 0
                && if self.width > 0 { word.len() == self.width } else { !has_leading_zero(word) }
        })
    }

    /// The nearest in the range.
    pub fn nearest(&self, value: i128) -> i128 {
        self.least + (value.clamp(self.least, self.most) - self.least) / self.step * self.step
    }

    pub fn write(&self, value: i128) -> String {
        let sign = if value < 0 { "-" } else { "" };
        let decimals = format!("{:06}", value.abs() % ONE);
        let decimals = &decimals[..decimals.trim_end_matches('0').len().max(self.places)];
        let point = if decimals.is_empty() { "" } else { "." };
        format!("{sign}{:0width$}{point}{decimals}", value.abs() / ONE, width = self.width)
    }

    /// A small value in a wide range costs little, since people mostly write those.
    pub fn bits(&self, word: &str) -> f64 {
        let steps = |distance: i128| ((distance / self.step + 1) as f64).log2();
        let from_least = steps(parse(word).unwrap_or(self.most).abs()) + 4.0;
        steps(self.most - self.least).min(from_least)
    }

    pub fn share_range(&mut self, other: &mut Numbers) {
        if self.step == other.step && (self.least - other.least) % self.step == 0 {
            let (least, most) = (self.least.min(other.least), self.most.max(other.most));
            (self.least, self.most, other.least, other.most) = (least, most, least, most);
        }
    }
}
