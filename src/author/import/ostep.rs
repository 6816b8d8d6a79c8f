//! The tests of OSTEP's projects: `tests/N.run` is a command, and `N.out`, `N.err` and `N.rc` are expected.

use super::folder::Folder;
use super::plan::{ImportedTask, ROOMY_COUNT};
use super::shell::{self, Step};
use super::{kinds, names};
use crate::suite::settings::is_plain_name;
use crate::suite::{Files, Input, Stated, Test, Way};
use crate::util::text;
use anyhow::Result;

/// The course's tester makes this folder, for a program's files and its own.
const OUTPUTS: &str = "tests-out";

pub fn is_among(names: &[String]) -> bool {
    let mut stems =
        names.iter().filter_map(|name| name.strip_prefix("tests/")?.strip_suffix(".run"));
    stems.any(|stem| names.contains(&format!("tests/{stem}.rc")))
}

pub fn read(mut folder: Folder, name: &str) -> Result<ImportedTask> {
    let mut task = ImportedTask {
        name: name.into(),
        kind: "OSTEP's tests",
        has_own_rule: true,
        ..Default::default()
    };
    (task.limits.processes, task.limits.cpu_seconds, task.limits.memory_mb) =
        (Some(ROOMY_COUNT), Some(10.0), Some(1024.0));
    let paths = folder.names_under("tests");
    folder.check_sizes(&paths)?;
    let mut files = Files::new();
    for path in paths {
        let bytes = folder.take(&path)?;
        let moved = str::from_utf8(&bytes)
            .ok()
            .filter(|own| own.contains("/tmp/"))
            .map(|own| own.replace("/tmp/", "./"));
        if moved.is_some() && task.notes.is_empty() {
            task.notes.push(
                "A program has only its own folder, so /tmp/ is now ./ in the tests' files.".into(),
            );
        }
        files.insert(path, moved.map_or(bytes, String::into_bytes));
    }
    let mut stems = Vec::from_iter(files.keys().filter_map(|path| path.strip_suffix(".run")));
    stems.sort_by_key(|stem| (stem.len(), *stem));
    for stem in stems {
        match test(&files, stem) {
            Ok(test) => task.add_public(names::base(stem), test)?,
            Err(cause) => task.omissions.add(format!("{stem}.run"), cause),
        }
        let run = text::decode(&files[&format!("{stem}.run")]);
        let program = shell::words(&run)
            .find_map(|word| word.strip_prefix("./").filter(|own| is_plain_name(own)));
        if let Some(program) = program.filter(|_| task.handed_in.is_empty()) {
            (task.name, task.handed_in) = (program.into(), vec![format!("{program}.c")]);
        }
    }
    if files.contains_key("tests/pre") {
        task.omissions.add(
            "tests/pre",
            "it prepares for all the tests, and nothing is run; put that in [build]",
        );
    }
    kinds::finished(task, &folder)
}

/// The `Err` says why it is left out.
fn test(files: &Files, stem: &str) -> Result<Test, &'static str> {
    let part = |ending| files.get(&format!("{stem}.{ending}"));
    let [run, pre, status] = ["run", "pre", "rc"]
        .map(|ending| part(ending).map(|bytes| text::decode(bytes).trim().to_owned()));
    let (run, pre) = (run.unwrap_or_default(), pre.unwrap_or_default());
    let status = status
        .and_then(|status| status.parse::<u8>().ok())
        .ok_or("a test with no status in its .rc")?;
    let stdout = part("out").ok_or("a test with no .out, which a script may have to make first")?;
    let mut stated = Stated {
        stdout: Some(stdout.clone()),
        stderr: part("err").cloned(),
        status: Some(status.into()),
        ..Stated::default()
    };
    let mut input = Input { files: given(files, &format!("{pre}\n{run}")), ..Input::default() };
    let uses_outputs = pre.contains(OUTPUTS) || run.contains(OUTPUTS);
    if let ([Step::Run(call)], true) = (&shell::steps(&run)[..], pre.is_empty() && !uses_outputs) {
        input.args = call.args.clone();
        let stdin = call
            .stdin_file
            .as_ref()
            .map(|name| files.get(name).ok_or("a test whose input is not there"));
        input.stdin = stdin.transpose()?.cloned().unwrap_or_default();
        return Ok(Test::new(input, stated));
    }
    let mut lines = Vec::from_iter(uses_outputs.then(|| format!("mkdir -p {OUTPUTS}")));
    lines.extend((!pre.is_empty()).then(|| format!("{{ {pre}\n}} >/dev/null 2>&1")));
    // The answer is then that of this machine's own commands.
    if [".out", ".err"].iter().any(|ending| pre.contains(&format!("{stem}{ending}"))) {
        lines.push(format!("{{ {run}\n}} >.out 2>.err\nstatus=$?\ndiff {stem}.out .out\ndiff {stem}.err .err\nexit $status"));
        (stated.stdout, stated.stderr) = (Some(Vec::new()), Some(Vec::new()));
    } else {
        lines.push(run);
    }
    input.way = Way::Command(lines.join("\n"));
    Ok(Test::new(input, stated))
}

/// Those that the commands name, and those that belong to no one test, such as helping scripts.
fn given(files: &Files, commands: &str) -> Files {
    let named = Vec::from_iter(shell::words(commands).map(|word| word.trim_start_matches("./")));
    let is_shared = |path: &str| {
        !path["tests/".len()..].starts_with(|c: char| c.is_ascii_digit()) && !path.ends_with(".py")
    };
    let wanted = files.iter().filter(|(path, _)| is_shared(path) || named.contains(&path.as_str()));
    wanted.map(|(path, bytes)| (path.clone(), bytes.clone())).collect()
}
