//! From a run to a verdict, and from verdicts to marks.

use crate::exec::{End, Run};
use crate::results::Verdict;
use crate::suite::{Question, Suite, compare};

pub struct Judgement {
    pub verdict: Verdict,
    /// From a validator.
    pub for_student: String,
    /// From a validator, or the cause of an `error`.
    pub for_staff: String,
}

impl Judgement {
    fn plain(verdict: Verdict) -> Judgement {
        Judgement { verdict, for_student: String::new(), for_staff: String::new() }
    }

    pub fn error(cause: impl std::fmt::Display) -> Judgement {
        Judgement { for_staff: format!("{cause:#}"), ..Judgement::plain(Verdict::Error) }
    }
}

pub fn judge(suite: &Suite, question: &Question, run: &Run) -> Judgement {
    let answers = match question.answers(&*suite.task) {
        Ok(answers) => answers,
        Err(cause) => return Judgement::error(cause),
    };
    Judgement::plain(match run.end {
        End::Signalled(_) => Verdict::Crash,
        End::Exited(1..) if suite.settings.marking.require_exit_zero => Verdict::Crash,
        End::StillComputing | End::StillWaiting => Verdict::Timeout,
        End::TooMuchMemory => Verdict::Memory,
        End::TooMuchOutput => Verdict::OutputLimit,
        End::Exited(_) => match suite.task.validate(&question.input, &answers[0], &run.stdout) {
            Ok(None) => compare::verdict(answers, &run.stdout),
            Ok(Some(ruling)) => {
                let verdict = if ruling.is_accepted { Verdict::Pass } else { Verdict::Wrong };
                return Judgement {
                    verdict,
                    for_student: ruling.for_student,
                    for_staff: ruling.for_staff,
                };
            }
            Err(cause) => return Judgement::error(cause),
        },
    })
}
