//! An exercise with files of unit tests, which use Unity or `assert`, beside the code that students begin from.

use super::folder::Folder;
use super::plan::ImportedTask;
use super::{kinds, names, shell};
use crate::c::{is_header, is_makefile, is_test_framework};
use crate::suite::Files;
use crate::suite::unit_tests::TestFile;
use crate::util::{pattern, text};
use anyhow::Result;
use regex_lite::Regex;
use std::sync::LazyLock;

const SOURCE_FOLDERS: [&str; 4] = ["", "src", "include", "inc"];

fn is_test(path: &str) -> bool {
    let name = names::base(path).to_lowercase();
    let is_named_so =
        name.starts_with("test") || name.ends_with("_test.c") || name.ends_with("_tests.c");
    name.ends_with(".c")
        && is_named_so
        && !name.contains("runner")
        && ["", "test", "tests"].contains(&names::parent(path))
}

/// Beside paired files, `test1.c` is more likely a solution.
pub fn is_among(names: &[String]) -> bool {
    let has_answers = names.iter().any(|name| ["in", "ans"].contains(&names::ending(name)));
    names.iter().any(|name| is_test(name))
        && (names.iter().any(|name| is_test_framework(name)) || !has_answers)
}

pub fn read(mut folder: Folder, name: &str) -> Result<ImportedTask> {
    let mut task = ImportedTask { name: name.into(), kind: "unit tests", ..Default::default() };
    // Unity sets no limit.
    task.limits.cpu_seconds = Some(10.0);
    let all = folder.names();
    let framework = all.iter().find(|path| is_test_framework(path)).map(|path| names::parent(path));
    for path in &all {
        let (base, home) = (names::base(path), names::parent(path));
        let is_code = base.ends_with(".c") || is_header(base);
        if is_test(path) {
            take_tests(&mut folder, path, framework.is_some(), &mut task)?;
        } else if is_code && Some(home) == framework && base.starts_with("unity")
            || is_header(base) && home.starts_with("test")
        {
            // As the tests name it.
            let is_in_sight = home.starts_with("test-");
            let own = if is_in_sight { path.as_str() } else { base };
            task.files.insert(own.into(), folder.take(path)?);
            task.provided.push(own.into());
        } else if is_code
            && SOURCE_FOLDERS.contains(&home)
            && !base.to_lowercase().contains("runner")
        {
            task.files.insert(format!("starter/{base}"), folder.take(path)?);
            task.starter.push(format!("starter/{base}"));
            task.handed_in.extend(base.ends_with(".c").then(|| base.into()));
        } else if is_makefile(path) && home.is_empty() {
            task.flags = flags_in(&text::decode(&folder.take(path)?));
        } else if path == ".docs/instructions.md" {
            task.files.insert("handout.md".into(), folder.take(path)?);
            task.custom.insert("handout", "handout.md".into());
        }
    }
    take_example(&mut folder, &mut task)?;
    kinds::finished(task, &folder)
}

fn take_tests(
    folder: &mut Folder,
    path: &str,
    has_unity: bool,
    task: &mut ImportedTask,
) -> Result<()> {
    let source = text::decode(&folder.take(path)?);
    if source.contains("unity.h") && !has_unity {
        task.omissions.add(path, "it needs Unity; copy unity.c and its headers into the folder");
        return Ok(());
    }
    match TestFile::parse(names::base(path), source) {
        Ok(file) => {
            for (_, test) in file.tests(&Files::new()) {
                task.add_public(names::base(path).trim_end_matches(".c"), test)?;
            }
        }
        Err(fault) => task.omissions.add(path, fault.cause),
    }
    Ok(())
}

/// Exercism keeps its solution under other names. The starter has whatever that does not change.
fn take_example(folder: &mut Folder, task: &mut ImportedTask) -> Result<()> {
    let ([source], true) = (&task.handed_in[..], folder.has(".meta/example.c")) else {
        return Ok(());
    };
    let stem = source.trim_end_matches(".c").to_owned();
    for path in &task.starter {
        task.files.insert(path.replacen("starter", "solution", 1), task.files[path].clone());
    }
    for ending in ["c", "h"] {
        let example = format!(".meta/example.{ending}");
        if folder.has(&example) {
            task.files.insert(format!("solution/{stem}.{ending}"), folder.take(&example)?);
        }
    }
    task.model = Some("solution".into());
    Ok(())
}

/// Those that plain assignments give.
fn flags_in(makefile: &str) -> Option<Vec<String>> {
    static SET: LazyLock<Regex> =
        pattern!(r"(?m)^(?:CFLAGS|CPPFLAGS|LIBS|LDLIBS|LDFLAGS)\s*[+:?]?=([^#\n]*)");
    let lists = Vec::from_iter(SET.captures_iter(makefile).map(|found| found[1].to_owned()));
    let words = lists.iter().flat_map(|list| list.split_whitespace());
    let flags = Vec::from_iter(
        words.filter(|word| shell::is_kept_flag(word) && !word.starts_with("-g")).map(String::from),
    );
    (!flags.is_empty()).then_some(flags)
}
