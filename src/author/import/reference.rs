//! `--reference`: gives each task the solution that staff name.

use super::names;
use super::plan::{ImportedTask, Plan};
use crate::c::Sources;
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use std::path::Path;

/// `path` is a program, or a folder of `<task>.c`.
pub fn attach(plan: &mut Plan, path: &Path) -> Result<()> {
    if !path.is_dir() {
        if plan.tasks.len() > 1 && path.exists() {
            refuse!(
                "{}: a lab needs a reference for each task; name a folder of <task>.c files",
                path.display()
            );
        }
        return attach_file(&mut plan.tasks[0], path);
    }
    let mut has_found_any = false;
    for task in &mut plan.tasks {
        let own = format!("{}.c", task.name);
        let spellings = [own.clone(), own.to_lowercase()];
        let candidates = spellings.iter().chain(&task.handed_in);
        if let Some(file) = candidates.map(|name| path.join(name)).find(|file| file.is_file()) {
            attach_file(task, &file)?;
            has_found_any = true;
        } else if task.cases.iter().any(|case| case.test.stated.stdout.is_none()) {
            refuse!(
                "{}: there is no such file, and `{}` has inputs with no answer; add it",
                path.join(own).display(),
                task.name
            );
        } else {
            task.notes.push(format!("It has no reference, as there is no {own} among them."));
        }
    }
    if !has_found_any {
        refuse!(
            "{}: it holds no <task>.c, such as {}.c; name the folder of the solutions",
            path.display(),
            plan.tasks[0].name
        );
    }
    Ok(())
}

pub fn attach_file(task: &mut ImportedTask, path: &Path) -> Result<()> {
    if path.exists() && !path.is_file() {
        refuse!("{}: it is not an ordinary file; name a solution", path.display());
    }
    let bytes = files::read(path)?;
    let name = names::plain(&path.file_name().unwrap_or_default().to_string_lossy(), "reference");
    let files = if files::is_executable(&bytes) {
        vec![(name.clone(), bytes)]
    } else {
        let sources = Sources::on_disk(&name, path, &bytes);
        if let Some(cause) = &sources.unfit {
            refuse!("{}: it cannot be the reference: {cause}", path.display());
        }
        sources.files().to_vec()
    };
    if let Some(own) = task.custom.get("reference").or(task.model.as_ref()) {
        task.omissions.add(names::base(own), "--reference takes its place");
    }
    task.model = None;
    task.files.retain(|path, _| !path.starts_with("reference/"));
    task.files.extend(files.into_iter().map(|(name, bytes)| (format!("reference/{name}"), bytes)));
    task.custom.insert("reference", format!("reference/{name}"));
    Ok(())
}
