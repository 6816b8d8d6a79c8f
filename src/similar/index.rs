//! Which programs hold each fingerprint, and so how much it means that two of them share it.

use crate::c::fingerprints::Aspect;
use std::cmp::Ordering;
use std::collections::HashMap;

/// Weights are whole numbers, so that their sums do not depend on the order of adding.
const BIT: u32 = 16;
/// A class counts as so much larger, since what two of very few share is still telling.
const UNSEEN_STUDENTS: usize = 12;
/// Added to a program's size, since short programs are alike by chance.
const DOUBT: f64 = (600 * BIT) as f64;
/// A smaller class has fewer pairs that could be alike by chance, and so less doubt.
const SMALL_CLASS: usize = 20;
/// Padding a copy can make a pair count as this much larger than its smaller program, and no more.
const MOST_PADDING: f64 = 1.3;

/// A program's fingerprints, with none twice.
pub type Hashes = Vec<(u64, Aspect)>;

pub struct Index {
    /// By program, the places of its fingerprints among the entries.
    held: Vec<Vec<u32>>,
    places: HashMap<u64, u32>,
    entries: Vec<Entry>,
    totals: Vec<Weights>,
    doubt: f64,
}

/// What is known of one fingerprint.
struct Entry {
    holders: Vec<u32>,
    weights: Weights,
}

/// In three views: the logic alone, with its order, and with all that a disguise can change.
type Weights = [u32; 3];
const ALL: usize = 2;

/// How alike two programs are.
#[derive(Clone, Copy)]
pub struct Likeness {
    /// The lesser index first.
    pub programs: [usize; 2],
    /// The share of the smaller that is in the other, to three decimals.
    pub similarity: f64,
    /// Lower than that, and the more so the less there is to go on.
    pub confidence: f64,
}

/// What more of a class hold than this is taken to have been given to them.
pub fn most_holders(class: usize) -> usize {
    (class / 2).clamp(2, 10).max(class / 3)
}

impl Index {
    /// Only the first `class` programs count towards how common anything is.
    pub fn new(programs: impl Iterator<Item = Hashes>, class: usize) -> Index {
        let (mut places, mut entries, mut held) = (HashMap::new(), Vec::new(), Vec::new());
        for (program, hashes) in (0..).zip(programs) {
            let own = hashes.into_iter().map(|(hash, aspect)| {
                let place = *places.entry(hash).or_insert_with(|| {
                    entries.push(Entry { holders: Vec::new(), weights: shares(aspect) });
                    entries.len() as u32 - 1
                });
                entries[place as usize].holders.push(program);
                place
            });
            held.push(own.collect());
        }
        let mut totals = vec![Weights::default(); held.len()];
        for entry in &mut entries {
            let in_class = entry.holders.partition_point(|&holder| (holder as usize) < class);
            let surprise = surprise(in_class, class);
            entry.weights = entry.weights.map(|share| share * surprise);
            entry.holders.shrink_to_fit();
            entry.add_to(&mut totals);
        }
        let doubt = DOUBT * ((class + 8) as f64 / (SMALL_CLASS + 8) as f64).min(1.0);
        Index { held, places, entries, totals, doubt }
    }

    /// 0 for what staff provide or much of the class shares.
    pub fn weight(&self, hash: u64) -> u64 {
        self.places.get(&hash).map_or(0, |&place| self.entries[place as usize].weights[ALL].into())
    }

    /// The other programs that are like this one with at least this confidence.
    pub fn alike(&self, program: usize, least: f64) -> Vec<Likeness> {
        let mut shared_with = vec![Weights::default(); self.held.len()];
        for &place in &self.held[program] {
            self.entries[place as usize].add_to(&mut shared_with);
        }
        let others = shared_with.into_iter().enumerate().filter(|&(other, _)| other != program);
        let each = others.map(|(other, shared)| {
            let programs = [program.min(other), program.max(other)];
            let mut likeness = Likeness { programs, similarity: 0.0, confidence: 0.0 };
            // Names and spacing that are kept add to a likeness, and take nothing off if they are changed.
            for (view, shared) in shared.into_iter().map(f64::from).enumerate() {
                let [one, other] = programs.map(|at| f64::from(self.totals[at][view]));
                let smaller = one.min(other).max(1.0);
                let size = (one * other).sqrt().min(smaller * MOST_PADDING);
                likeness.similarity =
                    likeness.similarity.max((shared * 1000.0 / smaller).floor() / 1000.0);
                likeness.confidence = likeness.confidence.max(shared / (size + self.doubt));
            }
            likeness
        });
        each.filter(|likeness| likeness.confidence >= least).collect()
    }
}

fn shares(aspect: Aspect) -> Weights {
    match aspect {
        Aspect::Logic => [2, 1, 1],
        Aspect::Order => [0, 2, 2],
        Aspect::Wording | Aspect::Names | Aspect::Layout | Aspect::Comments => [0, 0, 1],
        Aspect::WrongOutput => [0, 0, 4],
    }
}

/// How unlikely it is that a program of this class holds a fingerprint.
fn surprise(holders: usize, class: usize) -> u32 {
    let odds = (class + UNSEEN_STUDENTS) as f64 / holders.max(2) as f64;
    if holders > most_holders(class) { 0 } else { (odds.log2() * f64::from(BIT)).round() as u32 }
}

impl Entry {
    /// `sums` has one for each program.
    fn add_to(&self, sums: &mut [Weights]) {
        if self.weights[ALL] == 0 {
            return;
        }
        for &holder in &self.holders {
            let sum = &mut sums[holder as usize];
            *sum = std::array::from_fn(|view| sum[view] + self.weights[view]);
        }
    }
}

impl Likeness {
    pub fn closest_first(&self, other: &Likeness) -> Ordering {
        other.confidence.total_cmp(&self.confidence).then(self.programs.cmp(&other.programs))
    }
}
