use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Each citation of at least this role, as `name lines pages`.
fn found(answer: &str, role: Role) -> Vec<String> {
    let describe = |citation: &Citation| {
        let ranges = |mark, ranges: &[std::ops::RangeInclusive<u32>]| -> String {
            ranges.iter().map(|range| format!(" {mark}{}-{}", range.start(), range.end())).collect()
        };
        let Place { lines, pages, .. } = &citation.place;
        format!("{}{}{}", citation.target.name(), ranges('L', lines), ranges('P', pages))
    };
    find_citations(answer).citations.iter().filter(|citation| citation.role >= role).map(describe).collect()
}

fn assert_certain(cases: &[(&str, &[&str])]) {
    let outcomes = cases.iter().map(|&(answer, expected)| (answer, expected, found(answer, Role::Certain)));
    let wrong: Vec<_> = outcomes.filter(|(_, expected, found)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn files_are_found_with_their_places() {
    assert_certain(&[
        ("It restarts (notes/deploy.md:40-52).", &["notes/deploy.md L40-52"]),
        ("见 deploy.md 第40–52行。", &["deploy.md L40-52"]),
        ("根据部署手册.md第 3 行到第 5 行", &["部署手册.md L3-5"]),
        ("详见`notes/部署 手册.md:3`。", &["notes/部署 手册.md L3-3"]),
        ("（报告(终稿).pdf 第十二页）", &["报告(终稿).pdf P12-12"]),
        ("See report.pdf p.3 and slides.pptx, slide 4.", &["report.pdf P3-3", "slides.pptx P4-4"]),
        ("(report.pdf, pp. 3–5, lines 10 to 12)", &["report.pdf L10-12 P3-5"]),
        ("Lines 40-52 of `deploy.md` cover it.", &["deploy.md L40-52"]),
        ("`deploy.md` (lines 3 and 7) covers it.", &["deploy.md L3-3 L7-7"]),
        ("In src/__init__.py:12:5 it fails", &["src/__init__.py L12-12"]),
        ("deploy.md#L40-L52", &["deploy.md L40-52"]),
        ("deploy.md:3, 7-9.", &["deploy.md L3-3 L7-9"]),
        ("deploy.md:3, 30 seconds later", &["deploy.md L3-3"]),
        ("deploy.md:140-52", &["deploy.md L140-152"]),
        (r"(C:\work\_old\a.md:2)", &[r"C:\work\_old\a.md L2-2"]),
        ("(Makefile:12)", &["Makefile L12-12"]),
        ("[the guide](docs/my%20guide.md#L4-L6)", &["docs/my guide.md L4-6"]),
        ("[deploy.md:4](notes/deploy.md)", &["notes/deploy.md L4-4"]),
        ("(attachment:0a1b2c3d4e5f:7)", &["attachment:0a1b2c3d4e5f L7-7"]),
        ("According to deploy.md, it restarts.", &["deploy.md"]),
        ("It restarts (a.md, b.pdf).", &["a.md", "b.pdf"]),
    ]);
}

#[test]
fn addresses_end_where_the_sentence_goes_on() {
    assert_certain(&[
        ("价格是20元（https://a.example/p?x=1）。", &["https://a.example/p?x=1"]),
        ("来源：https://a.example/p，以及其他", &["https://a.example/p"]),
        ("根据https://a.example/p的说明", &["https://a.example/p"]),
        ("来源：https://a.example/wiki/北京。", &["https://a.example/wiki/北京"]),
        ("It is so (https://a.example/Rust_(language)).", &["https://a.example/Rust_(language)"]),
        ("It is so. <https://a.example/p>", &["https://a.example/p"]),
        ("It is so (url:https://a.example/p:3-4).", &["url:https://a.example/p L3-4"]),
        ("It is [so][guide].\n\n[guide]: https://a.example/p", &["https://a.example/p"]),
        ("[The report](https://a.example/r.pdf), p. 4, has it.", &["https://a.example/r.pdf P4-4"]),
    ]);
}

#[test]
fn a_marker_stands_for_its_entry() {
    let both: &[&str] = &["a.md L3-3", "https://b.example/p"];
    assert_certain(&[
        ("One [1]. Two [2].\n\n[1] a.md:3\n[2] A title, https://b.example/p", both),
        ("One [1][2].\n\n[1]: a.md:3\n[2]: https://b.example/p", both),
        ("一【1】，二【2】。\n\n参考资料：\n1. a.md 第3行\n2. [标题](https://b.example/p)", both),
        ("One[^a], two[^b].\n\n[^a]: a.md:3\n[^b]: https://b.example/p", both),
        ("Both [1, 2].\n\nSources: [1] a.md:3; [2] https://b.example/p", both),
        ("One¹ and two².\n\n¹ a.md:3\n² https://b.example/p", both),
        ("`items[1]` is the second, and [3] is nothing.", &[]),
    ]);
}

#[test]
fn a_mention_is_no_citation() {
    for answer in [
        "```\ncat a.md:3 https://a.example/p\n```",
        "I will edit notes/deploy.md and create `src/main.rs` next.",
        "Open https://a.example/login in a browser.",
        "Run `curl https://a.example/health` to check.",
        "It listens on http://localhost:3000 and db.internal:5432 at 10:30.",
        "Set the endpoint to:\n\nhttps://api.a.example/v1",
        "请访问 https://a.example/signup 注册，然后修改 config.yaml：8080 是端口。",
        "You can [download it](https://a.example/get) today.",
        "The settings file (settings.md) has 200 lines; deploy.md（200 行）也是。",
        "![diagram](https://a.example/d.png) Node.js 22 uses python:3.12.",
        "The guide has \"see the notes in other.md:3 before you deploy anything\" in it.",
    ] {
        assert_eq!(found(answer, Role::Certain), [""; 0], "{answer}");
    }
}

#[test]
fn a_placed_quotation_may_start_with_a_link() {
    let answer = "原文如下（index.md:3）：\n\n> [队列入门](./queues.md)：先理解通用模型和应用场景。";
    assert_eq!(found(answer, Role::Mention), ["index.md L3-3"]);
    assert!(find_citations(answer).quotes[0].words.starts_with("[队列入门]"));
}

#[test]
fn quotations_are_told_from_terms() {
    let claims = |answer: &str| -> Vec<_> {
        find_citations(answer).quotes.into_iter().map(|quote| (quote.words, quote.claim)).collect()
    };
    let one = |words: &str, claim| vec![(words.to_owned(), claim)];
    assert_eq!(claims("The \"blue-green\" way, 即“蓝绿部署”, isn't the users' 5\" disk."), []);
    assert_eq!(
        claims("It says \"use the \"fast\" mode at all times\"."),
        one("use the \"fast\" mode at all times", Claim::Firm)
    );
    assert_eq!(claims("文档写道：「不支持回滚」"), one("不支持回滚", Claim::Firm));
    assert_eq!(
        claims("A \"zero downtime rolling deploy\" helps."),
        one("zero downtime rolling deploy", Claim::Tentative)
    );
    assert_eq!(claims("You asked \"how do I roll this back\"."), one("how do I roll this back", Claim::Aside));
    assert_eq!(claims("> One line,\n> and two more.\n> — a.md:3"), one("One line,\nand two more.", Claim::Firm));
    assert_eq!(claims("> It is all on one line. (a.md:3)"), one("It is all on one line.", Claim::Firm));
    assert_eq!(claims("> **a.md:3**: It is all on one line."), one("It is all on one line.", Claim::Firm));
}

#[test]
fn a_citation_after_a_full_stop_supports_the_sentence_before_it() {
    let answer = "First thing. It takes 30 s. (a.md:3) 第二句有 5 个。[1]第三句。\n\n[1] b.md:1";
    let citations = find_citations(answer).citations;
    let supported: Vec<_> =
        citations.iter().map(|one| (&answer[one.supports.clone()], one.figures.join(" "))).collect();
    assert_eq!(supported, [("It takes 30 s. (a.md:3)", "30".into()), ("第二句有 5 个。[1]", "5".into())]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_range_is_a_slice_of_the_answer(parts in prop::collection::vec(prop::sample::select(&[
        "a.md", ":3", "-5", " ", "\n", "\n\n", "> ", "\"", "“", "”", "'", "(", ")", "（", "[", "]", "[1]", "[1]: ", "`", "```",
        "https://a.example/p", "第3行", "p. 4", "——", "。", ". ", "some more words here", "这里有很多汉字", "|", "- ", "《", "》",
        "Sources:", "![", "](", "¹", "\r\n", "    ", "：",
    ][..]), 0..30)) {
        let answer = parts.concat();
        let Findings { citations, quotes, .. } = find_citations(&answer);
        let of_citations = citations.iter().flat_map(|one| [&one.span, &one.supports]);
        for range in of_citations.chain(quotes.iter().flat_map(|one| [&one.span, &one.lead_in])) {
            prop_assert!(answer.get(range.clone()).is_some());
        }
        prop_assert!(citations.is_sorted_by_key(|one| one.span.start) && quotes.is_sorted_by_key(|one| one.span.start));
    }
}
