//! Hashes of structured values, for cache keys and for the record in the results.

use serde::Serialize;

pub fn digest(value: &impl Serialize) -> blake3::Hash {
    let bytes = postcard::to_stdvec(value).expect("plain data always serialises");
    blake3::hash(&bytes)
}
