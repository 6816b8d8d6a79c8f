//! Which programs hold each fingerprint, and so how much it means that two of them share it.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

/// The weight of a fingerprint that at most two programs hold. Weights are whole numbers, so that
/// their sums do not depend on the order of adding.
const RARE: u64 = 1000;
/// Less than this is shared by chance in short exercises.
const LEAST_SHARED: u64 = 25 * RARE;
/// A program counts as at least this large, since little can be told from a small one.
const LEAST_SIZE: u64 = 50 * RARE;
const LEAST_SIMILARITY: f64 = 0.3;

pub struct Index {
    /// Of each program, with none twice.
    hashes: Vec<Vec<u64>>,
    entries: HashMap<u64, Entry>,
    /// The weight of each program's fingerprints.
    totals: Vec<Weights>,
}

/// What is known of one fingerprint.
#[derive(Default)]
struct Entry {
    is_verbatim: bool,
    holders: Vec<u32>,
    weight: u64,
}

/// The weight of some fingerprints, counted in two ways.
#[derive(Clone, Copy, Default)]
struct Weights {
    /// Of those that renaming leaves alone.
    nameless: u64,
    all: u64,
}

/// Two programs that share enough to be worth a look.
pub struct Likeness {
    /// The lesser index first.
    pub programs: [usize; 2],
    pub similarity: f64,
    shared: u64,
}

impl Index {
    /// From the hash of each fingerprint of each program, and whether that is a verbatim one.
    pub fn new(programs: Vec<BTreeMap<u64, bool>>) -> Index {
        let class = programs.len();
        let mut entries = HashMap::<u64, Entry>::new();
        let mut hashes = Vec::new();
        for (program, own) in (0..).zip(programs) {
            for (&hash, &is_verbatim) in &own {
                let entry = entries.entry(hash).or_default();
                entry.is_verbatim = is_verbatim;
                entry.holders.push(program);
            }
            hashes.push(own.into_keys().collect());
        }
        let mut totals = vec![Weights::default(); class];
        for entry in entries.values_mut() {
            entry.weight = weight(entry.holders.len(), class);
            entry.add_to(&mut totals);
        }
        Index { hashes, entries, totals }
    }

    /// 0 for what staff provide or much of the class shares.
    pub fn weight(&self, hash: u64) -> u64 {
        self.entries.get(&hash).map_or(0, |entry| entry.weight)
    }

    /// The other programs that are like this one.
    pub fn alike(&self, program: usize) -> Vec<Likeness> {
        let mut shared_with = vec![Weights::default(); self.hashes.len()];
        for hash in &self.hashes[program] {
            self.entries[hash].add_to(&mut shared_with);
        }
        let mut alike = Vec::new();
        for (other, shared) in shared_with.into_iter().enumerate() {
            if other == program || shared.all < LEAST_SHARED {
                continue;
            }
            let own = self.totals[program];
            let theirs = self.totals[other];
            // Names that are kept add to a likeness, and names that are changed take nothing off.
            let similarity = share(shared.nameless, own.nameless.min(theirs.nameless))
                .max(share(shared.all, own.all.min(theirs.all)));
            if similarity >= LEAST_SIMILARITY {
                let programs = [program.min(other), program.max(other)];
                alike.push(Likeness { programs, similarity, shared: shared.all });
            }
        }
        alike
    }
}

/// It falls as more of the class hold a fingerprint.
fn weight(holders: usize, class: usize) -> u64 {
    let most = (class / 2).clamp(2, 10).max(class / 5);
    match holders {
        ..=2 => RARE,
        _ if holders > most => 0,
        _ => ((1.0 - ((holders - 1) as f64).log(class as f64)) * RARE as f64).round() as u64,
    }
}

/// Of the smaller program, so that padding a copy does not lower it. To three decimals.
fn share(shared: u64, smaller: u64) -> f64 {
    (shared * 1000 / smaller.max(LEAST_SIZE)) as f64 / 1000.0
}

impl Entry {
    /// `sums` has one for each program.
    fn add_to(&self, sums: &mut [Weights]) {
        if self.weight == 0 {
            return;
        }
        let nameless = if self.is_verbatim { 0 } else { self.weight };
        for &holder in &self.holders {
            let sum = &mut sums[holder as usize];
            sum.nameless += nameless;
            sum.all += self.weight;
        }
    }
}

impl Likeness {
    /// Of two that are equally similar, the one that shares more.
    pub fn closest_first(&self, other: &Likeness) -> Ordering {
        let by_similarity = other.similarity.total_cmp(&self.similarity);
        by_similarity.then(other.shared.cmp(&self.shared)).then(self.programs.cmp(&other.programs))
    }
}
