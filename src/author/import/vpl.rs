//! The cases of Moodle's VPL. The shape of an answer says how it is compared.

use super::folder::Folder;
use super::plan::{self, ImportedTask};
use super::{kinds, names};
use crate::suite::compare::{self, number_at};
use crate::suite::settings::{Compare, Ignore, Match};
use crate::suite::{Input, Test};
use crate::util::text;
use anyhow::Result;

pub const ENDINGS: [&str; 2] = ["vpl", "cases"];
/// Those that end an input or an answer of several lines.
const MAIN_TAGS: [&str; 4] = ["case", "input", "output", "gradereduction"];
/// VPL takes any byte above ASCII for a letter.
const NO_LETTER: &str = r"[\x00-/:-@\[-`{-\x7F]";

/// Each tag of one case, in order, with its value.
type Fields = Vec<(String, String)>;

pub fn listing_among(names: &[String]) -> Option<&String> {
    let mut found =
        names.iter().filter(|name| !name.contains('/') && ENDINGS.contains(&names::ending(name)));
    found.next().filter(|_| found.next().is_none())
}

pub fn read(mut folder: Folder, name: &str) -> Result<ImportedTask> {
    let listing = listing_among(&folder.names()).cloned().unwrap_or_default();
    read_listing(&mut folder, &listing, name)
}

pub fn read_listing(folder: &mut Folder, listing: &str, name: &str) -> Result<ImportedTask> {
    let mut task = ImportedTask {
        name: name.into(),
        kind: "VPL's cases",
        has_own_rule: true,
        ..Default::default()
    };
    for (fields, number) in cases(&text::decode(&folder.take(listing)?)).iter().zip(1..) {
        let title = values(fields, "case").map(str::trim).find(|title| !title.is_empty());
        let title = title.map_or(format!("{number}"), String::from);
        match test(fields) {
            Ok(test) => task.add_public(&title, test)?,
            Err(cause) => task.omissions.add(format!("case {title}"), cause),
        }
        if let Some(reduction) = values(fields, "gradereduction").next() {
            task.omissions.add(
                format!("grade reduction = {}", reduction.trim()),
                "marks are earned and not deducted, so each case has an equal share",
            );
        }
    }
    kinds::finished(task, folder)
}

fn values<'f>(fields: &'f Fields, tag: &'f str) -> impl Iterator<Item = &'f str> {
    fields.iter().filter(move |(own, _)| own == tag).map(|(_, value)| value.as_str())
}

fn cases(listing: &str) -> Vec<Fields> {
    let mut cases = vec![Fields::new()];
    for line in listing.lines() {
        let Some(fields) = cases.last_mut() else { break };
        let tagged = line
            .split_once('=')
            .map(|(tag, value)| (tag.split_whitespace().collect::<String>().to_lowercase(), value));
        let ends = |open: &str| {
            tagged.as_ref().is_some_and(|(tag, _)| {
                MAIN_TAGS.contains(&tag.as_str()) && (open, tag.as_str()) != ("input", "input")
            })
        };
        match (fields.last_mut(), tagged.clone()) {
            (Some((open, value)), _)
                if ["input", "output"].contains(&open.as_str()) && !ends(open) =>
            {
                *value += &format!("\n{line}")
            }
            (_, Some((tag, value))) if tag == "case" => cases.push(vec![(tag, value.into())]),
            (_, Some((tag, value))) if !tag.starts_with('#') => fields.push((tag, value.into())),
            _ => {}
        }
    }
    cases.retain(|fields| !fields.is_empty());
    cases
}

/// The `Err` says why it is left out.
fn test(fields: &Fields) -> Result<Test, String> {
    let known = |tag: &str| {
        MAIN_TAGS.contains(&tag)
            || ["failmessage", "programarguments", "expectedexitcode"].contains(&tag)
    };
    if let Some((tag, _)) = fields.iter().find(|(tag, _)| !known(tag)) {
        return Err(format!("it has `{tag}`, which may change what it means"));
    }
    let stdin = String::from_iter(values(fields, "input").map(|input| format!("{input}\n")));
    let args = values(fields, "programarguments")
        .last()
        .map_or(Some(Vec::new()), shlex::split)
        .ok_or("its arguments have an open quotation")?;
    let input = Input { args, stdin: stdin.into(), ..Input::default() };
    let answers = Vec::from_iter(values(fields, "output").map(Answer::new));
    let status = values(fields, "expectedexitcode")
        .last()
        .map(|code| code.trim().parse::<u8>().map_err(|_| "its exit code is not from 0 to 255"));
    let mut test = match (&answers[..], status.transpose()?) {
        ([], None) => return Err("it expects nothing".into()),
        ([], Some(status)) => {
            let mut test = plan::test(input, Some(Vec::new()), Some(Compare::default()));
            (test.stated.takes_any_stdout, test.stated.status) = (true, Some(status.into()));
            return Ok(test);
        }
        (_, Some(_)) => {
            return Err("VPL passes it on either its output or its exit code; keep one".into());
        }
        ([Answer::Exact(answer)], _) if answer.ends_with('\n') => {
            plan::test(input, Some(answer.as_bytes().into()), Some(Compare::default()))
        }
        ([Answer::Numbers(answer)], _) if !answer.starts_with('*') => {
            let compare = Compare {
                ignore: vec![Ignore::Words],
                relative_tolerance: Some(1e-4),
                ..Compare::default()
            };
            plan::test(input, Some(format!("{answer}\n").into()), Some(compare))
        }
        _ => {
            let each = answers.iter().map(|answer| Some(format!("(?:{})", answer.pattern()?)));
            let pattern = each
                .collect::<Option<Vec<_>>>()
                .ok_or("it has fractions among several answers, or after a `*`")?
                .join("|");
            compare::pattern(pattern.as_bytes())?;
            plan::test(
                input,
                Some(pattern.into()),
                Some(Compare { matching: Match::Pattern, ..Compare::default() }),
            )
        }
    };
    // VPL reads stderr as output, which an exact answer then cannot match.
    test.stated.stderr =
        answers.iter().all(|answer| matches!(answer, Answer::Exact(_))).then(Vec::new);
    Ok(test)
}

enum Answer<'a> {
    Exact(&'a str),
    Ending(&'a str),
    Pattern { source: &'a str, flags: &'a str },
    Numbers(&'a str),
    LastWords(&'a str),
}

impl<'a> Answer<'a> {
    fn new(typed: &'a str) -> Answer<'a> {
        let typed = typed.trim();
        let quoted =
            |start| typed.strip_prefix(start).and_then(|rest: &'a str| rest.strip_suffix('"'));
        let is_number = |word: &str| word.is_empty() || number_at(word.as_bytes(), 0) == Some(word);
        if let Some((source, flags)) =
            typed.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'))
        {
            Answer::Pattern { source, flags }
        } else if let Some(answer) = quoted("\"") {
            Answer::Exact(answer)
        } else if let Some(answer) = quoted("*\"") {
            Answer::Ending(answer)
        } else if typed.split(|c: char| c.is_whitespace() || c == '*').all(is_number) {
            Answer::Numbers(typed)
        } else {
            Answer::LastWords(typed)
        }
    }

    /// `None` for numbers that need a tolerance.
    fn pattern(&self) -> Option<String> {
        let literal = |answer: &str| {
            regex_lite::escape(answer).replace('\n', r"\n")
                + if answer.ends_with('\n') { "" } else { r"\n?" }
        };
        Some(match *self {
            Answer::Exact(answer) => format!(r"\A{}\z", literal(answer)),
            Answer::Ending(answer) => format!(r"{}\z", literal(answer)),
            Answer::Pattern { source, flags } => {
                let case = if flags.contains('i') { "i" } else { "" };
                format!(
                    "(?{case}{}){}",
                    if flags.contains('m') { "m" } else { "s" },
                    source.replace('\n', r"\n")
                )
            }
            Answer::Numbers(answer) if answer.contains(['.', 'e', 'E']) => return None,
            Answer::Numbers(answer) => {
                let numbers = Vec::from_iter(
                    answer.replace('*', " ").split_whitespace().map(regex_lite::escape),
                );
                let start =
                    if answer.starts_with('*') { r"(?:\A|[^\d.-])" } else { r"\A(?:\D*[^\d-])?" };
                format!(r"{start}{}\D*\z", numbers.join(r"(?:\D*[^\d.-])"))
            }
            Answer::LastWords(answer) => {
                let words = answer
                    .split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric())
                    .filter(|word| !word.is_empty());
                format!(
                    r"(?i)(?:\A|{NO_LETTER}){}{NO_LETTER}*\z",
                    Vec::from_iter(words).join(&format!("{NO_LETTER}+"))
                )
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shape_of_an_answer_picks_its_comparison() {
        for (answers, passing, failing) in [
            ("\"a b\n\"", "a b\n", "a b"),
            ("\"a.\"", "a.\n", "a.\n\n"),
            ("*\"end\"", "the end\n", "end.\n"),
            ("/^x+$/im", "a\nXX\nb", "axx"),
            ("3 4.5", "a=3, b=4.50001\n", "3 4.5 1\n"),
            ("* 12 5", "1 12, 5.\n", "-12 5\n"),
            ("Is Prime", "7 is  prime!\n", "this prime"),
            ("yes\nOutput = 1", "got 1\n", "11"),
        ] {
            let test = test(
                &cases(&format!("Case = a\nInput=1\n2\noutput={answers}\n\ngrade reduction=5%"))[0],
            )
            .unwrap();
            let passes = |output: &str| {
                compare::passes(
                    test.stated.compare.as_ref().unwrap(),
                    test.stated.stdout.as_ref().unwrap(),
                    output.as_bytes(),
                )
            };
            assert_eq!(test.input.stdin, b"1\n2\n");
            assert!(passes(passing) && !passes(failing), "{answers}");
        }
    }
}
