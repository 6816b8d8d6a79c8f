//! What a file's path says about whose it is. Each layout turns a list of files into claims.

use super::{File, Person};
use crate::results::{Attempt, CanvasFile, Student};
use crate::util::time::Time;
use std::collections::BTreeMap;

/// That one file is one student's.
#[derive(Clone, Default)]
pub struct Claim {
    /// The same for all of one student's files, and for nobody else's.
    pub owner: String,
    pub student: Student,
    pub time: Option<Time>,
    pub is_marked_late: bool,
    pub canvas_file: Option<CanvasFile>,
    /// With its path inside the submission. Absent for a folder or a receipt.
    pub file: Option<File>,
}

/// For each file its claims: none if it is nobody's, and several for a team's.
pub type Claims = Vec<Vec<Claim>>;

impl Claim {
    /// `path` is what is left of the file's path after the part that names the student.
    pub fn new(id: &str, file: &File, path: &str) -> Claim {
        let inner = (!path.is_empty() && !file.is_folder()).then(|| file.at(path));
        let student = Student { id: id.into(), ..Student::default() };
        Claim { owner: id.into(), student, file: inner, ..Claim::default() }
    }
}

/// For a layout in which a file has at most one owner.
pub fn each(files: &[File], claim: impl Fn(&File) -> Option<Claim>) -> Claims {
    files.iter().map(|file| Vec::from_iter(claim(file))).collect()
}

/// `None` leaves the work without a time, which a warning says if there is a deadline.
pub fn time_in(text: &str) -> Option<Time> {
    Time::parse(text).inspect_err(|cause| tracing::debug!("no time is known: {cause}")).ok()
}

/// One person for each owner, with their files sorted into attempts.
pub fn gather(claims: Claims) -> Vec<Person> {
    let mut people = BTreeMap::<String, Person>::new();
    for claim in claims.into_iter().flatten() {
        let Claim { owner, student, time, is_marked_late, .. } = claim;
        let attempts = &mut people.entry(owner).or_insert(Person::new(student)).attempts;
        let found =
            attempts.binary_search_by_key(&(time, is_marked_late), |a| (a.time, a.is_marked_late));
        let at = found.unwrap_or_else(|at| {
            attempts.insert(
                at,
                Attempt {
                    time,
                    is_marked_late,
                    lacks_time: false,
                    canvas_file: None,
                    files: Vec::new(),
                },
            );
            at
        });
        let attempt = &mut attempts[at];
        attempt.files.extend(claim.file);
        let known = attempt.canvas_file.take().into_iter().chain(claim.canvas_file);
        attempt.canvas_file = known.max_by_key(upload_order);
    }
    people.into_values().collect()
}

/// Canvas numbers files as they come in, and takes feedback only on the latest submission's.
fn upload_order(file: &CanvasFile) -> (usize, String) {
    (file.attachment.len(), file.attachment.clone())
}
