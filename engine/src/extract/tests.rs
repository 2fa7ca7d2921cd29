use encoding_rs::{BIG5, Encoding, GB18030, GBK, SHIFT_JIS};

use super::*;

fn read(bytes: impl AsRef<[u8]>, hints: ReadHints) -> Result<Document> {
    Reader::new(ParserCommand::default()).read(bytes.as_ref(), &hints, &Cancel::new())
}

fn named(name: &str) -> ReadHints {
    ReadHints { name: Some(name.into()), ..ReadHints::default() }
}

fn fetched(content_type: &str) -> ReadHints {
    let url = Some("https://a.example/".into());
    ReadHints { content_type: Some(content_type.into()), url, html: HtmlRendering::Visible, ..ReadHints::default() }
}

fn encoded(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    encoding.encode(text).0.into()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn detects_legacy_encodings() {
    for (encoding, stated, text) in [
        (GB18030, "GBK", "镕基金会的𠮷田先生负责本次采购。"),
        (BIG5, "Big5", "這份文件說明了資料庫遷移的步驟與風險。"),
        (SHIFT_JIS, "Shift_JIS", "この文書はデータベース移行の手順を説明します。"),
    ] {
        let document = read(encoded(encoding, text), named("名单.md")).unwrap();
        assert_eq!((document.text.as_str(), document.encoding.as_deref()), (text, Some(stated)));
    }
}

#[test]
fn detection_reaches_past_a_long_ascii_start() {
    let text = format!("{}结论：通过", "all good\n".repeat(8000));
    assert_eq!(read(&text, named("run.log")).unwrap().text, text);
    assert_eq!(read(encoded(GBK, &text), named("run.log")).unwrap().text, text);
}

#[test]
fn a_cut_character_spoils_only_itself() {
    let document = read(&"通知已经发出".as_bytes()[..17], named("cut.log")).unwrap();
    assert_eq!((document.text.as_str(), document.warnings.len()), ("通知已经发\u{FFFD}", 1));
}

#[test]
fn utf16_needs_its_mark_or_its_name() {
    assert_eq!(read(utf16("\u{FEFF}a,b\r\n一,二"), named("t.csv")).unwrap().text, "a,b\n一,二");
    let refusal = read(utf16("a,b"), named("t.csv")).unwrap_err();
    assert!(refusal.code == UNSUPPORTED_FORMAT && refusal.message.contains("`encoding`"));
    let chosen = |encoding: &str| ReadHints { encoding: Some(encoding.into()), ..named("t.csv") };
    assert_eq!(read(utf16("a,b"), chosen("utf-16le")).unwrap().text, "a,b");
    assert_eq!(read("a,b", chosen("klingon")).unwrap_err().code, Code::INVALID_ARGS);
}

#[test]
fn text_files_keep_their_lines() {
    assert_eq!(read("<p>a</p>\r\n\r\n  b", named("page.html")).unwrap().text, "<p>a</p>\n\n  b");
    assert_eq!(read("a\rb", named("mac.txt")).unwrap().text, "a\nb");
    assert_eq!(read("10%\r99%\ndone", named("run.log")).unwrap().text, "10%\r99%\ndone");
    assert_eq!(read("a\r\nb", ReadHints { keep_line_endings: true, ..named("a.txt") }).unwrap().text, "a\r\nb");
}

#[test]
fn bytes_decide_what_a_file_is() {
    let class = |bytes: &[u8], name| sniff(bytes, Some(name)).class;
    assert_eq!(class(b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR", "notes.txt"), FileClass::Image);
    assert_eq!(class(b"%PDF-1.7\n", "notes.txt"), FileClass::Document);
    assert_eq!(class(b"\x7FELF\x02\x01\x01\0\0\0", "notes.txt"), FileClass::Binary);
    for text in ["BMW sales rose", "MZ is a signature", "ID3 tags", "A PDF starts with %PDF-1.7", "\x1B[31mred\x1B[0m"]
    {
        assert_eq!(class(text.as_bytes(), "photo.png"), FileClass::Text, "{text}");
    }
    assert_eq!(read("", named("report.pdf")).unwrap_err().code, DAMAGED);
}

#[test]
fn a_page_is_decoded_as_a_browser_would() {
    let text = |bytes: Vec<u8>, content_type| read(bytes, fetched(content_type)).unwrap().text;
    for head in [
        "<meta charset=gb2312>",
        r#"<meta http-equiv="Content-Type" content="charset=gbk">"#,
        "<!-- <meta charset=big5> -->",
    ] {
        assert_eq!(text(encoded(GBK, &format!("{head}<p>放假通知")), "text/html"), "放假通知", "{head}");
    }
    assert_eq!(text(encoded(BIG5, "<meta charset=gbk><p>通知"), "text/html; charset=\"Big5\""), "通知");
    assert_eq!(text("\u{FEFF}<p>通知".into(), "text/html; charset=gbk"), "通知");
    assert_eq!(text("<meta charset=gbk><p>通知".into(), "text/html"), "通知");
    assert_eq!(text(["<p>通知".as_bytes(), b"\xFF"].concat(), "text/html; charset=utf-8"), "通知\u{FFFD}");
}

#[test]
fn fetched_data_reads_as_lines() {
    let feed = r#"<?xml version="1.0"?><rss version="2.0"><channel><title>News</title><item><title>R&amp;D 2.0</title>
        <pubDate>Mon, 02 Mar 2026</pubDate><description><![CDATA[<p>Now <b>faster</b>.</p>]]></description></item></channel></rss>"#;
    let expected = "## News\n## R&D 2.0\npubDate: Mon, 02 Mar 2026\nNow faster.";
    assert_eq!(read(feed, fetched("application/rss+xml")).unwrap().text, expected);
    assert_eq!(read(feed, named("feed.xml")).unwrap().text, feed);
    assert_eq!(read("{\n\n  \"a\":  1\n}", fetched("application/json")).unwrap().text, "{\n\"a\": 1\n}");
}

#[test]
fn a_spreadsheet_that_is_really_html_is_converted() {
    let document = read("<html><table><tr><td>id<td>名称<tr><td>007<td>螺栓</table>", named("export.xls")).unwrap();
    assert_eq!(document.text, "| id | 名称 |\n| --- | --- |\n| 007 | 螺栓 |\n");
}

#[test]
fn notebooks_give_cells_and_text_output() {
    let notebook = serde_json::json!({
        "metadata": { "kernelspec": { "language": "python" } },
        "cells": [
            { "cell_type": "markdown", "source": ["# Fit\n", "A line."] },
            { "cell_type": "code", "source": "print(2)", "outputs": [
                { "text": ["\u{1B}[1m2\n"] }, { "data": { "image/png": "iVBOR" } }, { "ename": "KeyError", "evalue": "'x'" },
            ] },
        ],
    });
    let document = read(notebook.to_string(), named("fit.ipynb")).unwrap();
    assert_eq!(document.title.as_deref(), Some("Fit"));
    assert_eq!(
        document.text,
        "# Fit\nA line.\n\n```python\nprint(2)\n```\n\n```output\n2\n```\n\n```output\nKeyError: 'x'\n```\n"
    );
    assert_eq!(read(&notebook.to_string()[..40], named("fit.ipynb")).unwrap_err().code, DAMAGED);
}

#[test]
fn rich_text_gives_paragraphs_and_rows() {
    let rtf = r"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1\fcharset134 SimSun;}}{\*\generator x}\f1\'cd\'a8\'d6\'aa\f0  caf\'e9 \u25991?\par
\intbl a\cell b\cell\row\pard {\v secret}end}";
    assert_eq!(read(rtf, named("old.doc")).unwrap().text, "通知 café 文\n\n| a | b |\n| --- | --- |\n\nend\n");
}

#[test]
fn warnings_name_runs_of_pages() {
    assert_eq!(failure::on_pages("Lost", "page", [2].into_iter()).unwrap(), "Lost: page 2.");
    assert_eq!(failure::on_pages("Lost", "slide", [2, 5, 6, 7].into_iter()).unwrap(), "Lost: slides 2, 5-7.");
}

#[test]
fn a_parser_that_cannot_start_is_not_the_files_fault() {
    let reader = Reader::new(ParserCommand { program: "no-such-program".into(), args: Vec::new() });
    assert_eq!(reader.read(b"%PDF-1.7", &named("a.pdf"), &Cancel::new()).unwrap_err().code, PARSER_UNAVAILABLE);
    assert_eq!(reader.read(b"text", &named("a.txt"), &Cancel::new()).unwrap().text, "text");
}
