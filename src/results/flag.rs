//! Why a person should look at a submission, and what would settle it.

use serde::{Deserialize, Serialize};

/// One reason, with its particulars for staff. `score/` decides whether it holds the mark.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Flag {
    pub reason: Reason,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    // These leave no score.
    Error,
    NotRun,
    Ambiguous,
    Unmarked,
    Stale,
    Disputed,
    // These leave one that may be wrong.
    WrongName,
    NoProgram,
    UnplacedProgram,
    UnreadFile,
    OtherAttempt,
    OtherTask,
    UnknownTeam,
    Extended,
    RefusedCall,
    UnseenBuild,
    UnknownLateness,
    SlipDays,
    Draft,
    MemoryUnchecked,
    Varies,
    SameId,
    /// All that a student is told of a hold, and all that release 0.2 recorded of one.
    Unsettled,
    /// By Canvas, where the task has no deadline to apply.
    MarkedLate,
    /// Worth a look, though the mark follows from the rules.
    Notice,
}

impl Reason {
    pub fn flag(self, text: impl Into<String>) -> Flag {
        Flag { reason: self, text: text.into() }
    }

    /// Whether it leaves a score that staff can let stand.
    pub fn can_be_accepted(self) -> bool {
        use Reason::*;
        (WrongName..=SameId).contains(&self)
    }

    /// What would settle a hold.
    pub fn remedy(self) -> String {
        use Reason::*;
        let change = match self {
            Error | NotRun | Unsettled | MarkedLate | Notice => "run `c4grade grade` again",
            Unmarked | Stale | Disputed => "give the rubric's marks with `c4grade mark`",
            Ambiguous => "name one as `file` in adjustments.toml",
            WrongName | OtherAttempt => "name a `file` in adjustments.toml",
            UnplacedProgram => "name a `file` or a `replacement` in adjustments.toml",
            NoProgram | UnreadFile => "name a `replacement` in adjustments.toml",
            OtherTask => "grade with that --task",
            UnknownTeam => "grade with a roster's `team` column, or name a `replacement`",
            UnknownLateness => "give `days_late` or an `extension` in adjustments.toml",
            Extended => "grade again once the work is in",
            SlipDays => "grade and settle the earlier assignments",
            RefusedCall | UnseenBuild | Draft | MemoryUnchecked | Varies | SameId => {
                "set a `score` in adjustments.toml"
            }
        };
        let mark = if matches!(self, WrongName | NoProgram | Extended) { "0" } else { "mark" };
        match self.can_be_accepted() {
            true => format!("{change}, or let the {mark} stand with `accept = \"{self}\"`"),
            false => change.into(),
        }
    }
}
