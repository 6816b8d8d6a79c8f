//! Which programs hold each fingerprint, and so how much it means that two of them share it.

use std::cmp::Ordering;
use std::collections::HashMap;

/// The weight of a fingerprint that at most two programs hold. Weights are whole numbers, so that
/// their sums do not depend on the order of adding.
const RARE: u64 = 1000;
/// Less than this is shared by chance in short exercises.
const LEAST_SHARED: u64 = 25 * RARE;
const LEAST_SIMILARITY: f64 = 0.3;

pub struct Index {
    /// Of each program, with none twice.
    hashes: Vec<Vec<u64>>,
    holders: HashMap<u64, Vec<u32>>,
    /// The weight of each program's fingerprints.
    totals: Vec<u64>,
}

/// Two programs that share enough to be worth a look.
pub struct Likeness {
    /// The lesser index first.
    pub programs: [usize; 2],
    pub similarity: f64,
    shared: u64,
}

impl Index {
    /// From the hashes of each program's fingerprints.
    pub fn new(mut hashes: Vec<Vec<u64>>) -> Index {
        let mut holders = HashMap::<u64, Vec<u32>>::new();
        for (program, own) in (0..).zip(&mut hashes) {
            own.sort_unstable();
            own.dedup();
            for &hash in own.iter() {
                holders.entry(hash).or_default().push(program);
            }
        }
        let mut index = Index { hashes, holders, totals: Vec::new() };
        let totals = index.hashes.iter().map(|own| own.iter().map(|&hash| index.weight(hash)).sum());
        index.totals = totals.collect();
        index
    }

    /// It falls as more programs hold the fingerprint, and is 0 for what much of the class shares.
    pub fn weight(&self, hash: u64) -> u64 {
        let class = self.hashes.len();
        let most = (class / 2).clamp(2, 10).max(class / 5);
        match self.holders.get(&hash).map_or(0, Vec::len) {
            1 | 2 => RARE,
            count if count == 0 || count > most => 0,
            count => {
                let rarity = 1.0 - ((count - 1) as f64).log(class as f64);
                (rarity * RARE as f64).round() as u64
            }
        }
    }

    /// The other programs that are like this one. The measure is a share of the smaller of the
    /// two, so that padding a copy does not lower it.
    pub fn alike(&self, program: usize) -> Vec<Likeness> {
        let mut shared_with = vec![0; self.hashes.len()];
        for &hash in &self.hashes[program] {
            let weight = self.weight(hash);
            if weight > 0 {
                for &other in &self.holders[&hash] {
                    shared_with[other as usize] += weight;
                }
            }
        }
        let mut alike = Vec::new();
        for (other, shared) in shared_with.into_iter().enumerate() {
            if other == program || shared < LEAST_SHARED {
                continue;
            }
            let smaller = self.totals[program].min(self.totals[other]);
            let similarity = (shared * 1000 / smaller) as f64 / 1000.0;
            if similarity >= LEAST_SIMILARITY {
                let programs = [program.min(other), program.max(other)];
                alike.push(Likeness { programs, similarity, shared });
            }
        }
        alike
    }
}

impl Likeness {
    /// Of two that are equally similar, the one that shares more.
    pub fn closest_first(&self, other: &Likeness) -> Ordering {
        let by_similarity = other.similarity.total_cmp(&self.similarity);
        by_similarity.then(other.shared.cmp(&self.shared)).then(self.programs.cmp(&other.programs))
    }
}
