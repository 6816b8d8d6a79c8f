//! The edits that are worth trying, the likeliest first.

use super::doubt;
use super::sample::Sample;
use crate::feedback::edits::slice::Slice;
use crate::feedback::edits::switchboard::{Switch, Switchboard};
use crate::feedback::edits::{Edit, EditKind, NumberStyles, Vocabulary};
use std::collections::VecDeque;

/// Of the versions in one build, which takes as long as they are.
const BYTES_FOR_AN_EDIT: usize = 60;

/// An edit that the bench can make.
pub struct Candidate {
    pub edit: Edit,
    pub switches: Vec<Switch>,
    pub doubt: u32,
}

impl Candidate {
    /// Puts an edit on the board, if a switch can make it.
    pub fn new(board: &mut Switchboard, edit: Edit, doubt: u32) -> Option<Candidate> {
        board.add(&edit).map(|switches| Candidate { edit, switches, doubt })
    }
}

/// An edit that is on no board yet.
struct Waiting {
    edit: Edit,
    doubt: u32,
    /// Whether every failing run comes to it, as they must if it is to mend them alone.
    may_suffice: bool,
}

pub struct Candidates {
    switched: VecDeque<Waiting>,
    /// Those that take a build each.
    pub unswitched: Vec<Edit>,
}

impl Candidates {
    pub fn rank(
        board: &Switchboard,
        sample: &Sample,
        slice: &Slice,
        is_seen_to_fail: bool,
    ) -> Candidates {
        let mut styles = NumberStyles::default();
        let mut vocabulary = Vocabulary::default();
        for trial in &sample.trials {
            styles.learn(&trial.target);
            vocabulary.learn(&trial.test.input.stdin, &trial.target);
        }
        let suspicions = Vec::from_iter((0..board.site_count()).map(|site| sample.suspicion(site)));
        let mut switched = Vec::new();
        let mut unswitched = Vec::new();
        for edit in board.program.edits(&styles, &vocabulary) {
            if sample.is_uniform() && could_fake_an_answer(edit.kind) {
                continue;
            }
            let sites = board
                .sites_for(&edit)
                .filter(|_| !matches!(edit.kind, EditKind::Size | EditKind::Width));
            let Some(sites) = sites else {
                unswitched.push(edit);
                continue;
            };
            let suspicion = sites.iter().map(|&site| suspicions[site]).fold(0.0, f64::max);
            let doubt = doubt::before_trial(
                &edit,
                suspicion,
                slice.distance_of(board.program, &edit),
                is_seen_to_fail,
            );
            let may_suffice = sample.do_all_failures_reach(&sites);
            switched.push(Waiting { edit, doubt, may_suffice });
        }
        switched.sort_by_key(|waiting| waiting.doubt);
        Candidates { switched: switched.into(), unswitched }
    }

    /// Puts at most this many of the likeliest on the board.
    pub fn take(&mut self, board: &mut Switchboard, most: usize) -> Vec<Candidate> {
        let mut taken = Vec::new();
        while taken.len() < most
            && board.version_bytes() <= most * BYTES_FOR_AN_EDIT
            && let Some(Waiting { edit, doubt, .. }) = self.switched.pop_front()
        {
            taken.extend(Candidate::new(board, edit, doubt));
        }
        taken
    }

    /// Keeps those that could be the one edit that is needed, and says whether there are any.
    pub fn keep_sufficient(&mut self) -> bool {
        self.switched.retain(|waiting| waiting.may_suffice);
        !self.switched.is_empty()
    }
}

fn could_fake_an_answer(kind: EditKind) -> bool {
    use EditKind::*;
    kind.rarity() > 4
        || matches!(
            kind,
            Constant
                | FarConstant
                | FarComparison
                | OffByOne
                | InitialValue
                | Condition
                | ExtraClause
        )
}
