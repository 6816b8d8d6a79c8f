//! The range of each kind of value, checked as it is read so that a fault has its line.

use crate::c::Language;
use crate::util::text;
use crate::util::toml_file::{keyword, keywords, number_in};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

/// Whether this can name a file in one folder, and cannot be taken for a flag.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c: char| c.is_alphanumeric() || "-_. ".contains(c))
        && name.len() <= 200
}

fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
    is_valid: impl Fn(&T) -> bool,
    advice: &str,
) -> Result<T, D::Error> {
    Some(T::deserialize(from)?).filter(is_valid).ok_or_else(|| D::Error::custom(advice))
}

pub(super) fn file_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let advice = "write a name of letters, digits, `-`, `_` and `.`, with no folder";
    checked(from, |name: &String| is_plain_name(name), advice)
}

pub(super) fn some_file_name<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<String>, D::Error> {
    file_name(from).map(Some)
}

pub(super) fn assignment_name<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<String>, D::Error> {
    let is_fit = |name: &String| !name.trim().is_empty() && text::one_line(name) == *name;
    checked(from, is_fit, "write a name such as \"lab5\"").map(|name| Some(name.trim().into()))
}

pub(super) fn source_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let advice = "write the name of a .c, .cpp or .py file with no folder, such as \"connect.c\"";
    checked(from, |name: &String| is_plain_name(name) && Language::is_source(name), advice)
}

pub(super) fn command<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let is_fit = |command: &String| {
        !command.trim().is_empty() && are_arguments(std::slice::from_ref(command))
    };
    checked(from, is_fit, "write a shell command of at most 64 KB, such as \"make\"")
}

pub(super) fn some_command<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    command(from).map(Some)
}

pub(super) fn some_inner_path<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<String>, D::Error> {
    let plain = |path: &String| path.trim_start_matches("./").to_owned();
    let advice = "write a path inside the program's folder, such as \"wish\" or \"bin/wish\"";
    checked(from, |path| plain(path).split('/').all(is_plain_name), advice)
        .map(|path| Some(plain(&path)))
}

pub(super) fn spellings<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<Vec<String>>, D::Error> {
    let advice = "write at least one spelling, each of one line, such as [\"Draw result\"]";
    checked(
        from,
        |all: &Vec<String>| {
            !all.is_empty()
                && all.iter().all(|text: &String| {
                    !text.trim().is_empty() && !text.contains(char::is_control)
                })
        },
        advice,
    )
    .map(Some)
}

pub(super) fn seconds<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    number_in(from, 0.05..=600.0)
}

pub(super) fn size<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    number_in(from, 16.0..=16384.0)
}

pub(super) fn head_count<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    checked(from, |count| (1..=256).contains(count), "write a whole number from 1 to 256")
}

pub(super) fn marks<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    number_in(from, 0.0..=100_000.0)
}

pub(super) fn share<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    number_in(from, 0.0..=1.0)
}

pub(super) fn some_tolerance<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    number_in(from, 0.0..=1e9).map(Some)
}

pub(super) fn arguments<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    checked(
        from,
        |all: &Vec<String>| are_arguments(all),
        "write at most 64 KB of arguments, with no NUL character",
    )
}

/// Whether every system can pass these to a program.
pub fn are_arguments(all: &[String]) -> bool {
    all.iter().map(|one| one.len() + 1).sum::<usize>() <= 64 << 10
        && !all.iter().any(|one| one.contains('\0'))
}

pub(super) fn some_keyword<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<Option<T>, D::Error> {
    keyword(from).map(Some)
}

pub(super) fn some_keywords<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<Option<Vec<T>>, D::Error> {
    keywords(from).map(Some)
}

pub(super) fn inner_paths<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let advice =
        "write the names of files in the task's folder, such as [\"driver.c\", \"list.h\"]";
    checked(
        from,
        |all: &Vec<String>| all.iter().flat_map(|path| path.split('/')).all(is_plain_name),
        advice,
    )
}

pub(super) fn function_names<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let advice = "write the names of functions, with no brackets, such as [\"qsort\"]";
    checked(from, |all: &Vec<String>| all.iter().all(|name| is_c_name(name)), advice)
}

fn is_c_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
