//! Any text: the dates found in it are in order and in the calendar, and are found again when spelled plainly.
#![no_main]

use libfuzzer_sys::fuzz_target;
use sourcebook_engine::research::dates::{Date, scan};

fuzz_target!(|text: &str| {
    let mut end = 0;
    for found in scan(text) {
        assert!(end <= found.range.start && text.get(found.range.clone()).is_some_and(|words| !words.is_empty()));
        end = found.range.end;
        let Date { year, month, day } = found.date;
        let spelled = format!("{}-{month:02}-{:02}", year.unwrap_or(2000), day.unwrap_or(1));
        assert!(spelled.parse::<jiff::civil::Date>().is_ok(), "{spelled}");
        if year.is_some() && day.is_some() {
            assert_eq!(scan(&spelled).first().map(|again| again.date), Some(found.date));
        }
    }
});
