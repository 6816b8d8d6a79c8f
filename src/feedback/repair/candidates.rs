//! The edits that are worth trying, the likeliest first.

use super::sample::Sample;
use crate::feedback::edits::switchboard::{Switch, Switchboard};
use crate::feedback::edits::{Edit, EditKind, NumberStyles, Vocabulary};

/// How much rarity it makes up for that only failing runs come to an edit.
const SUSPICION_WEIGHT: f64 = 6.0;
/// Of the versions in one build, which takes as long as they are.
const BYTES_FOR_AN_EDIT: usize = 60;

/// An edit that the bench can make.
pub struct Candidate {
    pub edit: Edit,
    pub switches: Vec<Switch>,
    /// The lower, the likelier.
    pub doubt: u32,
}

impl Candidate {
    /// Puts an edit on the board, if a switch can make it.
    pub fn new(board: &mut Switchboard, edit: Edit, doubt: u32) -> Option<Candidate> {
        board.add(&edit).map(|switches| Candidate { edit, switches, doubt })
    }
}

pub struct Candidates {
    pub switched: Vec<Candidate>,
    /// Those that take a build each.
    pub unswitched: Vec<Edit>,
}

/// Puts at most this many on the board.
pub fn choose(board: &mut Switchboard, sample: &Sample, most: usize) -> Candidates {
    let mut styles = NumberStyles::default();
    let mut vocabulary = Vocabulary::default();
    for trial in &sample.trials {
        styles.learn(&trial.target);
        vocabulary.learn(&trial.test.input.stdin, &trial.target);
    }
    let suspicions: Vec<f64> = (0..board.site_count()).map(|site| sample.suspicion(site)).collect();
    let mut ranked = Vec::new();
    let mut unswitched = Vec::new();
    for edit in board.program.edits(&styles, &vocabulary) {
        if sample.is_uniform() && could_fake_an_answer(edit.kind) {
            continue;
        }
        let Some(sites) = board.sites_for(&edit) else {
            unswitched.extend(
                matches!(edit.kind, EditKind::Spelling | EditKind::Type | EditKind::Constant)
                    .then_some(edit),
            );
            continue;
        };
        let suspicion = sites.iter().map(|&site| suspicions[site]).fold(0.0, f64::max);
        let doubt = f64::from(edit.kind.rarity()) + SUSPICION_WEIGHT * (1.0 - suspicion);
        ranked.push(((doubt * 10.0) as u32, edit));
    }
    ranked.sort_by_key(|(doubt, _)| *doubt);
    let mut switched = Vec::new();
    for (doubt, edit) in ranked {
        if switched.len() == most || board.version_bytes() > most * BYTES_FOR_AN_EDIT {
            break;
        }
        switched.extend(Candidate::new(board, edit, doubt));
    }
    Candidates { switched, unswitched }
}

fn could_fake_an_answer(kind: EditKind) -> bool {
    kind.rarity() > 4
        || matches!(
            kind,
            EditKind::Constant | EditKind::OffByOne | EditKind::InitialValue | EditKind::Condition
        )
}
