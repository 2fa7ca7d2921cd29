use serde_json::json;

use super::*;
use crate::attachments::objects::sharded;
use crate::text::sha256_hex;

#[test]
fn an_old_store_is_imported_once_with_every_name_and_left_as_it_was() {
    let scratch = Scratch::new();
    let old = scratch.path("home/attachments/filefix");
    let object = |content: &str| sharded(&old.join("objects"), &sha256_hex(content));
    for (content, stored) in [("twice", "twice"), ("unlisted", "unlisted"), ("truncated", "trunc")] {
        fs::create_dir_all(object(content).parent().unwrap()).unwrap();
        fs::write(object(content), stored).unwrap();
    }
    fs::write(object("twice").with_extension("tmp"), "scrap").unwrap();
    let row = |content: &str, name: &str, session: &str, at: i64| json!({ "attachmentId": sha256_hex(content), "name": name, "mediaType": "text/plain", "size": content.len(), "sessionId": session, "createdAt": at });
    let rows = [
        row("twice", "a.txt", "s", 1),
        row("twice", "b.txt", "s", 2),
        row("gone", "gone.txt", "s", 3),
        row("truncated", "cut.txt", "s", 4),
    ];
    let manifest = format!("\u{feff}{}\r\n{{torn\r\n{}\r\n{}\r\n{}", rows[0], rows[1], rows[2], rows[3]);
    let association = |session: Option<&str>, name| json!({ "messageId": name, "sessionId": session, "seq": 9, "files": [row("twice", name, "", 0)] });
    fs::write(old.join("manifest.jsonl"), &manifest).unwrap();
    fs::write(
        old.join("associations.jsonl"),
        format!("{}\n{}\n", association(None, "a.txt"), association(Some("t"), "t.txt")),
    )
    .unwrap();

    let listing = |session| {
        let files = scratch.files.sent(&scratch.call(session)).unwrap();
        files.into_iter().map(|file| format!("{} {}", file.name, file.available)).collect::<Vec<_>>()
    };
    assert_eq!(scratch.bytes("s", &sha256_hex("twice")).unwrap(), b"twice");
    assert_eq!(listing("s"), ["a.txt true", "b.txt true", "gone.txt false", "cut.txt false"]);
    assert_eq!(listing("t"), ["t.txt true"]);
    assert_eq!(
        scratch.files.locate(&sha256_hex("twice"), Some("a.txt"), &scratch.call("s")).unwrap().attachment.name,
        "a.txt"
    );
    assert_eq!(code_of(scratch.bytes("u", &sha256_hex("twice"))), "NOT_FOUND");
    assert_eq!(scratch.bytes("u", &sha256_hex("unlisted")).unwrap(), b"unlisted");
    assert_eq!(code_of(scratch.bytes("u", &sha256_hex("unlisted")[..8])), "NOT_FOUND");
    assert_eq!(scratch.files.clean_up(&Call::default()).unwrap().removed, 0);
    assert_eq!(fs::read_to_string(old.join("manifest.jsonl")).unwrap(), manifest);

    // What a limit removes does not come back when the old store changes.
    scratch.files.save_preferences(AttachmentPreferences { max_cache_bytes: Some(1), ..Default::default() }).unwrap();
    assert_eq!(scratch.files.clean_up(&Call::default()).unwrap().removed, 2);
    fs::write(old.join("manifest.jsonl"), format!("{manifest}\n{}", row("late", "late.txt", "t", 5))).unwrap();
    assert_eq!(listing("t"), ["t.txt false", "late.txt false"]);
    assert_eq!(fs::read(object("twice")).unwrap(), b"twice");
}

#[test]
fn the_old_vision_model_applies_until_another_is_chosen() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("home")).unwrap();
    fs::write(scratch.path("home/uploadux-vision.json"), r#"{"provider": "p", "model": "old"}"#).unwrap();
    assert_eq!(scratch.files.preferences().unwrap().model.unwrap(), "old");
    let cleared = AttachmentPreferences { model: Some(String::new()), ..Default::default() };
    assert_eq!(scratch.files.save_preferences(cleared).unwrap().model.unwrap(), "");
}
