//! What is said about a submission, to the student and to staff. Results store the text.

use crate::results::{Marks, TaskResult};
use crate::util::text::{counted, listed, one_line};
use std::fmt;

/// The paths of some files, as they are shown.
#[derive(Debug, Clone)]
pub struct Paths(pub Vec<String>);

/// A file that was not read.
#[derive(Debug, Clone)]
pub struct Refusal {
    pub path: String,
    pub reason: String,
}

/// For the student.
#[derive(Debug, Clone)]
pub enum Note {
    NoFile {
        wanted: String,
    },
    WrongName {
        wanted: String,
        found: Paths,
    },
    Ambiguous(Paths),
    OtherFiles(Paths),
    UnplacedFiles(Paths),
    Refused(Refusal),
    /// Each with its time and its files.
    OtherAttempts(Vec<String>),
    /// With how many were graded.
    BestAttempt(usize),
    /// The percentage lost is absent if late work is refused.
    Late {
        days: u64,
        due: String,
        percent_lost: Option<Marks>,
    },
    /// The LMS's, until this time.
    Extension(String),
    Team(String),
}

/// For staff: why a person should look.
#[derive(Debug, Clone)]
pub enum Flag {
    WrongName(Paths),
    Ambiguous(Paths),
    NoProgram(Paths),
    UnplacedPrograms(Paths),
    Refused(Refusal),
    LaterAttemptWithoutProgram(Paths),
    LateAndRefused,
    LateWithoutTime {
        has_deadline: bool,
    },
    LateAttemptPassedOver(Paths),
    /// The task that it seems to be written for.
    LooksLike(String),
    SameId(String),
    NotInRoster,
    SeveralInTeam(String),
    Draft,
}

impl Note {
    pub fn add_to(&self, result: &mut TaskResult) {
        result.notes.push(self.to_string());
    }
}

impl Flag {
    pub fn add_to(&self, result: &mut TaskResult) {
        result.flags.push(self.to_string());
    }
}

impl fmt::Display for Paths {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&listed(self.0.iter().map(one_line), 20))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", one_line(&self.path), one_line(&self.reason))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Note::NoFile { wanted } => write!(f, "No file named {wanted} was handed in."),
            Note::WrongName { wanted, found } => {
                write!(f, "Only a file named {wanted} is marked, and you handed in: {found}.")
            }
            Note::Ambiguous(paths) => {
                write!(f, "Staff will choose which to mark of these different files: {paths}.")
            }
            Note::OtherFiles(paths) => write!(f, "Other files handed in: {paths}."),
            Note::UnplacedFiles(paths) => {
                write!(f, "Files that are for none of the tasks graded here: {paths}.")
            }
            Note::Refused(refusal) => write!(f, "{refusal}."),
            Note::OtherAttempts(attempts) => {
                write!(f, "Other attempts, which were not graded: {}.", listed(attempts, 50))
            }
            Note::BestAttempt(count) => write!(
                f,
                "Of {count} attempts that could count, this one scores best after any late penalty."
            ),
            Note::Late { days, due, percent_lost } => {
                let late = counted(*days as usize, "day");
                write!(
                    f,
                    "Handed in {late} late, counting part of a day as one; it was due {due}. "
                )?;
                match percent_lost {
                    Some(percent) => write!(f, "That costs {percent}% of the score."),
                    None => write!(f, "Late work is not accepted."),
                }
            }
            Note::Extension(time) => write!(f, "You had an extension until {time}."),
            Note::Team(name) => write!(f, "This is the work of your team, {name}."),
        }
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Flag::WrongName(paths) => write!(
                f,
                "{paths}; to grade it anyway, name it as `file` in adjustments.toml, or set `accept_wrong_name`"
            ),
            Flag::Ambiguous(paths) => write!(f, "{paths}; name one as `file` in adjustments.toml"),
            Flag::NoProgram(paths) if paths.0.iter().any(|path| !path.contains('.')) => {
                write!(f, "no program, only {paths}; --allow-executables runs a ready executable")
            }
            Flag::NoProgram(paths) => write!(f, "no program, only {paths}"),
            Flag::UnplacedPrograms(paths) => write!(
                f,
                "not graded, being for none of the class's tasks: {paths}; `file` in adjustments.toml or --task would grade it"
            ),
            Flag::Refused(refusal) => refusal.fmt(f),
            Flag::LaterAttemptWithoutProgram(paths) => write!(
                f,
                "an earlier attempt was graded, since a later one has no program that can be read: {paths}"
            ),
            Flag::LateAndRefused => write!(f, "late, so it was refused"),
            Flag::LateWithoutTime { has_deadline } => {
                write!(f, "Canvas marks this LATE but gives no time, so no penalty was applied; ")?;
                f.write_str(if *has_deadline {
                    "settle it with `days_late` in adjustments.toml"
                } else {
                    "add [deadline] to task.toml or lab.toml, or waive it with `days_late = 0` in adjustments.toml"
                })
            }
            Flag::LateAttemptPassedOver(paths) => write!(
                f,
                "the attempt on time was graded, and not one that Canvas marks LATE with no time: {paths}; settle it with `days_late` or `file` in adjustments.toml"
            ),
            Flag::LooksLike(task) => write!(f, "it looks like a program for `{task}`"),
            Flag::SameId(id) => {
                write!(f, "another submission also has the id `{id}`; they are graded apart")
            }
            Flag::NotInRoster => write!(f, "matches no single row of the roster"),
            Flag::SeveralInTeam(name) => write!(
                f,
                "several others in the group `{name}` handed in work, so none of it was shared; name a `replacement` in adjustments.toml"
            ),
            Flag::Draft => write!(f, "Moodle has this as a draft that was never submitted"),
        }
    }
}
