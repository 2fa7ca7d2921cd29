use std::time::SystemTime;

use super::*;
use crate::attachments::names::{display_name, is_reserved_on_windows};
use crate::attachments::objects::entries;

#[test]
fn concurrent_uploads_removals_and_clean_ups_lose_nothing() {
    let scratch = Scratch::new();
    let other_process = Scratch::open(&scratch.folder);
    let content = |n: usize| format!("content {}", n % 7);
    let kept: Vec<_> = std::thread::scope(|scope| {
        scope.spawn(|| (0..20).for_each(|_| _ = other_process.clean_up(&Call::default()).unwrap()));
        let scratch = &scratch;
        let upload = move |n: usize| {
            let file = scratch.upload("s", &format!("{n}.txt"), content(n));
            if n.is_multiple_of(2) {
                return Some((n, file));
            }
            scratch.files.withdraw(&file.attachment_id, &scratch.call("s")).unwrap();
            None
        };
        let uploads: Vec<_> = (0..100).map(|n| scope.spawn(move || upload(n))).collect();
        uploads.into_iter().filter_map(|upload| upload.join().unwrap()).collect()
    });
    assert_eq!(scratch.files.unsent(&scratch.call("s")).unwrap().files.len(), 50);
    for (n, file) in kept {
        assert_eq!(scratch.bytes("s", &file.attachment_id).unwrap(), content(n).as_bytes());
    }
    assert_eq!(scratch.files.objects.on_disk().len(), 7);
}

#[test]
fn withdrawing_the_last_upload_of_some_bytes_deletes_them_and_their_text() {
    let scratch = Scratch::new();
    let file = scratch.upload("s", "page.html", "<p>private</p>");
    scratch.files.outline(&file.attachment_id, &scratch.call("s")).unwrap();
    scratch.files.withdraw(&file.attachment_id, &scratch.call("s")).unwrap();
    assert_eq!((scratch.files.objects.on_disk().len(), scratch.files.texts.size()), (0, 0));
}

#[test]
fn a_damaged_object_is_reported_and_mended_by_the_next_upload() {
    let scratch = Scratch::new();
    let file = scratch.send("s", "a.txt", "whole");
    fs::write(scratch.files.objects.path(&file.sha256), "who").unwrap();
    assert_eq!(code_of(scratch.bytes("s", &file.attachment_id)), "STORE_DAMAGED");
    assert_eq!(scratch.upload("t", "b.txt", "whole").name, "b.txt");
    assert_eq!(scratch.bytes("s", &file.attachment_id).unwrap(), b"whole");
}

#[test]
fn a_file_is_found_by_each_of_its_names() {
    let scratch = Scratch::new();
    let Attachment { attachment_id: id, sha256, .. } = scratch.send("s", "a.txt", "first");
    let host_path = format!("C:\\dsh\\attachments\\v1\\files\\{}\\{sha256}\\a.txt", &sha256[..2]);
    let aliases = [format!("attachment:{id}"), format!("sha256:{sha256}"), sha256[..8].to_uppercase(), host_path];
    for reference in aliases.iter().chain([&id, &sha256, &"a.txt".into()]) {
        assert_eq!(scratch.bytes("s", reference).unwrap(), b"first", "{reference}");
        assert_eq!(code_of(scratch.bytes("other", reference)), "NOT_FOUND");
    }
    assert_eq!(code_of(scratch.bytes("s", &sha256[..7])), "NOT_FOUND");
    scratch.send("s", "a.txt", "second");
    assert_eq!(code_of(scratch.bytes("s", "a.txt")), "INVALID_ARGS");
}

#[test]
fn names_lose_only_what_could_mislead() {
    for (given, shown) in [
        ("第3季度 \"终稿\" 100%.xlsx", "第3季度 \"终稿\" 100%.xlsx"),
        ("C:\\Users\\me\\a.txt", "a.txt"),
        ("../../etc/passwd", "passwd"),
        ("two\nlines\u{202e}txt.exe", "two lines txt.exe"),
        ("..", "file"),
        ("", "file"),
    ] {
        assert_eq!(display_name(given), shown);
    }
    assert_eq!(display_name(&format!("{}.docx", "长".repeat(200))), format!("{}.docx", "长".repeat(83)));
    assert!(["nul", "COM1.txt", "a:b", "a."].into_iter().all(is_reserved_on_windows));
    assert!(!["null", "COM10", "a.b"].into_iter().any(is_reserved_on_windows));
}

#[test]
fn clean_up_removes_only_orphans_until_a_limit_is_set_and_then_only_sent_files() {
    let scratch = Scratch::new();
    let (files, call) = (&scratch.files, scratch.call("s"));
    let [stale, older, newer, indexed] =
        ["stale", "older", "newer", "indexed"].map(|name| scratch.send("s", name, name));
    files
        .add_to_knowledge(
            &AttachmentImportRequest { attachment_id: indexed.attachment_id.clone(), encoding: None },
            &call,
        )
        .unwrap();
    let queued = scratch.upload("s", "queued", "queued");
    files.tie("waiting", &call).unwrap();
    let railed = scratch.upload("s", "railed", "railed");
    for (file, days) in [(&stale, 40), (&older, 20), (&newer, 10), (&indexed, 99), (&queued, 99), (&railed, 99)] {
        let age = "UPDATE objects SET used_at = used_at - ?2 * 86400000 WHERE sha256 = ?1";
        files.activity.write(|db| Ok(db.execute(age, (&file.sha256, days))?)).unwrap();
    }
    let orphan = files.objects.path(&"f".repeat(64));
    fs::create_dir_all(orphan.parent().unwrap()).unwrap();
    fs::write(orphan, "orphan").unwrap();

    let stored_after = |rules| {
        files.save_preferences(rules).unwrap();
        assert_eq!(files.clean_up(&call).unwrap().removed, 1);
        files.sent(&call).unwrap().into_iter().filter(|file| file.available).map(|file| file.name).collect::<Vec<_>>()
    };
    let rules = AttachmentPreferences::default;
    assert_eq!(stored_after(rules()), ["stale", "older", "newer", "indexed"]);
    assert_eq!(
        stored_after(AttachmentPreferences { max_age_days: Some(30.0), ..rules() }),
        ["older", "newer", "indexed"]
    );
    // Reading counts as a use, and another process sees that.
    Scratch::open(&scratch.folder).locate("older", None, &call).unwrap();
    assert_eq!(stored_after(AttachmentPreferences { max_cache_bytes: Some(24), ..rules() }), ["older", "indexed"]);
    assert_eq!(stored_after(AttachmentPreferences { max_cache_bytes: Some(1), ..rules() }), ["indexed"]);
    assert!([queued, railed].iter().all(|file| scratch.bytes("s", &file.attachment_id).is_ok()));
    assert_eq!(code_of(scratch.bytes("s", "stale")), "NOT_FOUND");
}

#[test]
fn clean_up_sweeps_the_partial_files_of_dead_processes_only() {
    let scratch = Scratch::new();
    let live = scratch.begin("s", "live.txt");
    scratch.files.write_upload(&live, &["live"]).unwrap();
    let incoming = scratch.path("home/sourcebook/incoming");
    fs::write(incoming.join("dead"), "dead bytes").unwrap();
    for path in entries(&incoming) {
        fs::File::options().write(true).open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    assert_eq!(Scratch::open(&scratch.folder).clean_up(&Call::default()).unwrap().freed_bytes, 10);
    assert_eq!(scratch.files.finish_upload(&live).unwrap().size, 4);
}

#[test]
fn a_message_stops_waiting_for_a_sender_that_has_gone_quiet() {
    let scratch = Scratch::new();
    let (files, call) = (&scratch.files, scratch.call("s"));
    files.announce(&[AnnouncedFile { name: "never.txt".into(), size: 1 }], &call).unwrap();
    assert_eq!(files.tie("m", &call), Ok(1));
    files.arrivals.lock()[0].active_at -= Duration::from_secs(16);
    let lost = LostFile { name: "never.txt".into(), reason: "the upload stopped".into() };
    assert_eq!(files.collect("m", &call).unwrap().lost, [lost]);
    assert!(files.arrivals.lock().is_empty());
}
