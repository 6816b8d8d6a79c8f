//! The sources that count, one folder a student, as tools that look for copying expect them.

use crate::class::batch::Batch;
use crate::class::intake::Person;
use crate::util::bundle::Bundle;
use anyhow::Result;
use std::path::Path;

pub fn write(folder: &Path, batch: &Batch, people: &[Person]) -> Result<()> {
    let mut bundle = Bundle::default();
    for (suite, person) in
        batch.suites.iter().flat_map(|suite| people.iter().map(move |person| (suite, person)))
    {
        let source = batch.work(person, suite).and_then(|work| work.source);
        for (name, bytes) in source.iter().flat_map(|source| source.files()) {
            bundle.add(format!("{}/{}/{name}", suite.name, person.id), &bytes[..]);
        }
    }
    bundle.write(folder)
}
