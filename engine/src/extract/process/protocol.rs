//! What passes through a parser's pipes: after its greeting, one reply for each request.
//!
//! A message is a JSON header and a body of bytes, each preceded by its length.

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::extract::Document;

/// The line with which a parser says that it is ready. The runtime may print before it.
pub const GREETING: &str = concat!("sourcebook parser ", env!("CARGO_PKG_VERSION"), "\n");

/// The header of a reply. Its body is the document's text.
#[derive(Serialize, Deserialize)]
pub struct Reply {
    /// The document without its text, or an error's code and message.
    pub outcome: Result<Document, (String, String)>,
    /// Whether the process should be ended rather than used again.
    pub spent: bool,
}

pub fn send(pipe: &mut impl Write, header: &impl Serialize, body: &[u8]) -> io::Result<()> {
    let header = serde_json::to_vec(header)?;
    let lengths = [header.len(), body.len()].map(|length| (length as u32).to_le_bytes());
    pipe.write_all(&[lengths.as_flattened(), &header].concat())?;
    pipe.write_all(body)?;
    pipe.flush()
}

pub fn receive<Header: DeserializeOwned>(pipe: &mut impl Read) -> io::Result<(Header, Vec<u8>)> {
    let mut lengths = [[0; 4]; 2];
    pipe.read_exact(lengths.as_flattened_mut())?;
    let [mut header, mut body] = lengths.map(|length| vec![0; u32::from_le_bytes(length) as usize]);
    pipe.read_exact(&mut header)?;
    pipe.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&header)?, body))
}
