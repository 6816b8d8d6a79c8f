//! How unlikely an edit is to be the one that the student needs. Many pass a few tests by chance, so
//! this decides which is shown. The unit is a tenth of a step of an edit's rarity.

use crate::feedback::edits::Edit;

/// For an edit that passing runs come to as much as failing ones do, and again if no failing one does.
const UNSUSPECTED: f64 = 40.0;
/// Off the line where the failure shows, for each step further back, and where no step leads there.
const ELSEWHERE: u32 = 15;
const A_STEP_BACK: u32 = 1;
const UNRELATED: u32 = 35;
/// For each character that an edit adds, up to so many.
const A_CHARACTER: u32 = 2;
const MOST_CHARACTERS: usize = 20;
const SEVERAL_PLACES: u32 = 8;
const LOST_CODE: u32 = 22;
const NO_GAINED_CODE: u32 = 5;
const ALL_DISTURBED: usize = 12;

/// What an edit does to the way that a program goes, apart from its outputs.
#[derive(Default)]
pub struct SideEffects {
    /// Some statement is no longer run by any test.
    pub loses_code: bool,
    /// Some statement is run that none ran before.
    pub gains_code: bool,
    /// Of the tests that passed already, how many there are, and how many now run other statements.
    pub passing: usize,
    pub disturbed: usize,
}

/// From its text and its place. `suspicion` is from 0 to 1, and `distance` is in the slice. Unless its
/// first line `is_seen_to_fail`, that only prints a value which was wrong already.
pub fn before_trial(
    edit: &Edit,
    suspicion: f64,
    distance: Option<u32>,
    is_seen_to_fail: bool,
) -> u32 {
    let unreached = if suspicion > 0.0 { 0.0 } else { UNSUSPECTED };
    let place = match distance {
        Some(0) if is_seen_to_fail || edit.kind.is_about_output() => 0,
        Some(steps) => ELSEWHERE + A_STEP_BACK * steps,
        None => UNRELATED,
    };
    let change = &edit.changes[0];
    let added = change.text.trim().len().saturating_sub(change.span.len()).min(MOST_CHARACTERS);
    10 * edit.kind.rarity()
        + (UNSUSPECTED * (1.0 - suspicion) + unreached) as u32
        + place
        + A_CHARACTER * added as u32
        + SEVERAL_PLACES * u32::from(edit.changes.len() > 1)
}

impl SideEffects {
    /// An edit that passes by going round the fault leaves code unused, or upsets what was right.
    pub fn doubt(&self) -> u32 {
        LOST_CODE * u32::from(self.loses_code)
            + NO_GAINED_CODE * u32::from(!self.gains_code)
            + (ALL_DISTURBED * self.disturbed / self.passing.max(1)) as u32
    }
}
