//! The calendar day of a row's date.
//!
//! A timestamp counts as the day that it names, in its own zone: `2025-07-09T00:30+08:00` is 9 July.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;

use super::request::EpochUnit;
use crate::research::dates::scan;

/// Longer text is prose, not a date. In bytes.
const MAX_DATE_BYTES: usize = 80;

/// What may follow the day: nothing, or a time of day with an optional zone.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"([01]?[0-9]|2[0-3])(:[0-5][0-9](:[0-5][0-9]([.,][0-9]{1,9})?)?|:59:60|[时時点點][0-5]?[0-9]分([0-5]?[0-9]秒)?)";
    let zone = r"[Zz]|[A-Z]{2,5}|(UTC|GMT)?[+-]([01][0-9]|2[0-3])(:?[0-5][0-9])?";
    Regex::new(&format!("^(([Tt]|,? )?{clock}( ?[AaPp][Mm])?( ?({zone}))?)?$")).expect("a valid pattern")
});
static WEEKDAY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^((Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?$").expect("a valid pattern"));

/// A real day written as `YYYY-MM-DD`.
pub(super) fn iso_day(text: &[u8]) -> Option<Date> {
    let [year @ .., b'-', m1, m2, b'-', d1, d2] = *<&[u8; 10]>::try_from(text).ok()? else { return None };
    day(&year, &[m1, m2], &[d1, d2])
}

/// The day of a date or timestamp that has only one reading. `07/09/2025` has two.
pub fn row_day(text: &[u8]) -> Option<Date> {
    if let Some((day, rest)) = text.split_at_checked(10).and_then(|(day, rest)| Some((iso_day(day)?, rest))) {
        return (rest.is_empty() || (!rest[0].is_ascii_digit() && is_time(str::from_utf8(rest).ok()?.trim_end())))
            .then_some(day);
    }
    if text.len() == 8 && text.iter().all(u8::is_ascii_digit) {
        return day(&text[..4], &text[4..6], &text[6..]);
    }
    spelled_day(str::from_utf8(text).ok().filter(|text| text.len() <= MAX_DATE_BYTES)?.trim())
}

fn spelled_day(text: &str) -> Option<Date> {
    let span = scan(text).into_iter().next()?;
    let spelling = &text[span.range.clone()];
    let numbers: Vec<&str> = spelling.split(|c: char| !c.is_numeric()).filter(|run| !run.is_empty()).collect();
    // Anything else is a range of days, or leaves the order of day and month to be guessed.
    let is_one_reading = match spelling.contains(|c: char| c.is_ascii_alphabetic()) {
        true => numbers.len() == 2,
        false => numbers.len() <= 3 && (!spelling.is_ascii() || numbers.first().is_some_and(|year| year.len() == 4)),
    };
    (is_one_reading && WEEKDAY.is_match(&text[..span.range.start]) && is_time(&text[span.range.end..])).then_some(())?;
    Date::new(span.date.year? as i16, span.date.month as i8, span.date.day? as i8).ok()
}

fn is_time(text: &str) -> bool {
    // The usual spelling is settled without the pattern.
    let is_usual = matches!(
        text.as_bytes(),
        [b'T', b'0' | b'1', b'0'..=b'9', rest @ ..] | [b'T', b'2', b'0'..=b'3', rest @ ..]
            if matches!(rest, [b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b'Z'])
    );
    is_usual || TIME.is_match(text)
}

/// The day, in UTC, of a count since the Unix epoch.
pub(super) fn epoch_day(count: &[u8], unit: EpochUnit) -> Option<Date> {
    let count = str::from_utf8(count).ok()?.parse::<f64>().ok().filter(|count| count.is_finite())?;
    let milliseconds = if unit == EpochUnit::Seconds { count * 1000.0 } else { count };
    let time = jiff::Timestamp::from_millisecond(milliseconds.floor() as i64).ok()?;
    Some(jiff::tz::Offset::UTC.to_datetime(time).date())
}

fn day(year: &[u8], month: &[u8], day: &[u8]) -> Option<Date> {
    let value = |digits: &[u8]| {
        digits.iter().try_fold(0, |value, digit| digit.is_ascii_digit().then(|| value * 10 + i16::from(digit - b'0')))
    };
    Date::new(value(year)?, value(month)? as i8, value(day)? as i8).ok()
}
