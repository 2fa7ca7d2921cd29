//! Whether a host is running, which rules out rewriting its logs or replacing the store.
//!
//! Early hosts neither lock a session nor keep its log open, so any session of a running host
//! counts as in use. A host with Sourcebook loaded holds a lock; any other shows among the processes.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::store::Home;
use crate::{Code, Error, Result};

/// A running host or command may be using the file.
pub const IN_USE: Code = Code::new("IN_USE");

/// The file in the store's folder that running hosts keep locked.
pub(super) const LOCK_NAME: &str = "host.lock";

fn open_lock(home: &Home) -> Result<File> {
    Home::create_private(&home.root())?;
    let path = home.root().join(LOCK_NAME);
    File::options().create(true).truncate(false).read(true).write(true).open(&path).map_err(Error::writing(&path))
}

/// A running host's mark. The system removes it when the process ends, however that happens.
pub struct HostMark {
    _lock: File,
}

impl HostMark {
    /// Waits for a repair or a restore that is under way.
    pub fn set(home: &Home) -> Result<Self> {
        let lock = open_lock(home)?;
        lock.lock_shared().map_err(Error::writing(&home.root()))?;
        Ok(Self { _lock: lock })
    }
}

/// Proof that no host was running when it was made.
pub struct NoHost {
    _lock: File,
}

impl NoHost {
    /// Fails with `IN_USE` while a host runs on this home or, with `any_home`, on any.
    pub fn ensure(home: &Home, any_home: bool) -> Result<Self> {
        let running = |which: String| IN_USE.error(format!("DSH is running ({which}). Stop it and try again."));
        let lock = open_lock(home)?;
        // A file system without locks still has the processes to go by.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(running(format!("on {}", home.dsh().display())));
        }
        let ours = dunce::canonicalize(home.dsh()).ok();
        let processes = processes().map_err(|error| {
            IN_USE.error(format!("cannot tell whether DSH is running: the processes cannot be listed ({error})."))
        })?;
        let shares_home = |pid| any_home || home_of(pid).is_none_or(|theirs| Some(theirs) == ours);
        match processes.into_iter().find(|(pid, arguments)| is_host(arguments) && shares_home(*pid)) {
            Some((pid, _)) => Err(running(format!("process {pid}"))),
            None => Ok(Self { _lock: lock }),
        }
    }
}

/// Whether a command line starts the host: `dsh` itself, or Node with its script.
fn is_host(arguments: &[String]) -> bool {
    let words: Vec<_> = arguments.iter().map(|word| word.trim_matches('"').replace('\\', "/").to_lowercase()).collect();
    let name = |word: &str| word.rsplit('/').next().unwrap_or_default().trim_end_matches(".exe").to_owned();
    if words.first().is_some_and(|program| name(program) == "dsh") {
        return true;
    }
    let mut after_node = words.iter().skip_while(|word| !matches!(&*name(word), "node" | "nodejs" | "bun")).skip(1);
    after_node.any(|word| word.ends_with("/bin/dsh") || word.ends_with("/.bin/dsh") || word.ends_with("dsh/lib/bin.js"))
}

/// The id and arguments of each process.
#[cfg(target_os = "linux")]
fn processes() -> io::Result<Vec<(u32, Vec<String>)>> {
    let read = |entry: std::fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let line = std::fs::read(entry.path().join("cmdline")).ok()?;
        Some((pid, String::from_utf8_lossy(&line).split('\0').map(String::from).collect()))
    };
    Ok(std::fs::read_dir("/proc")?.flatten().filter_map(read).collect())
}

/// The id and arguments of each process. A path with spaces comes in pieces, of which the last is enough.
#[cfg(not(target_os = "linux"))]
fn processes() -> io::Result<Vec<(u32, Vec<String>)>> {
    const SCRIPT: &str = "Get-CimInstance Win32_Process | ForEach-Object { '{0} {1}' -f $_.ProcessId, $_.CommandLine }";
    let (program, arguments) = if cfg!(windows) {
        ("powershell.exe", ["-NoProfile", "-Command", SCRIPT])
    } else {
        ("ps", ["-axww", "-o", "pid=,command="])
    };
    let output = std::process::Command::new(program).args(arguments).output()?;
    if !output.status.success() {
        return Err(io::Error::other(format!("{program} failed")));
    }
    let read = |line: &str| {
        let mut words = line.split_whitespace();
        Some((words.next()?.parse().ok()?, words.map(String::from).collect()))
    };
    Ok(String::from_utf8_lossy(&output.stdout).lines().filter_map(read).collect())
}

/// The `DSH_HOME` of a host, where the system tells: on Linux.
fn home_of(pid: u32) -> Option<PathBuf> {
    let process = Path::new("/proc").join(pid.to_string());
    let environment = std::fs::read(process.join("environ")).ok()?;
    let variable = |prefix: &[u8]| {
        let value = environment.split(|byte| *byte == 0).find_map(|entry| entry.strip_prefix(prefix))?;
        str::from_utf8(value).ok().filter(|value| !value.trim().is_empty()).map(Path::new)
    };
    let home = variable(b"DSH_HOME=").unwrap_or(Path::new("~/.dsh"));
    let home = match home.strip_prefix("~") {
        Ok(rest) => variable(b"HOME=")?.join(rest),
        Err(_) => process.join("cwd").join(home),
    };
    Some(dunce::canonicalize(&home).unwrap_or(home))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_known_by_its_command_line() {
        let starts_host = |line: &str| is_host(&line.split(' ').map(String::from).collect::<Vec<_>>());
        assert!(starts_host("node /usr/local/bin/dsh web"));
        assert!(starts_host("/opt/node/bin/node --no-warnings /a/node_modules/@deepseek-ai/dsh/lib/bin.js"));
        assert!(starts_host(r#""C:\Program Files\nodejs\node.exe" "C:\npm\@deepseek-ai\dsh\lib\bin.js" web"#));
        assert!(starts_host("dsh web"));
        assert!(!starts_host("vim /usr/local/bin/dsh"));
        assert!(!starts_host("node /usr/bin/sourcebook sessions repair --home /data/dsh"));
        assert!(!starts_host("node /a/dsh-sourcebook/lib/cli.js"));
    }

    #[test]
    fn a_mark_keeps_a_repair_out_until_it_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::new(folder.path());
        let marks = [HostMark::set(&home).unwrap(), HostMark::set(&home).unwrap()];
        assert_eq!(NoHost::ensure(&home, false).err().map(|error| error.code), Some(IN_USE));
        drop(marks);
        open_lock(&home).unwrap().lock().unwrap();
    }
}
