//! The `tests.txt` of UNSW's autotest.

mod listing;

use super::folder::Folder;
use super::plan::{self, ImportedTask};
use super::{kinds, names, shell};
use crate::c::Language;
use crate::suite::settings::{Compare, Ignore};
use crate::suite::{Files, Input, Test, Way};
use crate::util::problem::{at_line, bad_input};
use crate::util::text;
use anyhow::Result;
use listing::{Parameters, Value};

pub const LISTING: &str = "tests.txt";
const CARRIED_OVER: [&str; 14] = [
    "files",
    "program",
    "arguments",
    "command",
    "stdin",
    "expected_stdout",
    "expected_stderr",
    "expected_files",
    "ignore_case",
    "ignore_whitespace",
    "ignore_trailing_whitespace",
    "allow_unexpected_stderr",
    "expected_file_name",
    "expected_file_contents",
];
/// How those start that bear only on what is shown, on limits or on the compiler.
const HARMLESS: [&str; 9] =
    ["show_", "max_", "description", "compiler", "dcc_", "_", "colorize", "sandbox", "upload_"];

pub fn listing_among(names: &[String]) -> Option<&String> {
    let is_paired = names.iter().any(|name| name == "tests.out" || name == "tests.ans");
    names
        .iter()
        .find(|name| !is_paired && name.strip_prefix("autotest/").unwrap_or(name) == LISTING)
}

pub fn read(mut folder: Folder, name: &str) -> Result<ImportedTask> {
    let path = listing_among(&folder.names()).cloned().unwrap_or_default();
    let tests = listing::parse(&text::decode(&folder.take(&path)?));
    let tests = tests.map_err(|fault| {
        bad_input!("{}", at_line(&folder.path.join(&path), fault.line, fault.cause))
    })?;
    let mut beside = Files::new();
    folder.check_sizes(&folder.names())?;
    for other in folder.names().iter().filter(|other| names::parent(other) == names::parent(&path))
    {
        beside.insert(names::base(other).into(), folder.take(other)?);
    }
    let mut task = ImportedTask {
        name: name.into(),
        kind: "UNSW's tests.txt",
        has_own_rule: true,
        ..Default::default()
    };
    task.limits.cpu_seconds = Some(10.0);
    for (label, parameters) in &tests {
        let mut files = words(parameters, "files");
        files.extend(
            words(parameters, "program")
                .iter()
                .filter(|_| !parameters.contains_key("files"))
                .map(|name| format!("{}.c", name.trim_start_matches("./"))),
        );
        if task.handed_in.is_empty() && files.iter().any(|file| Language::is_source(file)) {
            task.handed_in = files.clone();
            task.name = Language::stem(&files[0]).into();
        }
        let is_same_program = files.is_empty() || files == task.handed_in;
        let test = if is_same_program {
            test(label, parameters, &beside, &task.name)
        } else {
            Err("it is for other files, or for none in C, C++ or Python".into())
        };
        match test {
            Ok(test) => task.add_public(label, test)?,
            Err(cause) => task.omissions.add(format!("test {label}"), cause),
        }
    }
    kinds::finished(task, &folder)
}

fn words(parameters: &Parameters, name: &str) -> Vec<String> {
    match parameters.get(name) {
        Some(Value::Text(word)) => vec![word.clone()],
        Some(Value::Words(words) | Value::List(words)) => words.clone(),
        _ => Vec::new(),
    }
}

/// The `Err` says why it is left out.
fn test(
    label: &str,
    parameters: &Parameters,
    beside: &Files,
    program: &str,
) -> Result<Test, String> {
    for (name, value) in
        parameters.iter().filter(|(name, _)| !HARMLESS.iter().any(|start| name.starts_with(start)))
    {
        if !CARRIED_OVER.contains(&name.as_str()) || *value == Value::Computed {
            return Err(format!("its `{name}` has no like in c4grade"));
        }
    }
    let is_on = |name, usual| {
        words(parameters, name)
            .first()
            .map_or(usual, |word| !["0", "false", "no", ""].contains(&&*word.to_lowercase()))
    };
    // A list names files, and so does the label where nothing is said.
    let contents = |name: &str| match parameters.get(name) {
        Some(Value::List(files)) => {
            let each = files.iter().map(|file| {
                beside.get(file).cloned().ok_or(format!("it reads `{file}`, which is not there"))
            });
            each.collect::<Result<Vec<_>, _>>().map(|all| Some(all.concat()))
        }
        Some(_) => Ok(Some(words(parameters, name).join(" ").into())),
        None => Ok(beside.get(&format!("{label}.{name}")).cloned()),
    };
    let mut input = Input {
        stdin: contents("stdin")?.unwrap_or_default(),
        args: words(parameters, "arguments"),
        ..Input::default()
    };
    let command = match parameters.get("command") {
        Some(Value::List(words)) => {
            Vec::from_iter(words.iter().map(|word| text::shell_word(word))).join(" ")
        }
        _ => words(parameters, "command").join(" "),
    };
    let all_words = format!("{command} {}", input.args.join(" "));
    let named = shell::words(&all_words)
        .filter(|word| Language::stem(word) != program)
        .filter_map(|word| beside.get_key_value(word.trim_start_matches("./")));
    input.files = named.map(|(name, bytes)| (name.clone(), bytes.clone())).collect();
    if !command.is_empty() {
        // There the folder is among those that commands are looked for in.
        let path =
            if shell::words(&command).any(|word| word == program) { "PATH=.:$PATH\n" } else { "" };
        (input.args, input.way) = (Vec::new(), Way::Command(format!("{path}{command}")));
    }
    let ignored = [
        ("ignore_case", false, Ignore::LetterCase),
        ("ignore_whitespace", false, Ignore::WhiteSpace),
        ("ignore_trailing_whitespace", true, Ignore::TrailingSpace),
    ];
    let ignore = ignored
        .into_iter()
        .filter(|&(name, usual, _)| is_on(name, usual))
        .map(|(_, _, kind)| kind)
        .collect();
    let mut test = plan::test(
        input,
        Some(contents("expected_stdout")?.unwrap_or_default()),
        Some(Compare { ignore, ..Compare::default() }),
    );
    test.stated.stderr =
        contents("expected_stderr")?.or((!is_on("allow_unexpected_stderr", false)).then(Vec::new));
    if let Some(Value::Map(files)) = parameters.get("expected_files") {
        test.stated
            .files
            .extend(files.iter().map(|(name, wanted)| (name.clone(), Some(wanted.clone().into()))));
    }
    for name in words(parameters, "expected_file_name") {
        test.stated
            .files
            .insert(name, Some(contents("expected_file_contents")?.unwrap_or_default()));
    }
    Ok(test)
}
