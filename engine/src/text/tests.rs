use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::extract::PageAnchor;

fn terms(text: &str) -> String {
    let mut terms = Vec::new();
    analyse(text, |token| terms.push(token.spelling()));
    terms.join(" ")
}

/// The places of the notes that `query` finds, best first.
fn found(notes: &[&str], query: &Query) -> Vec<usize> {
    ranked(notes, query).passages.iter().map(|passage| passage.document).collect()
}

fn ranked(notes: &[&str], query: &Query) -> Ranking {
    let tally = |note: &&str| Ranker::of_text(note, &[], Chunking::default()).tally(query, &[]);
    rank_pooled(query, &notes.iter().map(tally).collect::<Vec<_>>(), 8, |at| Ok(notes[at].into())).unwrap()
}

#[test]
fn spellings_of_one_word_give_the_same_terms() {
    for (one, other) in [
        ("資料庫裡", "资料库里"),
        ("\u{2F42}件 \u{2ED3}度", "文件 长度"),
        ("ＡＰＩ　Ｃ＋＋", "api c++"),
        ("ｶﾞｲﾄﾞ", "ガイド"),
        ("\u{1112}\u{1161}\u{11AB}글", "한글"),
        ("cafe\u{301} ﬁle", "Café file"),
        ("data\u{AD}base", "database"),
        ("数据\n库", "数据库"),
    ] {
        assert_eq!(terms(one), terms(other));
    }
}

#[test]
fn identifiers_and_symbols_are_found_whole_and_by_their_parts() {
    assert_eq!(terms("getUserName"), "get user name getusernam");
    assert_eq!(terms("get_user_name"), "get user name getusernam");
    assert_eq!(terms("HTTPServer URLs"), "http server httpserver url urls");
    assert_eq!(terms("UE4.27"), "ue 4 ue4 27 4_27");
    assert_eq!(terms("用C++和C#"), "用 c c++ 和 c c#");
    assert_eq!(terms("OPS-2041"), "op ops 2041 ops2041");
    assert_eq!(terms("端口😀"), "端 口 端口 😀");
}

#[test]
fn the_closest_note_comes_first() {
    let notes = [
        "nginx 端口改成 8443",
        "nginx 日志轮转",
        "用C++写插件",
        "用C#写插件",
        "维生素C",
        "bump to 3.10.2",
        "10 of 3 or 2",
        "The servers were restarting",
    ];
    for (query, best) in
        [("端口", 0), ("nginx 端口是什么？", 0), ("C++", 2), ("c#", 3), ("3.10.2", 5), ("how to restart a server", 7)]
    {
        assert_eq!(found(&notes, &Query::new(query))[0], best, "{query}");
    }
}

#[test]
fn a_phrase_filters_unless_it_is_nowhere() {
    let notes = ["the pool of connection handles", "a connection pool leaks"];
    assert_eq!(found(&notes, &Query::new("\"connection pool\"")), [1]);
    let ranking = ranked(&notes, &Query::new("“pool connection”"));
    assert_eq!((ranking.passages.len(), ranking.phrase_not_found), (2, true));
    assert_eq!(found(&notes, &Query::new("pool").excluding(&["Leaks".into()])), [0]);
}

#[test]
fn wordings_are_fused_and_a_poor_match_is_weak() {
    let notes = ["rotate the logs daily", "日志每天轮转", "unrelated"];
    assert_eq!(found(&notes, &Query::fused(["log rotation", "日志轮转"], false)).len(), 2);
    assert!(!ranked(&notes, &Query::new("日志怎么轮转")).weak);
    assert!(ranked(&notes, &Query::new("daily espresso grinder settings")).weak);
}

#[test]
fn one_document_does_not_crowd_out_the_rest() {
    let section = format!("# Backup\n{}\n", "backup the backup disk now. ".repeat(10));
    let ranking = found(&[&section.repeat(30), "Among many other chores there is a backup."], &Query::new("backup"));
    assert!(ranking[..6].contains(&1), "{ranking:?}");
}

#[test]
fn chunks_break_at_pages_and_at_headings_outside_code() {
    let body = "word ".repeat(50);
    let text = format!("# One\n{body}\n```sh\n# comment\n```\n## Two\nshort\nnext page");
    let outline = Outline::new(&text);
    let chunks = Chunking::default().cut(&text, &outline, &[PageAnchor { page: 2, start_line: 8, name: None }]);
    assert_eq!(chunks.iter().map(|chunk| chunk.start_line).collect::<Vec<_>>(), [1, 6, 8]);
    assert_eq!(outline.above(text.len()).collect::<Vec<_>>(), ["Two", "One"]);
}

#[test]
fn matches_are_given_in_utf16() {
    let text = "😀 口 Ports 端口";
    assert_eq!(utf16_ranges(text, &Query::new("port 端口").matches(text)), [[5, 10], [11, 13]]);
}

#[test]
fn lines_are_counted_and_sliced() {
    let lines = Lines::new("a\n\nbc\n");
    assert_eq!((lines.count(), lines.line_at(3), lines.span(2, 9), lines.span(1, 1)), (3, 3, 2..5, 0..1));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn chunks_and_passages_are_exact_slices(text in "(ab|端口|# |\n|\n| |。|😀|\r\n|e\u{301}){0,300}", size in 8..60usize) {
        let chunking = Chunking { size, overlap: size / 3 };
        let (lines, mut covered) = (Lines::new(&text), 0);
        for chunk in chunking.cut(&text, &Outline::new(&text), &[]) {
            prop_assert!(text[covered..chunk.range.start.max(covered)].trim().is_empty());
            prop_assert!(text[chunk.range.clone()].replace('\r', "").chars().count() <= size);
            prop_assert_eq!(chunk.start_line, lines.line_at(chunk.range.start));
            covered = chunk.range.end;
        }
        prop_assert!(text[covered..].trim().is_empty());

        let mut passages = Ranker::of_text(&text, &[], chunking).search(&Query::new("ab 端口"), 20).passages;
        passages.sort_by_key(|passage| passage.range.start);
        prop_assert!(passages.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        for Passage { range, start_line, end_line, text: slice, .. } in passages {
            prop_assert_eq!(&text[range.clone()], slice);
            prop_assert_eq!((start_line, end_line), (lines.line_at(range.start), lines.line_at(range.end - 1)));
        }
    }

    #[test]
    fn any_text_is_a_query_and_gives_storable_terms(text in "(\\PC|[\"+#._ -]|[a-cA-C1]){0,40}") {
        Ranker::of_text(&text, &[], Chunking::default()).search(&Query::new(&text), 3);
        let storable = |one: char| !one.is_ascii() || one.is_ascii_lowercase() || "0123456789_+# ".contains(one);
        prop_assert!(terms(&text).chars().all(storable));
    }
}
