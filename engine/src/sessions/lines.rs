//! The lines of a log, plain or in any number of zstd frames, read in constant memory.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::sync_channel;

use zstd::stream::raw::{Decoder, Operation};

/// The longest row that is read, in bytes. The host keeps images and files outside the log.
pub const MAX_ROW_BYTES: usize = 128 << 20;

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];
/// Small, because a listing reads only the first line of most logs.
const FIRST_BUFFER: usize = 4 << 10;
const FULL_BUFFER: usize = 256 << 10;
/// The lines that are handed over at once, in bytes, and how many such batches may wait.
const BATCH_BYTES: usize = 128 << 10;
const BATCHES_AHEAD: usize = 4;

/// Splits a log into lines. Bad zstd data fails with `InvalidData`, and an overlong line with `FileTooLarge`.
pub struct Lines<R> {
    input: BufReader<R>,
    zstd: Option<Decoder<'static>>,
    inside_frame: bool,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is decoded and not yet handed out.
    start: usize,
    end: usize,
}

impl<R: Read> Lines<R> {
    /// The first bytes tell whether the log is compressed, whatever its name.
    pub fn new(input: R) -> io::Result<Self> {
        let mut input = BufReader::with_capacity(32 << 10, input);
        let zstd = input.fill_buf()?.starts_with(&ZSTD_MAGIC).then(Decoder::new).transpose()?;
        Ok(Self { input, zstd, inside_frame: false, buffer: Vec::new(), start: 0, end: 0 })
    }

    /// Whether the log is zstd frames.
    pub fn is_compressed(&self) -> bool {
        self.zstd.is_some()
    }

    /// After the last line: whether the input ended inside a frame.
    pub fn ended_inside_frame(&self) -> bool {
        self.inside_frame
    }

    /// The next line with its line feed, which only the last line can lack.
    pub fn next_line(&mut self) -> io::Result<Option<&[u8]>> {
        let mut searched = 0;
        let length = loop {
            if let Some(at) = memchr::memchr(b'\n', &self.buffer[self.start + searched..self.end]) {
                break searched + at + 1;
            }
            searched = self.end - self.start;
            if !self.fill()? {
                break searched;
            }
        };
        self.start += length;
        Ok((length > 0).then(|| &self.buffer[self.start - length..self.start]))
    }

    /// Hands `take` all remaining lines, in batches, until it fails. Past the first batch, a second thread
    /// decompresses while `take` works.
    pub fn in_batches<E>(&mut self, mut take: impl FnMut(&[u8]) -> Result<(), E>) -> io::Result<Result<(), E>>
    where
        R: Send,
    {
        let first = self.next_batch()?;
        if first.len() < BATCH_BYTES {
            return Ok(take(&first));
        }
        std::thread::scope(|scope| {
            let (sender, batches) = sync_channel(BATCHES_AHEAD);
            let decompress = move || -> io::Result<()> {
                let mut batch = first;
                while !batch.is_empty() && sender.send(batch).is_ok() {
                    batch = self.next_batch()?;
                }
                Ok(())
            };
            let worker = std::thread::Builder::new().name("sourcebook-log".into()).spawn_scoped(scope, decompress)?;
            let taken = batches.into_iter().try_for_each(|batch| take(&batch));
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| taken)
        })
    }

    fn next_batch(&mut self) -> io::Result<Vec<u8>> {
        let mut batch = Vec::with_capacity(BATCH_BYTES + BATCH_BYTES / 4);
        while batch.len() < BATCH_BYTES
            && let Some(line) = self.next_line()?
        {
            batch.extend_from_slice(line);
        }
        Ok(batch)
    }

    /// Decodes some more. False at the end of the input.
    fn fill(&mut self) -> io::Result<bool> {
        self.make_room()?;
        let room = &mut self.buffer[self.end..];
        let written = match &mut self.zstd {
            None => self.input.read(room)?,
            Some(zstd) => loop {
                let input = self.input.fill_buf()?;
                let at_end = input.is_empty();
                if at_end && !self.inside_frame {
                    break 0;
                }
                let status = zstd
                    .run_on_buffers(input, room)
                    .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
                self.input.consume(status.bytes_read);
                self.inside_frame = status.remaining != 0;
                if status.bytes_written > 0 || at_end {
                    break status.bytes_written;
                }
            },
        };
        self.end += written;
        Ok(written > 0)
    }

    fn make_room(&mut self) -> io::Result<()> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end > MAX_ROW_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let wanted = if self.buffer.is_empty() { FIRST_BUFFER } else { self.end + FULL_BUFFER / 2 };
        if self.buffer.len() < wanted {
            self.buffer.resize(if wanted == FIRST_BUFFER { wanted } else { self.end + FULL_BUFFER }, 0);
        }
        Ok(())
    }
}

/// The lines of a batch, each with its line feed if it has one.
pub fn split(mut batch: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = memchr::memchr(b'\n', batch).map_or(batch.len(), |at| at + 1);
        batch.split_off(..length).filter(|line| !line.is_empty())
    })
}
