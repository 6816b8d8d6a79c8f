//! Outputs that two right programs could give, one with `float` and one with `double`.

use crate::util::pattern;
use regex_lite::Regex;
use std::sync::LazyLock;

/// Whether they differ, and only by one in the last place of numbers with decimals.
pub fn differ_by_rounding(one: &[u8], other: &[u8]) -> bool {
    static DECIMAL: LazyLock<Regex> = pattern!(r"-?\d+\.\d+");
    let [one, other] = [one, other].map(String::from_utf8_lossy);
    let units = |number: &str| number.replace('.', "").parse::<i128>().ok();
    let places = |number: &str| number.split_once('.').map(|(_, decimals)| decimals.len());
    let mut pairs = DECIMAL.find_iter(&one).zip(DECIMAL.find_iter(&other));
    one != other
        && DECIMAL.split(&one).eq(DECIMAL.split(&other))
        && pairs.all(|(own, other)| {
            let [own, other] = [own.as_str(), other.as_str()];
            places(own) == places(other)
                && units(own).zip(units(other)).is_some_and(|(own, other)| own.abs_diff(other) <= 1)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_decimal_place_may_differ() {
        assert!(differ_by_rounding(b"mean 2.49, -0.00\n", b"mean 2.50, 0.00\n"));
        for other in ["mean 2.49", "mean 2.51", "mean 24.8", "Mean 2.50"] {
            assert!(!differ_by_rounding(b"mean 2.49", other.as_bytes()), "{other}");
        }
        assert!(!differ_by_rounding(b"3", b"4"));
    }
}
