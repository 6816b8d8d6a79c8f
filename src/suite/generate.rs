//! Making inputs to order, and cutting them down.

use super::task::{Proposal, Task};
use anyhow::Result;
use rand::SeedableRng;

/// The same numbers for a seed on every machine.
pub type Random = rand_chacha::ChaCha8Rng;

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// An input with all the wanted features for which `is_welcome` holds, if `tries` find one.
pub fn generate(
    task: &dyn Task,
    random: &mut Random,
    wanted: &[String],
    tries: usize,
    is_welcome: &dyn Fn(&str) -> bool,
) -> Result<Option<String>> {
    let has_all = |input: &str| {
        let features = task.features(input);
        wanted.iter().all(|feature| features.contains(feature))
    };
    // A task's own generator is a program, too slow to be asked over and over.
    let tries = if task.known_features().is_empty() { tries.min(200) } else { tries };
    for _ in 0..tries {
        match task.propose(random, wanted)? {
            Proposal::Input(input)
                if (wanted.is_empty() || has_all(&input)) && is_welcome(&input) =>
            {
                return Ok(Some(input));
            }
            Proposal::Never => break,
            Proposal::Input(_) | Proposal::Miss => {}
        }
    }
    Ok(None)
}

/// Splits each order into its features, and repeats it.
pub fn orders(counted: &[(usize, &str)]) -> Vec<Vec<String>> {
    let features = |order: &str| order.split_whitespace().map(String::from).collect::<Vec<_>>();
    counted.iter().flat_map(|&(count, order)| vec![features(order); count]).collect()
}

/// The list with one stretch cut out, for stretches from the whole down to one item.
pub fn with_a_cut<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let lengths = std::iter::successors(Some(items.len().next_power_of_two()), |&n| Some(n / 2));
    let cuts = lengths.take_while(|&length| length > 0).flat_map(|length| {
        let starts = (0..items.len()).step_by(length.div_ceil(2)).rev();
        starts.map(move |start| {
            [&items[..start], &items[(start + length).min(items.len())..]].concat()
        })
    });
    cuts.collect()
}
