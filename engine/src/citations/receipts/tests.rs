use tempfile::TempDir;

use super::*;
use crate::Code;
use crate::store::Home;
use crate::text::sha256_hex;

const ON: CitationSettings = CitationSettings { enabled: true, retention_days: None, max_bytes: None };

fn open(folder: &TempDir, settings: CitationSettings) -> Receipts {
    Receipts::new(Arc::new(Activity::new(&Home::new(folder.path()))), settings)
}

fn session(name: &str) -> Caller {
    Caller { session: Some(name.into()), ..Caller::default() }
}

fn shown(source: &str, text: &str) -> Shown {
    Shown {
        source: source.into(),
        aliases: vec![],
        title: None,
        origin: Origin::Knowledge,
        document_sha256: None,
        start_line: 1,
        pages: vec![],
        text: text.into(),
    }
}

fn record_at(receipts: &Receipts, session: &str, at: i64, text: &str) {
    receipts.queue.push(Entry { session: session.into(), at, record: Record::Shown(vec![shown("/a.md", text)]) });
}

fn texts(receipts: &Receipts, caller: &Caller) -> Vec<String> {
    let read = |ledger: &Ledger| {
        let passages = ledger.sources.iter().flat_map(|source| ledger.passages(source, i64::MAX).unwrap());
        Ok(passages.map(|passage| passage.text).collect())
    };
    receipts.with_ledger(caller, read).unwrap()
}

/// Text that does not compress.
fn noise(seed: usize) -> String {
    (0..64).map(|part| sha256_hex(format!("{seed} {part}"))).collect()
}

#[test]
fn every_origin_survives_the_store() {
    assert!(Origin::STORED.iter().all(|(origin, _)| Origin::from_stored(origin.stored()) == *origin));
}

#[test]
fn receipts_from_many_threads_are_all_there_after_closing_and_a_text_is_stored_once() {
    let folder = TempDir::new().unwrap();
    let receipts = open(&folder, ON);
    std::thread::scope(|scope| {
        for name in ["a", "b", "c"] {
            let receipts = &receipts;
            let record =
                move |n: i32| receipts.record(&session(name), vec![shown("/a.md", &format!("text {}", n / 2))]);
            scope.spawn(move || (0..200).for_each(record));
        }
    });
    receipts.close();
    let reopened = open(&folder, ON);
    assert_eq!(texts(&reopened, &session("b")).len(), 100);
    let count = |connection: &rusqlite::Connection| {
        Ok(connection.query_row("SELECT count(*) FROM receipt_texts", [], |row| row.get::<_, i64>(0))?)
    };
    assert_eq!(reopened.activity.read(count), Ok(100));
}

#[test]
fn a_fork_inherits_what_was_shown_before_it() {
    let folder = TempDir::new().unwrap();
    let receipts = open(&folder, ON);
    record_at(&receipts, "parent", 10, "before");
    record_at(&receipts, "parent", 30, "after");
    record_at(&receipts, "fork", 40, "own");
    let fork = Caller { parent: Some("parent".into()), created_at: Some(20), ..session("fork") };
    assert_eq!(texts(&receipts, &fork), ["before", "own"]);
    assert_eq!(texts(&receipts, &session("parent")), ["before", "after"]);
    let covered = receipts.with_ledger(&fork, |ledger| Ok([5, 15, 25, 45].map(|time| ledger.covers(time))));
    assert_eq!(covered, Ok([false, true, false, true]));
}

#[test]
fn receipts_wait_while_the_store_cannot_be_written() {
    let folder = TempDir::new().unwrap();
    let obstacle = Home::new(folder.path()).root();
    std::fs::write(&obstacle, "").unwrap();
    let receipts = open(&folder, ON);
    receipts.record(&session("a"), vec![shown("/a.md", "kept")]);
    assert_eq!(receipts.flush().unwrap_err().code, Code::WRITE_FAILED);
    std::fs::remove_file(obstacle).unwrap();
    assert_eq!(texts(&receipts, &session("a")), ["kept"]);
}

#[test]
fn a_page_is_kept_with_receipts_off_and_found_by_the_start_of_its_hash() {
    let folder = TempDir::new().unwrap();
    let receipts = open(&folder, CitationSettings::default());
    let hash = sha256_hex("页面");
    receipts.keep_text(&Caller::default(), &hash, "页面".into());
    receipts.record(&session("a"), vec![shown("/a.md", "not kept")]);
    assert_eq!(receipts.stored_text(&hash[..9]).unwrap(), "页面");
    assert_eq!(receipts.stored_text(&sha256_hex("not kept")).unwrap_err().code, Code::NOT_FOUND);
    assert_eq!(receipts.stored_text("abc").unwrap_err().code, Code::INVALID_ARGS);
}

#[test]
fn a_session_expires_as_a_whole() {
    let folder = TempDir::new().unwrap();
    let receipts = open(&folder, ON);
    record_at(&receipts, "idle", 1, "old");
    record_at(&receipts, "busy", 1, "old but in use");
    receipts.close();
    let receipts = open(&folder, CitationSettings { retention_days: Some(1), ..ON });
    record_at(&receipts, "busy", now_ms(), "new");
    assert_eq!(texts(&receipts, &session("busy")), ["old but in use", "new"]);
    assert_eq!(receipts.stored_text(&sha256_hex("old")).unwrap_err().code, Code::NOT_FOUND);
}

#[test]
fn the_oldest_receipts_go_when_there_are_too_many() {
    let folder = TempDir::new().unwrap();
    let receipts = open(&folder, CitationSettings { max_bytes: Some(100_000), ..ON });
    for n in 0..200 {
        record_at(&receipts, if n < 20 { "old" } else { "new" }, n as i64, &noise(n));
    }
    assert!(receipts.usage().unwrap().bytes <= 100_000);
    assert!(texts(&receipts, &session("old")).is_empty());
    assert!(texts(&receipts, &session("new")).contains(&noise(199)));
    assert_eq!(receipts.with_ledger(&session("new"), |ledger| Ok(ledger.covers(30))), Ok(false));
}

#[test]
fn deleting_leaves_nothing_of_a_session_on_the_disk() {
    let folder = TempDir::new().unwrap();
    let receipts = open(&folder, ON);
    receipts.record(&session("a"), vec![shown("/private-name.md", "shared"), shown("/private-name.md", "own")]);
    receipts.record(&session("b"), vec![shown("/b.md", "shared")]);
    assert_eq!(receipts.delete(Some("a")).unwrap().receipts, 2);
    assert_eq!(texts(&receipts, &session("b")), ["shared"]);
    for file in std::fs::read_dir(Home::new(folder.path()).root()).unwrap() {
        let path = file.unwrap().path();
        // Windows locks part of the shared-memory file, which holds no rows.
        if !path.to_string_lossy().ends_with("-shm") {
            assert_eq!(memchr::memmem::find(&std::fs::read(path).unwrap(), b"private-name"), None);
        }
    }
    receipts.delete(None).unwrap();
    assert_eq!(receipts.usage(), Ok(ReceiptUsage { sessions: 0, receipts: 0, pages: 0, bytes: 0 }));
}

#[test]
fn a_claim_is_open_until_a_call_covers_it() {
    let folder = TempDir::new().unwrap();
    let (receipts, caller) = (open(&folder, ON), session("a"));
    receipts.record_unresolved(&caller, vec!["price".into(), "date".into()]);
    receipts.record_unresolved(&caller, vec!["date".into()]);
    receipts.record_resolved(&caller, vec!["price".into()]);
    assert_eq!(receipts.with_ledger(&caller, |ledger| Ok(ledger.open_claims(0, i64::MAX))).unwrap(), ["date"]);
}
