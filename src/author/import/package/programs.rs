//! A package's validators, accepted solution and included code.

use crate::author::import::folder::Folder;
use crate::author::import::names;
use crate::author::import::plan::ImportedTask;
use crate::c::Language;
use crate::suite::settings::is_plain_name;
use crate::util::problem::refuse;
use crate::util::text;
use anyhow::Result;
use std::collections::BTreeMap;

const SCRIPT_ENDINGS: [&str; 4] = ["py", "sh", "pl", "rb"];

/// A program that c4grade can build or run.
struct Program {
    /// The folder that the paths of its files start from.
    home: String,
    main: String,
    headers: Vec<String>,
}

impl Program {
    /// Absent unless the files are one source with any headers, or one script.
    fn from_files(home: &str, files: &[String]) -> Option<Program> {
        let mut mains = files.iter().filter(|path| is_source(path) || is_script(path));
        let main = mains.next()?;
        let has_build = files.iter().any(|path| names::base(path) == "build");
        if has_build || mains.next().is_some() || names::parent(main) != home {
            return None;
        }
        let headers = files
            .iter()
            .filter(|path: &&String| ["h", "hh", "hpp", "inc"].contains(&names::ending(path)))
            .cloned()
            .collect();
        Some(Program { home: home.into(), main: main.clone(), headers })
    }

    /// Copies it to a folder of the task's, and returns the path of its main file there.
    fn take(&self, to: &str, folder: &mut Folder, task: &mut ImportedTask) -> Result<String> {
        for header in &self.headers {
            task.files.insert(format!("{to}{}", &header[self.home.len()..]), folder.take(header)?);
        }
        let mut bytes = folder.take(&self.main)?;
        if is_script(&self.main) {
            bytes = runnable(&self.main, &bytes).into();
        }
        let path = format!("{to}/{}", names::plain(names::base(&self.main), to));
        task.files.insert(path.clone(), bytes);
        Ok(path)
    }
}

fn is_source(path: &str) -> bool {
    matches!(Language::of(path), Some(Language::C | Language::Cpp))
}

fn is_script(path: &str) -> bool {
    SCRIPT_ENDINGS.contains(&names::ending(path)) || names::base(path) == "run"
}

/// The format knows a script by its ending, and c4grade by its first line.
fn runnable(path: &str, bytes: &[u8]) -> String {
    let script = text::decode(bytes);
    let interpreter = match names::ending(path) {
        _ if script.starts_with("#!") => return script,
        "py" => "python3",
        "pl" => "perl",
        "rb" => "ruby",
        _ => "sh",
    };
    format!("#!/usr/bin/env {interpreter}\n{script}")
}

/// Each file or folder in these folders is one program. It is `None` if c4grade cannot use it.
fn programs_in(folder: &Folder, parents: &[&str]) -> Vec<Option<Program>> {
    let mut programs = Vec::new();
    for parent in parents {
        let mut entries = BTreeMap::<String, Vec<String>>::new();
        let all = folder.names_under(parent);
        // A lone source may include a header that lies beside it.
        let (loose_headers, others): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|path| names::parent(path) == *parent && names::ending(path) == "h");
        for path in others {
            let entry = path[parent.len() + 1..].split('/').next().unwrap_or_default();
            entries.entry(format!("{parent}/{entry}")).or_default().push(path);
        }
        for (entry, files) in entries {
            programs.push(match folder.has(&entry) {
                true => Program::from_files(parent, &[files, loose_headers.clone()].concat()),
                false => Program::from_files(&entry, &files),
            });
        }
    }
    programs
}

/// Refuses a validator that cannot be carried over, since no comparison can stand in for it.
pub fn take_output_validator(
    folder: &mut Folder,
    task: &mut ImportedTask,
    setting: &'static str,
) -> Result<()> {
    let whole = Program::from_files("output_validator", &folder.names_under("output_validator"));
    let programs = match whole {
        Some(program) => vec![Some(program)],
        None => programs_in(folder, &["output_validator", "output_validators"]),
    };
    let [Some(program)] = &programs[..] else {
        refuse!(
            "{}: it needs its own output validator, and has none that c4grade can use; make that \
             one C or C++ file with any headers, or one script, with no `build` script",
            folder.path.display()
        );
    };
    let path = program.take(setting, folder, task)?;
    task.custom.insert(setting, path);
    Ok(())
}

/// The first that c4grade can use.
pub fn take_input_validator(folder: &mut Folder, task: &mut ImportedTask) -> Result<()> {
    let programs = programs_in(folder, &["input_validators", "input_format_validators"]);
    if let Some(program) = programs.into_iter().flatten().next() {
        let path = program.take("input_validator", folder, task)?;
        task.custom.insert("input_validator", path);
    }
    Ok(())
}

/// The first accepted one in C.
pub fn take_solution(folder: &mut Folder, task: &mut ImportedTask) -> Result<()> {
    let mut programs = programs_in(folder, &["submissions/accepted"]).into_iter().flatten();
    let Some(program) = programs.find(|program| program.main.ends_with(".c")) else {
        return Ok(());
    };
    let path = program.take("reference", folder, task)?;
    // What a validator reads as the answer need not be an output, so a solution cannot supply it.
    if task.has_judge() {
        task.model = Some(path);
    } else {
        task.custom.insert("reference", path);
    }
    Ok(())
}

/// Code is compiled with each student's, and any other file is given to every case.
pub fn take_included(folder: &mut Folder, task: &mut ImportedTask) -> Result<()> {
    let home =
        if folder.names_under("include/c").is_empty() { "include/default" } else { "include/c" };
    for path in folder.names_under(home) {
        let name = &path[home.len() + 1..];
        if !name.split('/').all(is_plain_name) {
            folder.omit(&path, "its name is not plain; rename it", &mut task.omissions);
        } else if ["c", "h"].contains(&names::ending(name)) {
            task.files.insert(name.into(), folder.take(&path)?);
            task.provided.push(name.into());
        } else {
            folder.check_sizes(std::iter::repeat_n(&path, task.cases.len()))?;
            let bytes = folder.take(&path)?;
            for case in &mut task.cases {
                case.test.input.files.entry(name.into()).or_insert_with(|| bytes.clone());
            }
        }
    }
    Ok(())
}
