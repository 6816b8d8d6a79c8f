//! The sources that count, one folder a student, as tools that look for copying expect them.

use super::batch::Batch;
use super::grader::Grader;
use crate::exec::Executor;
use crate::feedback::Effort;
use crate::util::bundle::Bundle;
use anyhow::Result;
use std::path::Path;

/// As `<folder>/<task>/<student>/`.
pub fn write(folder: &Path, batch: &Batch, executor: &dyn Executor) -> Result<()> {
    let grader = Grader { effort: Effort::Quick, ..batch.grader(executor) };
    let mut bundle = Bundle::default();
    for suite in &batch.suites {
        for person in &batch.class.people {
            let source = grader.work(person, suite).and_then(|work| work.source);
            for (name, bytes) in source.iter().flat_map(|source| source.files()) {
                bundle.add(format!("{}/{}/{name}", suite.name, person.id), &bytes[..]);
            }
        }
    }
    bundle.write(folder)
}
