//! Which flags hold a mark: those on which a person could change it.

use super::attempts::Chosen;
use crate::results::Reason::{self, *};

pub fn holds(reason: Reason, chosen: &Chosen) -> bool {
    let can_rise = !chosen.has_full_marks();
    let can_fall = chosen.prospect().is_none_or(|best| best > Default::default());
    match reason {
        Error | NotRun | Ambiguous | Unmarked | Stale | Disputed | Unsettled => true,
        Varies | SameId => true,
        SlipDays => !chosen.is_missing(),
        UnplacedProgram => chosen.is_missing(),
        WrongName | NoProgram | UnreadFile | OtherAttempt | OtherTask | UnknownTeam => can_rise,
        Extended | RefusedCall | UnseenBuild => can_rise,
        UnknownLateness | Draft | MemoryUnchecked => can_fall,
        MarkedLate | Notice => false,
    }
}
