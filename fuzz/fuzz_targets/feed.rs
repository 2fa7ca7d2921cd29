//! A JSON pointer on the first line and a row after it: the feed tools agree with `serde_json` about both.
#![no_main]

use libfuzzer_sys::fuzz_target;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use sourcebook_engine::Cancel;
use sourcebook_engine::feeds::{FeedRequest, FeedTool, query};

fuzz_target!(|input: &str| {
    let (pointer, row) = input.split_once('\n').unwrap_or(("", input));
    let feed = format!("[{row}]");
    let is_json = serde_json::from_str::<IgnoredAny>(&feed).is_ok();
    let parsed = serde_json::from_str::<Value>(&feed);
    for (tool, mut request) in [
        (FeedTool::Projection, json!({})),
        (FeedTool::Extrema, json!({ "extreme": { "pointer": pointer, "direction": "max" } })),
        (
            FeedTool::Date,
            json!({ "filter": { "pointer": pointer, "lte": "2026-12-31" }, "max": { "pointer": pointer } }),
        ),
    ] {
        request["arrayPointer"] = "".into();
        request["project"] = json!([{ "name": "v", "pointer": pointer }]);
        let request = FeedRequest::from_value(tool, request).unwrap();
        let answer = match query(tool, feed.as_bytes(), request, &Cancel::new()) {
            Ok(answer) => answer,
            Err(error) => {
                assert!(!(parsed.is_ok() && error.code.as_str().ends_with("INVALID_JSON")), "{error}");
                continue;
            }
        };
        assert!(is_json, "an answer came from text that is not JSON");
        // A number beyond a double, or half a surrogate pair, is JSON that `Value` cannot hold.
        let Ok(source) = &parsed else { continue };
        for row in serde_json::from_str::<Vec<Value>>(answer.rows.get()).unwrap() {
            let given = &row["values"]["v"];
            match source[row["sourceIndex"].as_u64().unwrap() as usize].pointer(pointer) {
                Some(Value::Number(number)) => {
                    let token = given["jsonNumber"].as_str().map_or_else(|| given.to_string(), String::from);
                    let (given, expected) = (token.parse::<f64>().unwrap(), number.as_f64().unwrap());
                    assert!((given - expected).abs() <= expected.abs() * 1e-12 + 1e-300);
                }
                Some(expected) => assert_eq!(given, expected),
                None => assert_eq!(tool, FeedTool::Projection, "only a projection repairs a pointer's case"),
            }
        }
    }
});
