//! The parent's side: a few reused processes, and a watchdog that ends those that are late or idle.
//!
//! A caller talks to its process over blocking pipes. The watchdog frees it by killing the process.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::protocol::{GREETING, Reply, receive, send};
use crate::extract::{DAMAGED, Document, PARSER_UNAVAILABLE, ParserCommand, ReadHints};
use crate::{Cancel, Code, Error, Result};

const START_LIMIT: Duration = Duration::from_secs(20);
const IDLE_LIMIT: Duration = Duration::from_secs(60);
/// How often cancellation and deadlines are looked at.
const TICK: Duration = Duration::from_millis(20);
/// The only variables that a parser inherits: what a runtime needs to load. No key is among them.
const INHERITED: [&str; 7] = ["SystemRoot", "SystemDrive", "windir", "TEMP", "TMP", "TMPDIR", "LD_LIBRARY_PATH"];

/// How long a file may take: 8 s, and 1 s more for each 2 MiB past the first 8, up to a minute.
fn time_limit(bytes: usize) -> Duration {
    Duration::from_secs((8 + (bytes >> 20).saturating_sub(8) as u64 / 2).min(60))
}

pub struct Pool {
    command: ParserCommand,
    size: usize,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    /// Wakes callers that wait for a process.
    freed: Condvar,
    /// Wakes the watchdog.
    alarm: Condvar,
}

#[derive(Default)]
struct State {
    processes: Vec<Process>,
    /// The tickets of waiting callers. They are served in turn, so an import cannot starve a search.
    queue: VecDeque<u64>,
    next_ticket: u64,
    watchdog: Option<JoinHandle<()>>,
    watchdog_is_ticking: bool,
    closed: bool,
}

struct Process {
    child: Child,
    /// Taken by the caller that is using the process.
    pipes: Option<Pipes>,
    /// When it is ended: its file's deadline, or the end of its idle time.
    expiry: Instant,
    cancel: Cancel,
}

struct Pipes {
    id: u32,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    has_greeted: bool,
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if it is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Pool {
    pub fn new(command: ParserCommand) -> Self {
        // At least two, so that one bad file does not hold up the rest.
        let size = thread::available_parallelism().map_or(2, |cores| cores.get().clamp(2, 4));
        Self { command, size, shared: Arc::default() }
    }

    /// Converts one file in a parser process.
    pub fn read(&self, bytes: &[u8], hints: &ReadHints, cancel: &Cancel) -> Result<Document> {
        let mut pipes = self.take(cancel)?;
        let exchange = self.exchange(&mut pipes, bytes, hints, cancel);
        self.give_back(pipes, exchange.as_ref().is_ok_and(|(reply, _)| !reply.spent));
        let (reply, text) = exchange.map_err(|error| {
            if cancel.is_cancelled() || self.shared.state.lock().closed { Error::aborted() } else { error }
        })?;
        let document = reply.outcome.map_err(|(code, message)| Code::from(code).error(message))?;
        let text = String::from_utf8(text).map_err(|_| Code::INTERNAL.error("a parser's reply is not text."))?;
        Ok(Document { text, ..document })
    }

    /// Starts a process if there is none. A failure is left for the first file to report.
    pub fn warm(&self) {
        let mut state = self.shared.state.lock();
        if state.processes.is_empty() && !state.closed {
            let _ = self.start(&mut state);
        }
    }

    pub fn close(&self) {
        let mut state = self.shared.state.lock();
        state.closed = true;
        state.processes.clear();
        let watchdog = state.watchdog.take();
        drop(state);
        self.shared.alarm.notify_all();
        if let Some(watchdog) = watchdog {
            let _ = watchdog.join();
        }
    }

    fn exchange(
        &self,
        pipes: &mut Pipes,
        bytes: &[u8],
        hints: &ReadHints,
        cancel: &Cancel,
    ) -> Result<(Reply, Vec<u8>)> {
        if !pipes.has_greeted {
            self.set_deadline(pipes, START_LIMIT, cancel);
            await_greeting(&mut pipes.output).map_err(|error| self.unavailable(&error))?;
            pipes.has_greeted = true;
        }
        let limit = time_limit(bytes.len());
        let deadline = self.set_deadline(pipes, limit, cancel);
        send(&mut pipes.input, hints, bytes).and_then(|()| receive(&mut pipes.output)).map_err(|_| {
            if Instant::now() < deadline {
                return DAMAGED
                    .error("the file crashed its parser: it is corrupt, or nested too deeply. Save it again.");
            }
            let seconds = limit.as_secs();
            Code::TOO_LARGE.error(format!("reading this file took over {seconds} s. Split it, or export it as text."))
        })
    }

    fn set_deadline(&self, pipes: &Pipes, limit: Duration, cancel: &Cancel) -> Instant {
        let deadline = Instant::now() + limit;
        let mut state = self.shared.state.lock();
        if let Some(process) = state.processes.iter_mut().find(|process| process.child.id() == pipes.id) {
            (process.expiry, process.cancel) = (deadline, cancel.clone());
        }
        if !state.watchdog_is_ticking {
            self.shared.alarm.notify_all();
        }
        deadline
    }

    /// Waits for a free process, or for room to start one.
    fn take(&self, cancel: &Cancel) -> Result<Pipes> {
        let mut state = self.shared.state.lock();
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        state.queue.push_back(ticket);
        let taken = loop {
            if state.closed || cancel.is_cancelled() {
                break Err(Error::aborted());
            }
            if state.queue.front() == Some(&ticket) {
                // One that was killed while idle must not take the blame for the next file.
                state.processes.retain_mut(|idle| idle.pipes.is_none() || matches!(idle.child.try_wait(), Ok(None)));
                let free = state.processes.iter_mut().find_map(|process| {
                    let pipes = process.pipes.take()?;
                    (process.expiry, process.cancel) = (Instant::now() + START_LIMIT, cancel.clone());
                    Some(pipes)
                });
                if let Some(pipes) = free {
                    break Ok(pipes);
                }
                if state.processes.len() < self.size {
                    match self.start(&mut state) {
                        Ok(()) => continue,
                        Err(error) => break Err(self.unavailable(&error)),
                    }
                }
            }
            self.shared.freed.wait_for(&mut state, TICK);
        };
        state.queue.retain(|waiting| *waiting != ticket);
        self.shared.freed.notify_all();
        taken
    }

    fn give_back(&self, pipes: Pipes, is_reusable: bool) {
        let mut state = self.shared.state.lock();
        let mut ended = None;
        match state.processes.iter().position(|process| process.child.id() == pipes.id) {
            Some(at) if is_reusable => {
                let process = &mut state.processes[at];
                (process.pipes, process.expiry) = (Some(pipes), Instant::now() + IDLE_LIMIT);
                process.cancel = Cancel::new();
            }
            Some(at) => ended = Some(state.processes.remove(at)),
            None => {}
        }
        drop(state);
        drop(ended);
        self.shared.freed.notify_all();
    }

    fn start(&self, state: &mut State) -> io::Result<()> {
        if state.watchdog.is_none() {
            let shared = self.shared.clone();
            state.watchdog = Some(thread::Builder::new().name("parser watchdog".into()).spawn(move || watch(&shared))?);
        }
        let mut child = command(&self.command).spawn()?;
        // A page then crosses in one go, instead of waking each side every 64 KiB. A refusal only costs that time.
        #[cfg(target_os = "linux")]
        if let Some(input) = &child.stdin {
            // SAFETY: the descriptor is open while `input` is borrowed, and this command takes a number.
            unsafe { libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(input), libc::F_SETPIPE_SZ, 1 << 20) };
        }
        let pipes = child.stdin.take().zip(child.stdout.take()).map(|(input, output)| Pipes {
            id: child.id(),
            input,
            output: BufReader::new(output),
            has_greeted: false,
        });
        state.processes.push(Process { child, pipes, expiry: Instant::now() + IDLE_LIMIT, cancel: Cancel::new() });
        self.shared.alarm.notify_all();
        Ok(())
    }

    fn unavailable(&self, error: &io::Error) -> Error {
        let program = self.command.program.display();
        PARSER_UNAVAILABLE.error(format!(
            "a parser process ({program}) did not start: {error}. Check that DSH may start programs, or reinstall dsh-sourcebook."
        ))
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.close();
    }
}

fn command(parser: &ParserCommand) -> Command {
    let mut command = Command::new(&parser.program);
    command.args(&parser.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    command.env_clear().envs(INHERITED.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    // Under Electron the program is the application itself.
    command.env("ELECTRON_RUN_AS_NODE", "1");
    // Windows cannot delete a folder that is a process's current one.
    if let Some(folder) = parser.program.parent().filter(|folder| folder.is_absolute()) {
        command.current_dir(folder);
    }
    // Ctrl-C is for the parent, which then cancels.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

/// Fails with whatever the process printed instead.
fn await_greeting(output: &mut impl BufRead) -> io::Result<()> {
    let (mut output, mut printed) = (output.take(4096), String::new());
    while !printed.ends_with(GREETING) {
        if output.read_line(&mut printed)? == 0 {
            let printed = printed.trim().trim_end_matches('.');
            return Err(io::Error::other(if printed.is_empty() { "it ended without a word" } else { printed }));
        }
    }
    Ok(())
}

fn watch(shared: &Shared) {
    let mut state = shared.state.lock();
    while !state.closed {
        let now = Instant::now();
        state.processes.retain(|process| now < process.expiry && !process.cancel.is_cancelled());
        state.watchdog_is_ticking = state.processes.iter().any(|process| process.pipes.is_none());
        let next_expiry = state.processes.iter().map(|process| process.expiry).min();
        match if state.watchdog_is_ticking { Some(now + TICK) } else { next_expiry } {
            Some(time) => drop(shared.alarm.wait_until(&mut state, time)),
            None => shared.alarm.wait(&mut state),
        }
    }
}
