//! What is marked at one go: a student's program for a task, or their whole lab.

use crate::results::{Results, SourceRecord, Student, TaskResult};
use crate::util::hash;

pub struct MarkedWork<'a> {
    pub student: &'a Student,
    /// The student and their team mates, who share one marking.
    pub owners: Vec<&'a str>,
    /// What marks files call the task or the lab.
    pub task: String,
    pub results: Vec<&'a TaskResult>,
    /// A hash of the files. Absent if no program was graded.
    pub files: Option<String>,
}

/// A lab has no name, and one marks folder may serve several, so it goes by its exercises.
pub fn task_name(results: &Results, task: Option<&str>) -> String {
    let exercises: Vec<&str> = results.tasks.iter().map(|record| record.task.as_str()).collect();
    task.map_or_else(|| format!("lab: {}", exercises.join(", ")), String::from)
}

impl<'a> MarkedWork<'a> {
    /// With no `task`, the whole lab.
    pub fn new(class: &'a Results, student: &'a Student, task: Option<&str>) -> MarkedWork<'a> {
        let mut owners = vec![student.id.as_str()];
        if student.team.is_some() {
            let team = class.students.iter().filter(|other| other.team == student.team);
            owners.extend(team.map(|mate| mate.id.as_str()).filter(|id| *id != student.id));
        }
        let results = student.results_in(task);
        let sources = results.iter().filter_map(|result| result.source.as_ref());
        let hashes: Vec<&str> = sources.flat_map(hashes).collect();
        let files = (!hashes.is_empty()).then(|| short_hash(&hashes.join(" ")));
        MarkedWork { student, owners, task: task_name(class, task), results, files }
    }

    /// Whether something stored under these is about this work, as it is now.
    pub fn is(&self, student: &str, task: &str, files: &str) -> bool {
        self.task == task && self.files.as_deref() == Some(files) && self.owners.contains(&student)
    }

    /// Stands for the student where their id must not show.
    pub fn alias(&self) -> String {
        hash::digest(&self.student.id).to_hex()[..12].into()
    }
}

fn hashes(source: &SourceRecord) -> impl Iterator<Item = &str> {
    [source.hash.as_str()].into_iter().chain(source.more_files.iter().map(|file| &*file.hash))
}

/// It is stored, so it must be the same in every release.
fn short_hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..16].into()
}
