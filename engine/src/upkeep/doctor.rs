//! Checks of the store's health. They change nothing, and create no store where there is none.

use std::io::Write;

use crate::attachments::{hash_file, listed_objects, object_path};
use crate::sessions::RepairStatus;
use crate::store::{Database, Home};
use crate::wire::{apply, wire};
use crate::{Call, Code, Engine, Error, Result};

/// The most faults that one check names.
const NAMED_FAULTS: usize = 5;

/// How a check came out.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum Health {
    /// All is well.
    Ok,
    /// Sourcebook works, and something needs attention.
    Warning,
    /// Something does not work, or data is damaged.
    Failed,
}

/// One check.
#[apply(wire)]
pub struct HealthCheck {
    /// What was checked.
    pub name: String,
    /// How it came out.
    pub status: Health,
    /// What was found and, unless all is well, what to do.
    pub detail: String,
}

type Finding = Result<(Health, String)>;

/// Checks the store's folder, both databases, the index, every attachment's bytes and the session logs.
pub fn check_health(engine: &Engine, call: &Call) -> Result<Vec<HealthCheck>> {
    let findings = [
        ("store", folder(&engine.home)),
        ("knowledge", database(engine.knowledge.database(), call)),
        ("index", index(engine, call)),
        ("activity", database(&engine.activity, call)),
        ("attachments", objects(engine, call)),
        ("sessions", session_logs(engine, call)),
    ];
    call.check()?;
    let check = |(name, finding): (&str, Finding)| {
        let (status, detail) = finding.unwrap_or_else(|error| (Health::Failed, error.to_string()));
        HealthCheck { name: name.into(), status, detail }
    };
    Ok(findings.map(check).into())
}

fn verdict(faults: &[String], sound: String, next_step: &str) -> Finding {
    let more = faults.len().saturating_sub(NAMED_FAULTS);
    let named = faults[..faults.len() - more].join("; ");
    Ok(match (faults.len(), more) {
        (0, _) => (Health::Ok, sound),
        (_, 0) => (Health::Failed, format!("{named}. {next_step}")),
        _ => (Health::Failed, format!("{named}; and {more} more. {next_step}")),
    })
}

fn not_made_yet() -> Finding {
    Ok((Health::Ok, "nothing is stored yet".into()))
}

fn folder(home: &Home) -> Finding {
    let root = home.root();
    let existing = root.ancestors().find(|folder| folder.exists()).unwrap_or(&root);
    let probe = tempfile::tempfile_in(existing).and_then(|mut file| file.write_all(&[0; 4096]));
    probe.map_err(Error::writing(&root))?;
    Ok((Health::Ok, format!("{} can be written", root.display())))
}

/// What SQLite finds wrong with a database's pages, indexes and references.
pub(super) fn faults_in(database: &Database, call: &Call) -> Result<Vec<String>> {
    const CHECK: &str = "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check != 'ok'
        UNION ALL SELECT DISTINCT 'rows of ' || \"table\" || ' refer to nothing' FROM pragma_foreign_key_check";
    call.check()?;
    database.read(|connection| connection.prepare(CHECK)?.query_and_then([], |row| Ok(row.get(0)?))?.collect())
}

fn database(database: &Database, call: &Call) -> Finding {
    if !database.path().exists() {
        return not_made_yet();
    }
    let sound = format!("{} passes its integrity check", database.path().display());
    verdict(&faults_in(database, call)?, sound, "Restore a backup with `sourcebook restore`.")
}

fn index(engine: &Engine, call: &Call) -> Finding {
    if !engine.knowledge.database().path().exists() {
        return not_made_yet();
    }
    let faults = engine.knowledge.check_index(call)?;
    verdict(&faults, "agrees with the stored text".into(), "Run `sourcebook doctor --rebuild-index`.")
}

/// What is wrong with the bytes that `sha256` names under `home`.
pub(super) fn check_object(home: &Home, sha256: &str, call: &Call) -> Result<Option<String>> {
    match hash_file(&object_path(home, sha256), call) {
        Err(error) if error.code == Code::NOT_FOUND => Ok(Some(format!("{sha256} is missing"))),
        hash => Ok((hash? != sha256).then(|| format!("{sha256} is damaged"))),
    }
}

fn objects(engine: &Engine, call: &Call) -> Finding {
    if !engine.activity.path().exists() {
        return not_made_yet();
    }
    let listed = engine.activity.read(listed_objects)?;
    let mut faults = Vec::new();
    for object in &listed {
        // One that was withdrawn meanwhile is no fault.
        if let Some(fault) = check_object(&engine.home, &object.0, call)?
            && engine.activity.read(listed_objects)?.contains(object)
        {
            faults.push(fault);
        }
    }
    let sound = format!("stored files that match their hashes: {}", listed.len());
    verdict(&faults, sound, "Attach those files again, or restore a backup.")
}

fn session_logs(engine: &Engine, call: &Call) -> Finding {
    let report = engine.sessions.repair(false, call)?;
    let found = format!("logs in {}: {}", report.folder.display(), report.checked);
    let poisoned = report.logs.iter().filter(|log| log.status == RepairStatus::Poisoned).count();
    Ok(match report.logs.len() - poisoned {
        _ if report.logs.is_empty() => (Health::Ok, found),
        unreadable => (
            Health::Warning,
            format!("{found}; poisoned: {poisoned}; unreadable: {unreadable}. See `sourcebook sessions repair`."),
        ),
    })
}
