//! Notes for the student and flags for staff, so that nothing handed in goes unmentioned.

use super::attempts::{Attempts, Chosen};
use super::deadline::{Contender, Lateness};
use crate::results::{Attempt, Flag, ListedFile, Reason, TaskResult};
use crate::util::text::{listed, one_line};

const MOST_REFUSALS: usize = 10;
const MARKED_LATE: &str = "Canvas marks this LATE but gives no time, so no penalty was applied";

#[derive(Default)]
pub struct Remarks {
    pub notes: Vec<String>,
    pub flags: Vec<Flag>,
}

/// Whether each exercise of a lab that is in one upload would have this flag.
pub fn is_on_upload(flag: &Flag) -> bool {
    matches!(flag.reason, Reason::UnknownLateness | Reason::MarkedLate | Reason::Extended)
}

/// The chosen outcome with its groups' scores and all that is said of it, but with no mark yet. An
/// exercise that was skipped says nothing of the upload as a whole, unless it `speaks_for_upload`.
pub fn on_exercise(chosen: &Chosen, speaks_for_upload: bool) -> TaskResult {
    let mut result = TaskResult::unscored(chosen.outcome.clone());
    let scores = chosen.earned.iter().flat_map(|earned| &earned.groups);
    result.groups.iter_mut().zip(scores).for_each(|(group, &score)| group.score = Some(score));
    if is_awaited(chosen) {
        result
            .flags
            .push(Reason::Extended.flag("nothing was handed in, and there is an extension"));
    }
    let Some((contender, attempt)) = chosen.contender.zip(chosen.attempt()) else { return result };
    let mut remarks = Remarks::default();
    remarks.add_rivals(chosen);
    if speaks_for_upload || !chosen.is_missing() {
        remarks.add_other_attempts(&chosen.attempts, contender.index);
        remarks.add_lateness(&chosen.attempts, contender);
        result.submitted = attempt.time.map(|time| chosen.attempts.clock.show(time));
    }
    remarks.add_other_files(chosen, attempt);
    result.notes.extend(remarks.notes);
    result.flags.extend(remarks.flags);
    result
}

/// Nothing says whether the download was made before an extension ran out.
fn is_awaited(chosen: &Chosen) -> bool {
    let Attempts { submission, adjustments, clock, .. } = &chosen.attempts;
    let is_for_exercise = adjustments.iter().any(|made| made.extension.is_some());
    chosen.is_missing()
        && clock.is_extended()
        && (is_for_exercise || submission.files().next().is_none())
}

/// What concerns no one exercise: the files that count for none, and what the download and the
/// roster say of the student.
pub fn on_submission(chosen: &[Chosen]) -> Remarks {
    let Attempts { submission, clock, .. } = &chosen[0].attempts;
    let mut remarks = Remarks::default();
    let is_graded = |file: &ListedFile| chosen.iter().any(|each| each.paths.contains(&file.path));
    let mut files =
        Vec::from_iter(submission.files().filter(|f| f.task.is_none() && !is_graded(f)));
    if !files.is_empty() {
        let all = paths(files.iter().copied());
        remarks.notes.push(format!("Files that are for none of the tasks graded here: {all}."));
    }
    files.retain(|file| !file.is_left_out);
    remarks.add_refusals(&files);
    if files.iter().any(|file| file.is_program) {
        let programs = paths(files.into_iter().filter(|file| file.is_program));
        let flag = format!("not graded, being for none of the class's tasks: {programs}");
        remarks.flags.push(Reason::UnplacedProgram.flag(flag));
    } else if !files.is_empty() && !submission.files().any(|file| file.is_program) {
        remarks.flags.push(no_program(&files));
    }
    if let Some(team) = &submission.student.team {
        remarks.notes.push(format!("This is the work of your team, {}.", team.name));
    }
    if let Some(time) = submission.extension.filter(|&time| clock.is_extension(time)) {
        remarks.notes.push(format!("You had an extension until {}.", clock.show(time)));
    }
    remarks.flags.extend(submission.flags.iter().cloned());
    remarks
}

impl Remarks {
    fn add_rivals(&mut self, chosen: &Chosen) {
        if !chosen.rivals.is_empty() && chosen.earned.is_some() {
            self.notes.push(format!(
                "Of {} attempts that could count, this one scores best after any late penalty.",
                chosen.rivals.len() + 1
            ));
        }
        let flags = chosen.rivals.iter().flat_map(|rival| &rival.flags);
        for Flag { text, reason } in flags.filter(|flag| flag.reason.can_be_accepted()) {
            let flag = format!("another attempt could count, and is in doubt ({reason}): {text}");
            self.flags.push(Reason::OtherAttempt.flag(flag));
        }
    }

    /// With a flag for a later one that perhaps should count.
    fn add_other_attempts(&mut self, attempts: &Attempts, chosen: usize) {
        let all = &attempts.submission.attempts;
        let others = (0..all.len()).filter(|&at| at != chosen).map(|at| label(attempts, &all[at]));
        if all.len() > 1 {
            self.notes
                .push(format!("Other attempts, which were not graded: {}.", listed(others, 50)));
        }
        for later in all[chosen + 1..].iter().filter(|_| attempts.instruction().is_none()) {
            let files = Vec::from_iter(&later.files);
            let words = if later.has_program(&attempts.record.task) {
                if attempts.clock.lateness(later) != Lateness::Unknown {
                    continue;
                }
                "the attempt on time was graded, and not one that Canvas marks LATE with no time"
            } else {
                let is_for_another_task = files.iter().any(|file| file.is_program);
                if self.add_refusals(&files) == 0 && (files.is_empty() || is_for_another_task) {
                    continue;
                }
                "an earlier attempt was graded, since a later one has no program that can be read"
            };
            self.flags.push(Reason::OtherAttempt.flag(format!("{words}: {}", paths(files))));
        }
    }

    fn add_lateness(&mut self, attempts: &Attempts, chosen: Contender) {
        let Attempts { clock, submission, .. } = attempts;
        self.notes.extend(clock.note(chosen.lateness));
        match (chosen.lateness, clock.needs_time()) {
            _ if clock.is_outdated => {
                let flag = "its days late were given for an earlier upload";
                self.flags.push(Reason::UnknownLateness.flag(flag));
            }
            (Lateness::Unknown, true) => self.flags.push(Reason::UnknownLateness.flag(MARKED_LATE)),
            (Lateness::Unknown, false) => self.flags.push(Reason::MarkedLate.flag(format!(
                "{MARKED_LATE}; add [deadline] to task.toml or lab.toml, or count it as 0 days late in `c4grade mark`"
            ))),
            (_, true) if submission.attempts[chosen.index].lacks_time => {
                let flag = "there is a deadline, and no time of handing in";
                self.flags.push(Reason::UnknownLateness.flag(flag));
            }
            _ => {}
        }
    }

    /// The attempt's files for this task that its outcome does not account for.
    fn add_other_files(&mut self, chosen: &Chosen, attempt: &Attempt) {
        let mut files = Vec::from_iter(attempt.files_for(&chosen.attempts.record.task));
        let refused = self.add_refusals(&files);
        files.retain(|file| !chosen.paths.contains(&file.path));
        files.retain(|file| file.refusal.is_none() || refused > MOST_REFUSALS);
        if !files.is_empty() {
            self.flags.extend(chosen.is_missing().then(|| no_program(&files)));
            self.notes.push(format!("Other files handed in: {}.", paths(files)));
        }
    }

    /// Tells both of the first files that were not read, and gives the number of them all.
    fn add_refusals(&mut self, files: &[&ListedFile]) -> usize {
        let refused = files.iter().filter_map(|file| Some((&file.path, file.refusal.as_ref()?)));
        for (path, cause) in refused.clone().take(MOST_REFUSALS) {
            let words = format!("{}: {}", one_line(path), one_line(cause));
            self.notes.push(format!("{words}."));
            self.flags.push(Reason::UnreadFile.flag(words));
        }
        refused.count()
    }
}

fn no_program(files: &[&ListedFile]) -> Flag {
    let may_be_executable = files.iter().any(|file| !file.path.contains('.'));
    let advice =
        if may_be_executable { "; --allow-executables runs a ready executable" } else { "" };
    Reason::NoProgram.flag(format!("no program, only {}{advice}", paths(files.iter().copied())))
}

fn label(attempts: &Attempts, attempt: &Attempt) -> String {
    let when = match attempt.time {
        Some(time) => attempts.clock.show(time),
        None if attempt.is_marked_late => "one marked late".into(),
        None => "one on time".into(),
    };
    if attempt.files.is_empty() { when } else { format!("{when} ({})", paths(&attempt.files)) }
}

fn paths<'a>(files: impl IntoIterator<Item = &'a ListedFile>) -> String {
    listed(files.into_iter().map(|file| one_line(&file.path)), 20)
}
