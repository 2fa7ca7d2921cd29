//! Any bytes, as the rows of a log: however they are framed or cut short, the messages agree.
#![no_main]

use std::path::Path;

use libfuzzer_sys::fuzz_target;
use sourcebook_engine::sessions::{Conversation, Log, Message, MessageKind};
use sourcebook_engine::{Cancel, Result};

const HEADER: &[u8] = b"{\"type\":\"session\",\"version\":0,\"id\":\"a\",\"seedLength\":3}\n";

fn read(bytes: &[u8]) -> Result<Conversation> {
    Log::new(bytes, Path::new("log"))?.read(&Cancel::new())
}

fn finished(conversation: Conversation) -> Vec<Message> {
    conversation.messages.into_iter().filter(|message| message.kind != MessageKind::Unfinished).collect()
}

fuzz_target!(|rows: &[u8]| {
    let _ = read(rows);
    let plain = [HEADER, rows].concat();
    let whole = read(&plain).expect("no row makes a log unreadable");
    assert!(whole.outline.inherited <= whole.messages.len());

    let pick = |modulus: usize| rows.iter().map(|byte| usize::from(*byte)).sum::<usize>() % modulus;
    let pieces = [HEADER].into_iter().chain(rows.chunks(40 + pick(400)));
    let mut compressor = zstd::bulk::Compressor::new(1).unwrap();
    let frames: Vec<_> = pieces.map(|piece| compressor.compress(piece).unwrap()).collect();
    let framed = frames.concat();
    assert_eq!(read(&framed).unwrap(), whole);

    let cut = frames[0].len() + pick(framed.len() - frames[0].len() + 1);
    let torn = read(&framed[..cut]).expect("a torn log is readable");
    assert!(finished(whole).starts_with(&finished(torn)));

    // After a good header, bytes that are no frame may be refused, but only as damage.
    if let Err(error) = read(&[&frames[0], rows].concat()) {
        assert!(matches!(error.code.as_str(), "DAMAGED" | "TOO_LARGE"), "{error}");
    }
});
