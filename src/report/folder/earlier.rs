//! The last run's results without their bulk, so that a regrade does not hold a class twice.

use crate::results::{FILE_NAME, FORMAT, Results, Student};
use anyhow::Result;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

#[derive(Deserialize)]
struct Stored {
    students: Vec<Brief>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

/// Cut down as soon as it is read, since memory that is freed later is seldom given back.
#[derive(Deserialize)]
#[serde(from = "Student")]
struct Brief(Student);

impl From<Student> for Brief {
    fn from(mut student: Student) -> Brief {
        for result in &mut student.tasks {
            result.cases = Vec::new();
            result.failures = Vec::new();
            result.smallest_failure = None;
            result.source = None;
            result.ungraded_files = Vec::new();
        }
        Brief(student)
    }
}

/// From a reports folder. Where that fails, reading it in full says why.
pub fn read(folder: &Path) -> Result<Results> {
    read_briefly(&folder.join(FILE_NAME)).or_else(|cause| {
        tracing::debug!("the last results are not read in brief: {cause}");
        Results::read(folder)
    })
}

fn read_briefly(path: &Path) -> Result<Results> {
    anyhow::ensure!(path.is_file(), "there is no such file");
    let file = BufReader::new(File::open(path)?);
    let Stored { students, mut rest } = serde_json::from_reader(file)?;
    rest.insert("students".into(), Value::Array(Vec::new()));
    let mut results: Results = serde_json::from_value(rest.into())?;
    anyhow::ensure!(results.format == FORMAT, "it is in format {}", results.format);
    results.students = students.into_iter().map(|brief| brief.0).collect();
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_kept_and_cases_are_not() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1/stored");
        let whole = Results::read(&folder).unwrap();
        let brief = read(&folder).unwrap();
        assert!(whole.rows().map(|(_, r)| r.score).eq(brief.rows().map(|(_, r)| r.score)));
        assert!(whole.rows().any(|(_, result)| !result.cases.is_empty()));
        assert!(brief.rows().all(|(_, result)| result.cases.is_empty()));
    }
}
