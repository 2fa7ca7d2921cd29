use encoding_rs::{BIG5, GBK};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::attachments::text_index::Indexer;
use crate::extract::{Document, PageAnchor};

/// Follows `next_offset` to the end, checking each page's lines on the way.
fn read_all(scratch: &Scratch, file: &Attachment, limit: Option<u64>) -> String {
    let (mut joined, mut line, mut next) = (String::new(), 1, Some(0));
    while let Some(offset) = next {
        let page =
            scratch.read(file, AttachmentReadRequest { offset: Some(offset), limit, ..Default::default() }).unwrap();
        assert_eq!((page.offset, page.start_line), (joined.len() as u64, Some(line)));
        assert!(page.text.len() as u64 <= limit.unwrap_or(40_000).max(4));
        line += page.text.matches('\n').count() as u32;
        joined.push_str(&page.text);
        next = page.next_offset;
    }
    joined
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn pages_join_to_the_original(unit in "(a|中|😀|é|\n|\r\n){1,12}", repeats in 1..3000usize, limit in 1..200u64) {
        let (scratch, original) = (Scratch::new(), unit.repeat(repeats));
        let file = scratch.upload("s", "a.txt", &original);
        prop_assert_eq!(&read_all(&scratch, &file, Some(limit + original.len() as u64 / 40)), &original);
        prop_assert_eq!(&read_all(&scratch, &file, None), &original);
    }
}

#[test]
fn an_offset_or_limit_inside_a_character_still_gives_whole_characters() {
    let scratch = Scratch::new();
    let file = scratch.upload("s", "a.txt", "a😀中");
    let read = |offset, limit| {
        let page = scratch.read(&file, AttachmentReadRequest { offset: Some(offset), limit, ..Default::default() });
        page.map(|page| (page.offset, page.text, page.next_offset))
    };
    assert_eq!(read(3, None), Ok((1, "😀中".into(), None)));
    assert_eq!(read(1, Some(1)), Ok((1, "😀".into(), Some(5))));
    assert_eq!(read(8, None), Ok((8, String::new(), None)));
    assert_eq!(code_of(read(9, None)), "INVALID_ARGS");
}

#[test]
fn small_and_large_files_read_the_same_in_any_encoding() {
    let scratch = Scratch::new();
    for lines in [3, 60_000] {
        let original = "plain ascii line here\r\n".repeat(lines)
            + &"這是一份關於季度銷售情況的報告，請大家查看。\r\n".repeat(lines / 3);
        let utf16: Vec<u8> =
            "\u{feff}".encode_utf16().chain(original.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        let with_bom = format!("\u{feff}{original}").into_bytes();
        for bytes in
            [GBK.encode(&original).0.into(), BIG5.encode(&original).0.into(), utf16, with_bom, original.clone().into()]
        {
            assert!(read_all(&scratch, &scratch.upload("s", "a.log", bytes), Some(400_000)) == original);
        }
    }
}

#[test]
fn a_named_encoding_overrides_detection_and_a_deleted_cache_is_rebuilt() {
    let scratch = Scratch::new();
    let file =
        scratch.upload("s", "a.txt", "宽".encode_utf16().chain([10]).flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let read =
        |label: &str| scratch.read(&file, AttachmentReadRequest { encoding: Some(label.into()), ..Default::default() });
    assert_eq!(read("utf-16le").unwrap().text, "宽\n");
    fs::remove_dir_all(scratch.path("home/sourcebook/texts")).unwrap();
    assert_eq!(read("utf-16le").unwrap().text, "宽\n");
    assert_eq!(code_of(read("klingon")), "INVALID_ARGS");
}

#[test]
fn html_is_converted_and_a_binary_is_named() {
    let scratch = Scratch::new();
    let read = |name, bytes: &[u8]| scratch.read(&scratch.upload("s", name, bytes), Default::default()).unwrap();
    let markup = b"<html><body><h1>Title</h1><script>hidden()</script><p>Body text.</p></body></html>";
    assert!(!read("a.html", markup).text.contains(['<', '(']));
    assert_eq!(read("a.txt", markup).text.as_bytes(), markup);
    let archive = read("a.txt", b"\x1f\x8b\x08\0\0\0\0\0").outline;
    assert_eq!((archive.binary, &*archive.kind), (true, "compressed archive"));
}

#[test]
fn a_query_finds_exact_passages_anywhere_in_a_long_text() {
    let scratch = Scratch::new();
    let filler = "Routine entry with nothing of note in it at all, written to fill the page.\n".repeat(30_000);
    let original = format!("{filler}数据库的备份端口是 5433。\n{filler}");
    let file = scratch.upload("s", "a.log", &original);
    let ask = |query: &str| {
        let page = scratch.read(&file, AttachmentReadRequest { query: Some(query.into()), ..Default::default() });
        page.unwrap().passages.unwrap()
    };
    let best = ask("备份端口").remove(0);
    assert!(best.text.contains("5433") && (best.start_line..=best.end_line).contains(&30_001));
    assert!(original[best.offset as usize..].starts_with(&best.text));
    assert!(ask("zebra").is_empty());
}

#[test]
fn pages_take_up_their_own_bytes_even_when_some_are_empty() {
    let text = "one\n\nthree\n三\n";
    let anchors =
        [(1, 1), (2, 3), (3, 3), (4, 9)].map(|(page, start_line)| PageAnchor { page, start_line, name: None });
    let mut indexer = Indexer::default();
    indexer.feed(text.as_bytes());
    let index = indexer.finish(Document { pages: Some(anchors.into()), ..Document::default() }, text);
    assert_eq!(index.pages().map(|(_, range)| range).collect::<Vec<_>>(), [0..5, 5..5, 5..15, 15..15]);
    assert_eq!(index.pages_in(4..6).map(|(anchor, _)| anchor.page).collect::<Vec<_>>(), [1, 3]);
}
