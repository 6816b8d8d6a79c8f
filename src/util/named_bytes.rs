//! Files for `#[serde(with)]`, each as one piece and not a byte at a time.

use serde::{Deserialize, Deserializer, Serializer};
use serde_bytes::{ByteBuf, Bytes};

pub fn serialize<S: Serializer>(files: &[(String, Vec<u8>)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(files.iter().map(|(name, bytes)| (name, Bytes::new(bytes))))
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(String, Vec<u8>)>, D::Error> {
    let files = Vec::<(String, ByteBuf)>::deserialize(from)?;
    Ok(files.into_iter().map(|(name, bytes)| (name, bytes.into_vec())).collect())
}
