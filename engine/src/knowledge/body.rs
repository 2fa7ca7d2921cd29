//! A document's text and chunk table as they are stored. Any part of a text is read without the rest.

use std::cell::RefCell;
use std::ops::Range;

use rusqlite::Connection;
use zstd::bulk::{Compressor, Decompressor};

use super::record::damaged;
use crate::text::Chunk;
use crate::{Code, Result};

/// Bytes of text in a block.
const BLOCK: usize = 16 * 1024;
/// Block ids that each document has to itself.
const BLOCKS_PER_DOCUMENT: i64 = 1 << 16;
/// Bytes of one chunk's entry.
const ENTRY: usize = 12;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// The blocks of a text.
pub(super) fn compress(text: &str) -> Result<Vec<Vec<u8>>> {
    let blocks = COMPRESSOR.with_borrow_mut(|compressor| {
        // With a checksum, a damaged block is an error and never wrong text.
        compressor.include_checksum(true)?;
        text.as_bytes().chunks(BLOCK).map(|block| compressor.compress(block)).collect::<std::io::Result<_>>()
    });
    blocks.map_err(|error| Code::INTERNAL.error(format!("cannot compress a text: {error}.")))
}

/// Stores the blocks of a document that has none.
pub(super) fn write(connection: &Connection, document: i64, blocks: &[Vec<u8>]) -> Result<()> {
    let mut insert = connection.prepare_cached("INSERT INTO blocks VALUES (?1, ?2)")?;
    for (id, block) in (document * BLOCKS_PER_DOCUMENT..).zip(blocks) {
        insert.execute((id, block))?;
    }
    Ok(())
}

pub(super) fn delete(connection: &Connection, document: i64) -> Result<()> {
    let mut delete = connection.prepare_cached("DELETE FROM blocks WHERE id >= ?1 AND id < ?2")?;
    delete.execute([document * BLOCKS_PER_DOCUMENT, (document + 1) * BLOCKS_PER_DOCUMENT])?;
    Ok(())
}

/// The text in `range`, which starts between two characters. A character that its end cuts is left out.
pub(super) fn read(connection: &Connection, document: i64, range: Range<usize>) -> Result<String> {
    let unreadable = || damaged("a text that cannot be read");
    let (first, end) = (range.start / BLOCK, range.end.div_ceil(BLOCK));
    let mut select = connection.prepare_cached("SELECT data FROM blocks WHERE id >= ?1 AND id < ?2 ORDER BY id")?;
    let mut rows = select.query([first, end].map(|block| document * BLOCKS_PER_DOCUMENT + block as i64))?;
    let mut bytes = vec![0; (end - first) * BLOCK];
    let mut filled = 0;
    while let Some(row) = rows.next()? {
        let block = row.get_ref(0)?.as_blob().map_err(|_| unreadable())?;
        let size = DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress_to_buffer(block, &mut bytes[filled..]));
        filled += size.map_err(|_| unreadable())?;
    }
    if first * BLOCK + filled < range.end {
        return Err(unreadable());
    }
    bytes.truncate(range.end - first * BLOCK);
    bytes.drain(..range.start - first * BLOCK);
    String::from_utf8(bytes).or_else(|error| {
        let (fault, mut bytes) = (error.utf8_error(), error.into_bytes());
        bytes.truncate(fault.valid_up_to());
        String::from_utf8(bytes).ok().filter(|_| fault.error_len().is_none()).ok_or_else(unreadable)
    })
}

pub(super) fn encode_chunks(chunks: &[Chunk]) -> Vec<u8> {
    let numbers = chunks.iter().flat_map(|chunk| [chunk.range.start as u32, chunk.range.end as u32, chunk.start_line]);
    numbers.flat_map(u32::to_le_bytes).collect()
}

/// A stored document's chunks.
pub(super) fn chunks(connection: &Connection, document: i64) -> Result<Vec<Chunk>> {
    let mut select = connection.prepare_cached("SELECT chunks FROM documents WHERE id = ?1")?;
    let table: Vec<u8> = select.query_row([document], |row| row.get(0))?;
    let decode = |entry: &[u8; ENTRY]| {
        let [start, end, start_line] = std::array::from_fn(|at| u32::from_le_bytes(entry.as_chunks().0[at]));
        Chunk { range: start as usize..end.max(start) as usize, start_line }
    };
    Ok(table.as_chunks().0.iter().map(decode).collect())
}
