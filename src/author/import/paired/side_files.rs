//! The other files of a test. Each is carried over, or is harmless, or its test is left out.

use super::spelling::{test_key, words};
use super::{Pair, SECOND_ANSWER, Unpaired};
use crate::author::import::folder::Folder;
use crate::author::import::names;
use crate::author::import::plan::Omissions;
use crate::suite::settings::are_arguments;
use crate::util::text;
use anyhow::Result;
use std::collections::HashMap;

const ARGUMENTS: [&str; 7] = ["arg", "args", "argv", "arguments", "params", "flags", "opts"];
const STATUS: [&str; 6] = ["rc", "ret", "status", "exit", "exitcode", "code"];
const STDERR: [&str; 2] = ["err", "stderr"];
const COMMANDS: [&str; 7] = ["run", "cmd", "command", "cmdline", "pre", "post", "env"];
/// Descriptions, solutions, and what a run leaves behind.
#[rustfmt::skip]
const HARMLESS_ENDINGS: [&str; 19] = [
    "desc", "hint", "md", "pdf", "html", "tex", "c", "h", "o", "cpp", "py", "java", "exe", "bak",
    "orig", "diff", "log", "actual", "myout",
];

/// Such a file is no input or answer, whatever it is called.
pub(super) fn is_in_case_folder(path: &str) -> bool {
    path.contains(".given/") || path.contains(".wanted/")
}

/// The pairs that can be carried over whole. Every file that is not used is listed.
pub(super) fn take(
    folder: &mut Folder,
    mut pairs: Vec<Pair>,
    unpaired: Vec<Unpaired>,
    omissions: &mut Omissions,
) -> Result<Vec<Pair>> {
    let parts = [&ARGUMENTS[..], &STATUS, &STDERR, &COMMANDS].concat();
    let (mut by_start, mut by_key) = (HashMap::new(), HashMap::new());
    for (index, pair) in pairs.iter().enumerate() {
        let start = match pair.has_own_folder {
            true => names::parent(&pair.input),
            false => without_ending(pair.input.trim_end_matches(".txt")),
        };
        by_start.insert(start.to_lowercase(), index);
        by_key.insert(test_key(&pair.input, &parts), index);
    }
    let mut is_whole = vec![true; pairs.len()];
    for (path, reason) in unpaired {
        let lower = path.to_lowercase();
        let mut starts = lower.rmatch_indices(['.', '/']).map(|(at, _)| at);
        let by_name = starts.find_map(|at| Some((*by_start.get(&lower[..at])?, path.get(at..)?)));
        let has_part = words(&path).iter().any(|word| parts.contains(&word.as_str()));
        let by_words =
            || Some((*by_key.get(&test_key(&path, &parts)).filter(|_| has_part)?, path.as_str()));
        let is_harmless =
            !is_in_case_folder(&path) && HARMLESS_ENDINGS.contains(&names::ending(&lower));
        match by_name.or_else(by_words).filter(|_| reason != SECOND_ANSWER && !is_harmless) {
            None => omissions.add(&path, reason),
            Some((index, part)) => {
                let bytes = folder.take(&path)?;
                if let Err(cause) = carry_over(folder, &mut pairs[index], part, bytes) {
                    omissions.add(
                        format!("{}, for its {}", pairs[index].input, names::base(&path)),
                        cause,
                    );
                    is_whole[index] = false;
                }
            }
        }
    }
    Ok(pairs
        .into_iter()
        .zip(is_whole)
        .filter_map(|(pair, is_whole)| is_whole.then_some(pair))
        .collect())
}

fn without_ending(path: &str) -> &str {
    path.rsplit_once('.')
        .filter(|(_, ending)| !ending.contains('/'))
        .map_or(path, |(start, _)| start)
}

/// `part` is what a side file's path has besides the test's name. The `Err` says why the test is left out.
fn carry_over(
    folder: &Folder,
    pair: &mut Pair,
    part: &str,
    bytes: Vec<u8>,
) -> Result<(), &'static str> {
    let is = |kinds: &[&str]| words(part).iter().any(|word| kinds.contains(&word.as_str()));
    let (test, text) = (&mut pair.rest, text::decode(&bytes));
    if let Some(name) = part.strip_prefix(".given/") {
        test.input.files.insert(name.into(), bytes);
    } else if let Some(name) = part.strip_prefix(".wanted/") {
        test.stated.files.insert(name.into(), Some(bytes));
    } else if is(&ARGUMENTS) && !is(&COMMANDS) {
        let is_plain = |args: &Vec<String>| {
            are_arguments(args) && !text.contains(['<', '>', '|', '$', '`', '*'])
        };
        let args =
            shlex::split(&text).filter(is_plain).ok_or("a test whose arguments need a shell")?;
        let is_file = |word: &String| {
            folder.names().iter().any(|path| names::base(path) == names::base(word))
        };
        if args.iter().any(is_file) {
            return Err(
                "a test whose arguments name a file; add it by hand, with that in <case>.given/",
            );
        }
        test.input.args = args;
    } else if let (true, Ok(status)) = (is(&STATUS), text.trim().parse::<u8>()) {
        test.stated.status = Some(status.into());
    } else if is(&STDERR) {
        test.stated.stderr = Some(bytes);
    } else {
        return Err("a test with a further file, without which it might mean something else");
    }
    Ok(())
}
