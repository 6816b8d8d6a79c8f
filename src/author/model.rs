//! Staff's own solution to a task.

use crate::c::Sources;
use crate::exec::{Executor, Role};
use crate::grade::Tester;
use crate::suite::Suite;
use crate::util::problem::refuse;
use anyhow::Result;
use std::path::{Path, PathBuf};

pub struct Model {
    pub path: PathBuf,
    pub sources: Sources,
    pub flags: Vec<String>,
}

impl Model {
    /// The file named, else the suite's `model`, else a reference of its own that is C source.
    pub fn find(suite: &Suite, named: Option<&Path>) -> Result<Option<Model>> {
        let reference = suite.settings.custom().reference.filter(|name| name.ends_with(".c"));
        let own = suite.settings.model.clone().or(reference);
        let Some(path) = named.map(PathBuf::from).or(own.map(|name| suite.folder().join(name)))
        else {
            return Ok(None);
        };
        let sources = suite.whole_program(&Sources::read(&suite.settings.submission.file, &path)?);
        let mut flags = suite.settings.staff_flags();
        flags.extend(suite.definition.rulebook.iter().flat_map(|rulebook| rulebook.model_flags()));
        Ok(Some(Model { path, sources, flags }))
    }

    /// Refuses a model that does not compile.
    pub fn tester<'a>(&self, executor: &dyn Executor, suite: &'a Suite) -> Result<Tester<'a>> {
        let mut built = executor.build(&self.sources, &self.flags, Role::Student)?;
        let Some(runner) = built.runner.take() else {
            refuse!("{}: the model does not compile:\n{}", self.path.display(), built.account());
        };
        Ok(Tester { suite, runner })
    }
}
