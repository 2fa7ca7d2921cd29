use std::cmp::Ordering;

use bigdecimal::BigDecimal;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::date::{epoch_day, row_day};
use super::number::Decimal;
use super::request::EpochUnit;
use super::tree::{Item, Tree, Type};
use super::{FeedRequest, FeedTool, Pointer, query};
use crate::{Cancel, Code};

const NUMBER: &str = r"-?(0|[1-9][019]{0,24})(\.[019]{1,24})?([eE][+-]?0{0,2}[0-9]{1,2})?";

fn compare(left: &str, right: &str) -> Ordering {
    Decimal::new(left.as_bytes()).compare(&Decimal::new(right.as_bytes()))
}

fn any_json() -> impl Strategy<Value = Value> {
    let text = "[a-c\"\\\\\n\u{1}!#中😀]{0,20}";
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        text.prop_map(Value::from)
    ];
    scalar.prop_recursive(4, 40, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
            prop::collection::vec((text, inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

fn rebuilt(item: Item<'_>) -> Value {
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    match item.kind() {
        Type::Array => item.children().map(rebuilt).collect(),
        Type::Object => item.children().map(|member| (text(&member.key()), rebuilt(member))).collect(),
        Type::String => text(&item.string().unwrap()).into(),
        _ => serde_json::from_slice(item.token()).unwrap(),
    }
}

/// The unprefixed code that a document is refused with, when nothing in it is indexed.
fn refusal(text: &str) -> Option<String> {
    let fault = Tree::new(text.as_bytes(), 0).err()?;
    Some(fault.of(FeedTool::Date).code.as_str().replace("JSON_SELECTION_", ""))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(6901),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn numbers_compare_as_big_decimals_do(left in NUMBER, right in NUMBER) {
        let exact = |token: &str| token.parse::<BigDecimal>().unwrap();
        prop_assert_eq!(compare(&left, &right), exact(&left).cmp(&exact(&right)));
    }

    #[test]
    fn a_respelled_number_is_equal_and_its_nearest_neighbour_is_not(token in NUMBER) {
        let exact: BigDecimal = token.parse().unwrap();
        let above = &exact + "1e-130".parse::<BigDecimal>().unwrap();
        prop_assert_eq!(compare(&token, &exact.to_scientific_notation()), Ordering::Equal);
        prop_assert_eq!(compare(&token, &exact.to_plain_string()), Ordering::Equal);
        prop_assert_eq!(compare(&token, &above.to_plain_string()), Ordering::Less);
    }

    #[test]
    fn the_index_holds_what_was_written(value in any_json(), is_pretty: bool) {
        let text = if is_pretty { format!("{value:#}") } else { value.to_string() };
        prop_assert_eq!(rebuilt(Tree::new(text.as_bytes(), 64).unwrap().root()), value);
    }

    #[test]
    fn damage_is_refused_exactly_when_serde_refuses_it(value in any_json(), at: prop::sample::Index, patch in r#"[\[\]{}",:\\ 0.u\x00-]{0,2}"#) {
        let mut characters: Vec<char> = value.to_string().chars().collect();
        let at = at.index(characters.len());
        characters.splice(at..=at, patch.chars());
        let text: String = characters.into_iter().collect();
        let ours = refusal(&text).filter(|code| code != "DUPLICATE_KEY");
        prop_assert_eq!(ours.is_some(), serde_json::from_str::<Value>(&text).is_err(), "{}", text);
    }

    #[test]
    fn a_pointer_displays_as_it_was_written(text in "(/([a中]|~0|~1){0,3}){0,4}") {
        prop_assert_eq!(Pointer::parse(&text).unwrap().to_string(), text);
    }
}

#[test]
fn exponents_may_be_of_any_size() {
    let (huge, one_less) = (format!("1{}", "0".repeat(40)), "9".repeat(40));
    assert_eq!(compare(&format!("1e{huge}"), &format!("10e{one_less}")), Ordering::Equal);
    assert_eq!(compare(&format!("1e{huge}"), &format!("9.9e{one_less}")), Ordering::Greater);
    assert_eq!(compare(&format!("-1e-{huge}"), &format!("-1e-{one_less}")), Ordering::Greater);
    assert_eq!(compare(&format!("1e-{huge}"), &format!("-0.0e{huge}")), Ordering::Greater);
    assert_eq!(compare("-0", "0e5"), Ordering::Equal);
}

#[test]
fn the_checks_reach_values_that_are_not_indexed() {
    let wide: String = (0..100).map(|key| format!("\"k{key}\":0,")).collect();
    let cases = [
        (r#"[[{"a":1,"\u0061":2}]]"#.to_owned(), Some("DUPLICATE_KEY")),
        (format!("[{{{wide}\"k7\":0}}]"), Some("DUPLICATE_KEY")),
        (format!("[{{{wide}\"in\":{{\"k7\":0}}}}]"), None),
        (r#"[["\ud83d"]]"#.to_owned(), Some("INVALID_UNICODE")),
        (r#"[["\ude00\ud83d"]]"#.to_owned(), Some("INVALID_UNICODE")),
        (r#"[["\ud83d\ude00"]]"#.to_owned(), None),
        ("[".repeat(64) + &"]".repeat(64), None),
        ("[".repeat(65) + &"]".repeat(65), Some("PARSE_LIMIT_EXCEEDED")),
    ];
    for (text, code) in cases {
        assert_eq!(refusal(&text).as_deref(), code, "{text}");
    }
    for text in
        ["", "[01]", "[1.]", "[-]", "[1e]", "[+1]", "[NaN]", "[1,]", "[] []", "{'a':1}", "[\"\t\"]", "[\"\\u+123\"]"]
    {
        assert_eq!(refusal(text).as_deref(), Some("INVALID_JSON"), "{text}");
    }
}

#[test]
fn a_date_with_one_reading_gives_the_day_that_it_names() {
    let spellings = "2025-07-09|2025-07-09T23:59:59Z|2025-07-09T00:00:00.123456789Z|2025-07-09T00:30:00+08:00|\
        2025-07-09T23:30:00-0700|2025-07-09T08:00:00|2025-07-09 08:00:00|2025-07-09 08:00|2025/07/09|2025/7/9 8:00|\
        2025.07.09|20250709|2025年7月9日|2025年07月09日 08:00|2025年7月9日8时30分|July 9, 2025|9 Jul 2025|\
        Wed, 09 Jul 2025 08:00:00 GMT";
    for text in spellings.split('|') {
        assert_eq!(row_day(text.as_bytes()), Some(jiff::civil::date(2025, 7, 9)), "{text}");
    }
}

#[test]
fn anything_else_is_no_date() {
    let spellings = "|2025|2025-07|2025-02-29|2025-13-01|07/09/2025|9.7.2025|25/07/09|2025-07-09T24:00:00Z|\
        2025-07-09T08:61:00Z|2025-07-09T|2025-07-091|2025-07-0912:00|2025-07-09T08:00:00+25:00|2025-07-09 or later|\
        before July 9, 2025|July 9-11, 2025|7月9日|1752019200";
    for text in spellings.split('|') {
        assert_eq!(row_day(text.as_bytes()), None, "{text}");
    }
}

#[test]
fn an_epoch_is_read_in_utc() {
    let day = |count: &str, unit| epoch_day(count.as_bytes(), unit).map(|day| day.to_string());
    assert_eq!(day("1752105599.9", EpochUnit::Seconds).unwrap(), "2025-07-09");
    assert_eq!(day("1752105600000", EpochUnit::Milliseconds).unwrap(), "2025-07-10");
    assert_eq!(day("-1", EpochUnit::Seconds).unwrap(), "1969-12-31");
    assert_eq!(day("1752105600000", EpochUnit::Seconds), None);
}

#[test]
fn a_cancelled_walk_stops() {
    let feed = Value::from(vec![json!({ "a": "x" }); 5000]).to_string();
    let request = json!({ "arrayPointer": "", "project": [{ "name": "a", "pointer": "/a" }] });
    let request = FeedRequest::from_value(FeedTool::Projection, request).unwrap();
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(query(FeedTool::Projection, feed.as_bytes(), request, &cancel).unwrap_err().code, Code::ABORTED);
}
