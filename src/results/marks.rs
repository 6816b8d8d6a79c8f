//! Marks as they are shown, and the exact arithmetic that leads to them.

use num_rational::BigRational;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};

/// A number of marks or a share before it is rounded.
pub type Exact = BigRational;

/// The decimal number that a person typed, which a float only comes near to.
pub fn exact(typed: f64) -> Exact {
    let text = typed.to_string();
    let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
    let zeros = "0".repeat(decimals.len());
    // Only a number that is not finite fails to parse, and no setting's range allows one.
    format!("{whole}{decimals}/1{zeros}").parse().unwrap_or_default()
}

/// A whole number, such as a count of cases.
pub fn count(number: usize) -> Exact {
    Exact::from_integer(number.into())
}

/// A whole number of hundredths of a mark. It is stored as a plain decimal number.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Marks(i64);

impl Marks {
    pub const ZERO: Marks = Marks(0);

    fn is_zero(&self) -> bool {
        *self == Marks::ZERO
    }

    /// Halves go up.
    pub fn rounded(value: &Exact) -> Marks {
        Marks::floor(&(value + Exact::new(1.into(), 200.into())))
    }

    /// Rounded, but never up to the maximum: full marks mean that nothing was lost.
    pub fn earned(value: &Exact, maximum: Marks) -> Marks {
        if *value >= maximum.exact() {
            return maximum;
        }
        Marks::rounded(value).min(maximum - Marks(1)).max(Marks::ZERO)
    }

    fn floor(value: &Exact) -> Marks {
        let hundredths = (value * count(100)).floor().to_integer();
        // Far beyond any setting, and small enough that sums cannot overflow.
        let most = 1 << 48;
        Marks(i64::try_from(hundredths).unwrap_or(most).clamp(-most, most))
    }

    pub fn exact(self) -> Exact {
        Exact::new(self.0.into(), 100.into())
    }

    /// Rounds each part up or down so that together they make `total`, which is their rounded sum.
    /// The largest remainders go up first, except where `stays_down` objects to the new value.
    pub fn apportion(
        total: Marks,
        parts: &[Exact],
        stays_down: impl Fn(usize, Marks) -> bool,
    ) -> Vec<Marks> {
        let mut shown: Vec<Marks> = parts.iter().map(Marks::floor).collect();
        let mut inexact: Vec<usize> =
            (0..parts.len()).filter(|&index| shown[index].exact() != parts[index]).collect();
        inexact.sort_by_cached_key(|&index| {
            (stays_down(index, shown[index] + Marks(1)), shown[index].exact() - &parts[index])
        });
        let left_over = total - shown.iter().copied().sum();
        for (&index, _) in inexact.iter().zip(0..left_over.0) {
            shown[index].0 += 1;
        }
        shown
    }
}

impl From<f64> for Marks {
    fn from(typed: f64) -> Marks {
        Marks::rounded(&exact(typed))
    }
}

impl From<Marks> for f64 {
    fn from(marks: Marks) -> f64 {
        marks.0 as f64 / 100.0
    }
}

impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f64::from(*self).fmt(f)
    }
}

impl Add for Marks {
    type Output = Marks;

    fn add(self, other: Marks) -> Marks {
        Marks(self.0 + other.0)
    }
}

impl Sub for Marks {
    type Output = Marks;

    fn sub(self, other: Marks) -> Marks {
        Marks(self.0 - other.0)
    }
}

impl Sum for Marks {
    fn sum<I: Iterator<Item = Marks>>(all: I) -> Marks {
        all.fold(Marks::ZERO, Add::add)
    }
}

/// What a score is made of. A part that costs marks is negative.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Parts {
    /// The sum of the groups' scores.
    pub tests: Marks,
    /// The task's `memory_penalty`.
    pub memory: Marks,
    /// The sum of the criteria's scores.
    #[serde(skip_serializing_if = "Marks::is_zero")]
    pub rubric: Marks,
    pub late: Marks,
    pub adjustments: Marks,
}

impl Parts {
    /// Each part under the name that reports give it.
    pub fn named(&self) -> [(&'static str, Marks); 5] {
        [
            ("Tests", self.tests),
            ("Memory faults", self.memory),
            ("Rubric", self.rubric),
            ("Lateness", self.late),
            ("Adjustments", self.adjustments),
        ]
    }

    pub fn total(&self) -> Marks {
        self.named().into_iter().map(|(_, marks)| marks).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_go_up_but_never_to_full_marks() {
        let earned = |value, maximum: f64| Marks::earned(&exact(value), maximum.into()).to_string();
        assert_eq!(earned(19.999, 20.0), "19.99");
        assert_eq!(earned(20.0, 20.0), "20");
        assert_eq!(earned(1.005, 20.0), "1.01");
        assert_eq!(earned(0.0, 0.0), "0");
    }

    #[test]
    fn thirds_are_shown_so_that_they_add_up() {
        let shown = Marks::apportion(100.0.into(), &[33.333; 3].map(exact), |_, _| false);
        assert_eq!(shown, [33.34, 33.33, 33.33].map(Marks::from));
    }

    #[test]
    fn marks_are_stored_as_plain_numbers() {
        assert_eq!(serde_json::to_string(&Marks::from(-6.5)).unwrap(), "-6.5");
        assert_eq!(serde_json::from_str::<Marks>("7").unwrap(), Marks(700));
    }
}
