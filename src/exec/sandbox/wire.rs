//! Messages between the harness and a launcher: a length, then that many bytes.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{Read, Write};

pub fn send(channel: &mut impl Write, message: &impl Serialize) -> Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4])?;
    let length = u32::try_from(frame.len() - 4)?;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    Ok(channel.write_all(&frame)?)
}

pub fn receive<T: DeserializeOwned>(channel: &mut impl Read) -> Result<T> {
    let mut length = [0; 4];
    channel.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    channel.read_exact(&mut bytes)?;
    Ok(postcard::from_bytes(&bytes)?)
}
