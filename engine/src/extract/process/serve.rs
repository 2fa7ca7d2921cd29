//! The parser process's side.

use std::io::{self, Write};
use std::{panic, thread};

use super::memory;
use super::protocol::{GREETING, Reply, receive, send};
use crate::extract::format::Format;
use crate::extract::{DAMAGED, Document, ReadHints};
use crate::{Code, Result};

/// Parsers recurse on nested markup.
const STACK_BYTES: usize = 32 << 20;
/// A process that once held this many bytes is replaced, since allocators seldom give memory back.
const SPENT_BYTES: isize = 96 << 20;

/// Answers requests on standard input until it closes, as it does when the parent ends.
/// The caller must then exit: a file may still be being parsed.
pub fn serve() -> io::Result<()> {
    let (requests, queue) = crossbeam_channel::bounded::<(ReadHints, Vec<u8>)>(1);
    thread::Builder::new().name("parser".into()).stack_size(STACK_BYTES).spawn(move || {
        for (hints, bytes) in queue {
            let outcome = panic::catch_unwind(move || Format::of(&bytes, &hints)?.read(bytes, &hints));
            let spent = outcome.is_err() || memory::peak() > SPENT_BYTES;
            let corrupt = |_| Err(DAMAGED.error("the file is too corrupt to parse. Open it and save it again."));
            reply(outcome.unwrap_or_else(corrupt), spent);
        }
    })?;
    io::stdout().write_all(GREETING.as_bytes())?;
    io::stdout().flush()?;
    memory::arm();
    let mut input = io::stdin().lock();
    while receive(&mut input).is_ok_and(|request| requests.send(request).is_ok()) {}
    Ok(())
}

fn reply(outcome: Result<Document>, spent: bool) {
    let mut outcome = outcome.map_err(|error| (error.code.to_string(), error.message));
    let text = outcome.as_mut().map(|document| std::mem::take(&mut document.text)).unwrap_or_default();
    // This fails only when the parent is gone, which the reading thread sees too.
    let _ = send(&mut io::stdout().lock(), &Reply { outcome, spent }, text.as_bytes());
}

/// Reports that the file needs too much memory, and waits to be ended.
#[cold]
pub fn give_up() -> ! {
    let megabytes = memory::CAP_BYTES >> 20;
    let reason =
        format!("reading this file needs over {megabytes} MB of memory. Split it, or export it as text or CSV.");
    reply(Err(Code::TOO_LARGE.error(reason)), true);
    loop {
        thread::park();
    }
}
