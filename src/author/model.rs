//! Staff's own solution to a task.

use crate::c::{Language, Sources};
use crate::exec::{Executor, Recipe};
use crate::grade::{self, Tester};
use crate::suite::Suite;
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub struct Model {
    pub path: PathBuf,
    recipe: Recipe,
}

impl Model {
    /// The file or folder named, else the suite's `model`, else a reference of its own that is source.
    pub fn find(suite: &Suite, named: Option<&Path>) -> Result<Option<Model>> {
        let language = Language::of(&suite.settings.submission.file);
        let reference =
            suite.settings.custom().reference.filter(|name| Language::of(name) == language);
        let own = suite.settings.model.clone().or(reference);
        let Some(path) = named.map(PathBuf::from).or(own.map(|name| suite.folder().join(name)))
        else {
            return Ok(None);
        };
        let own = if path.is_dir() {
            read_folder(suite, &path)?
        } else {
            Sources::read(&suite.settings.submission.file, &path)?
        };
        let mut flags = suite.settings.staff_flags();
        flags.extend(suite.definition.rulebook.iter().flat_map(|rulebook| rulebook.model_flags()));
        Ok(Some(Model { path, recipe: Recipe { sources: suite.whole_program(&own), flags } }))
    }

    /// With how it was compiled. Refuses a model that does not build.
    pub fn tester<'a>(
        &self,
        executor: &dyn Executor,
        suite: &'a Suite,
    ) -> Result<(Tester<'a>, Recipe)> {
        let build = if suite.settings.build.is_some() && self.path.is_dir() {
            grade::make
        } else {
            grade::compile
        };
        let mut built = build(executor, suite, &self.recipe)?;
        let Some(runner) = built.runner.take().filter(|_| built.first_error().is_none()) else {
            refuse!("{}: the model does not compile:\n{}", self.path.display(), built.account());
        };
        Ok((Tester { suite, runner }, built.seen.unwrap_or(self.recipe.clone())))
    }
}

/// As a student's would be read.
fn read_folder(suite: &Suite, folder: &Path) -> Result<Sources> {
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let paths =
        Vec::from_iter(entries.filter_map(|entry| {
            Some(entry.path().strip_prefix(folder).ok()?.to_str()?.to_owned())
        }));
    let deliverable = suite.deliverable();
    let units = match deliverable.has_several_files() {
        true => deliverable.units_in("", &paths),
        false => paths.iter().find(|path| **path == deliverable.file).map(|path| vec![path]),
    };
    let Some(units) = units else {
        refuse!(
            "{}: the model's folder must have {}; add that",
            folder.display(),
            deliverable.in_words()
        );
    };
    let units = Vec::from_iter(units.into_iter().cloned());
    Ok(deliverable.sources(&units, &paths, &|path| files::read(&folder.join(path)).ok()))
}
