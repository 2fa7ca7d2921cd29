use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn phrases<'a>(text: &'a str, phrase: &str) -> Vec<&'a str> {
    let phrase = Phrase::new(phrase, Rules::Phrase);
    Folded::new(text, Rules::Phrase).find_all(&phrase).map(|range| &text[range]).collect()
}

fn quoted<'a>(text: &'a str, words: &str) -> Option<Vec<&'a str>> {
    let folded = Folded::new(text, Rules::Quotation);
    let found = Quotation::new(words).find_all(&folded).next()?;
    Some(found.into_iter().map(|range| &text[range]).collect())
}

#[test]
fn a_phrase_ignores_case_width_space_and_the_style_of_marks() {
    assert_eq!(phrases("月額２０００円", "2000 円"), ["２０００円"]);
    assert_eq!(phrases("Output\n  PRICE, output price", "output price"), ["Output\n  PRICE", "output price"]);
    assert_eq!(phrases("It’s 2020–2021 “now”", "it's 2020-2021 \"now\""), ["It’s 2020–2021 “now”"]);
    assert_eq!(phrases("the ﬁle Cafe\u{301}", "file café"), ["ﬁle Cafe\u{301}"]);
    assert_eq!(phrases("專業版價格", "专业版价格"), ["專業版價格"]);
    assert_eq!(phrases("发布的Nova模型支持128K", "nova"), ["Nova"]);
}

#[test]
fn a_match_cuts_no_word_or_number() {
    for (text, phrase) in [
        ("11.25", "1.2"),
        ("1.2.3", "1.2"),
        ("1.2.3", "2.3"),
        ("1,000", "1"),
        ("at -5 degrees", "5 degrees"),
        ("unsupported", "supported"),
        ("you can't", "you can"),
        ("not able", "notable"),
        ("1 2", "12"),
        ("10²", "102"),
        ("anything", " "),
    ] {
        assert_eq!(phrases(text, phrase), [""; 0], "{phrase} in {text}");
    }
    assert_eq!(phrases("unsupported, supported. In 1.2. 3-5", "supported"), ["supported"]);
    assert_eq!(phrases("In 1.2. 3 more", "1.2"), ["1.2"]);
    assert_eq!(phrases("3-5 days", "5 days"), ["5 days"]);
    let inside = Phrase::new("support", Rules::Phrase);
    assert_eq!(Folded::new("Unsupported", Rules::Phrase).find_anywhere(&inside).next(), Some(2..9));
}

#[test]
fn a_quotation_ignores_layout_and_markup() {
    for (text, words) in [
        ("Run **`make all`** before\nyou [deploy](../deploy.md#top).", "run make all before you deploy."),
        ("> ## Limits\n> - at most 5\n> - never 6", "Limits - at most 5 - never 6"),
        ("// Retries are\n// capped at five", "Retries are capped at five"),
        ("| port | 8080 |", "port 8080"),
        ("默认端口为 8080，可用「--port」修改。", "默认端口为８０８０,可用“--port”修改"),
        ("a well-known rule — mostly", "a well-known rule—mostly"),
        ("set max\\_size to _one_", "set `max_size` to one"),
    ] {
        assert!(quoted(text, words).is_some(), "{words} in {text}");
    }
}

#[test]
fn a_quotation_never_ignores_a_word_digit_sign_or_negation() {
    for (text, words) in [
        ("the limit is 30 seconds", "the limit is 300 seconds"),
        ("the limit is 1.5 seconds", "the limit is 15 seconds"),
        ("the offset is -5 here", "the offset is 5 here"),
        ("偏移量为-5度", "偏移量为5度"),
        ("takes 3-5 days", "takes 35 days"),
        ("is 2*3 wide", "is 23 wide"),
        ("when a > b holds", "when a b holds"),
        ("pass --force to it", "pass force to it"),
        ("uses 5 MB at most", "uses 5 Mb at most"),
        ("this is not supported", "this is supported"),
        ("this is not supported", "this is … supported"),
        ("该接口不支持并发写入", "该接口……支持并发写入"),
        ("first this, then that", "then that … first this"),
    ] {
        assert_eq!(quoted(text, words), None, "{words} in {text}");
    }
}

#[test]
fn an_ellipsis_stands_for_words_left_out() {
    let text = "Backups run nightly, but not on holidays, and are kept for 30 days.";
    for words in ["Backups run nightly ... are kept for 30 days.", "…backups run nightly […] are kept for 30 days…"]
    {
        assert_eq!(quoted(text, words).unwrap(), ["Backups run nightly", "are kept for 30 days"]);
    }
    assert_eq!(quoted(text, "…"), None);
}

#[test]
fn a_quotation_may_not_start_just_after_a_negation_that_the_answer_omits() {
    let (text, quotation) = ("本版本不支持多线程下载", Quotation::new("支持多线程下载"));
    let start = text.find('支').unwrap();
    assert!(quotation.drops_negation(text, start, "文档说"));
    assert!(!quotation.drops_negation(text, start, "文档说它并不"));
    assert!(!Quotation::new("safe to retry").drops_negation("The knot safe to retry", 9, ""));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_text_holds_itself_and_every_match_is_a_slice(text in "[a-cA1-2 \n*_#>|.,\\[\\]()—“不端口Ａ１éﬁ…İ-]{0,40}") {
        for rules in [Rules::Phrase, Rules::Quotation] {
            let (folded, whole) = (Folded::new(&text, rules), Phrase::new(&text, rules));
            prop_assert_eq!(folded.find_anywhere(&whole).count(), usize::from(!whole.is_empty()));
            for (start, c) in folded.as_str().char_indices() {
                prop_assert!(text.get(folded.in_original(start..start + c.len_utf8())).is_some());
            }
        }
    }
}
