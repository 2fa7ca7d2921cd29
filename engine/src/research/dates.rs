//! Finds dates in running text: numeric, English, Chinese, Japanese and Korean spellings.

use std::ops::Range;

/// A date as far as the text gives it. It is always possible in the calendar.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    /// From 1900 to 2999.
    pub year: Option<u16>,
    /// From 1.
    pub month: u8,
    /// From 1. Of a range of days, the first.
    pub day: Option<u8>,
}

/// A date and its place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DateSpan {
    /// Bytes of the text.
    pub range: Range<usize>,
    /// What they say.
    pub date: Date,
}

pub(super) const YEARS: std::ops::RangeInclusive<u32> = 1900..=2999;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

impl Date {
    pub(super) fn new(year: Option<u32>, month: u32, day: Option<u32>) -> Option<Self> {
        const LEAP_YEAR: u32 = 2000;
        let in_year = year.unwrap_or(LEAP_YEAR);
        YEARS.contains(&in_year).then_some(())?;
        jiff::civil::Date::new(in_year as i16, month.try_into().ok()?, day.unwrap_or(1).try_into().ok()?).ok()?;
        Some(Self { year: year.map(|year| year as u16), month: month as u8, day: day.map(|day| day as u8) })
    }

    /// The English name of a full date's day of the week.
    pub(super) fn weekday(self) -> Option<&'static str> {
        let date = jiff::civil::Date::new(self.year? as i16, self.month as i8, self.day? as i8).ok()?;
        let names = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
        Some(names[date.weekday().to_monday_zero_offset() as usize])
    }
}

/// Every date in `text`, in order. `05/03/2026`, which has two readings, is none.
pub fn scan(text: &str) -> Vec<DateSpan> {
    let mut found: Vec<DateSpan> = Vec::new();
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        let continues = (previous.is_ascii_alphanumeric() && character.is_ascii_alphabetic())
            || (digit(previous).is_some() && digit(character).is_some());
        if !continues && found.last().is_none_or(|last| last.range.end <= at) {
            found.extend(starting_at(text, at));
        }
        previous = character;
    }
    found
}

/// The date that starts at byte `at`, which is the start of a word or a number.
pub(super) fn starting_at(text: &str, at: usize) -> Option<DateSpan> {
    let start = Cursor(&text[at..]);
    let first = start.0.chars().next()?;
    let spellings: &[fn(&mut Cursor) -> Option<Date>] = if first.is_ascii_alphabetic() {
        &[month_first]
    } else if digit(first).is_some() {
        &[year_first, east_asian, day_first, year_last]
    } else if han_digit(first).is_some() || "十令平".contains(first) {
        &[east_asian]
    } else {
        return None;
    };
    spellings.iter().find_map(|spelling| {
        let mut cursor = start;
        let date = spelling(&mut cursor)?;
        Some(DateSpan { range: at..text.len() - cursor.0.len(), date })
    })
}

/// The value of an ASCII or full-width digit.
pub(super) fn digit(character: char) -> Option<u32> {
    match character {
        '０'..='９' => Some(character as u32 - '０' as u32),
        _ => character.to_digit(10),
    }
}

/// The value of a Chinese digit.
pub(super) fn han_digit(character: char) -> Option<u32> {
    match character {
        '〇' | '零' => Some(0),
        '两' | '兩' => Some(2),
        '一' | '二' | '三' | '四' | '五' | '六' | '七' | '八' | '九' => {
            "一二三四五六七八九".chars().position(|one| one == character).map(|index| index as u32 + 1)
        }
        _ => None,
    }
}

/// `2026-03-05`, `2026/3/5`, `2026.03.05`, `2026-03`, `2026-Mar-05`.
fn year_first(cursor: &mut Cursor) -> Option<Date> {
    let year = cursor.year()?;
    let separator = cursor.one_of("-/.－／‑–")?;
    let before = cursor.0.len();
    let month = cursor.number(2).or_else(|| cursor.month_name())?;
    let padded = before - cursor.0.len() > 1;
    let day = cursor.attempt(|cursor| cursor.one_of(separator).and_then(|_| cursor.number(2)));
    // `2026.03` is a version or a decimal.
    (day.is_some() || (padded && separator != ".")).then_some(())?;
    Date::new(Some(year), month, day)
}

/// `25/03/2026`, `03/25/2026`, `5.3.2026`.
fn year_last(cursor: &mut Cursor) -> Option<Date> {
    let first = cursor.number(2)?;
    let separator = cursor.one_of("-/.")?;
    let second = cursor.number(2)?;
    cursor.one_of(separator)?;
    let year = Some(cursor.year()?);
    match (first, second) {
        _ if separator == "." || first > 12 || first == second => Date::new(year, second, Some(first)),
        (_, 13..) => Date::new(year, first, Some(second)),
        _ => None,
    }
}

/// `2026年3月5日`, `二〇二六年三月`, `3 月 5 至 6 号`, `令和8年3月5日`, `2026년 3월 5일`.
fn east_asian(cursor: &mut Cursor) -> Option<Date> {
    let year = cursor.attempt(|cursor| {
        let year = match [("令和", 2018), ("平成", 1988)].into_iter().find(|(era, _)| cursor.word(era)) {
            Some((_, base)) => base + cursor.one_of("元").map(|_| 1).or_else(|| cursor.small_number())?,
            None => cursor.year().or_else(|| cursor.han_year())?,
        };
        cursor.spaces().one_of("年년")?;
        Some(year)
    });
    let month = cursor.spaces().small_number()?;
    cursor.spaces().one_of("月월")?;
    cursor.one_of("份");
    let day = cursor.attempt(|cursor| {
        let day = cursor.spaces().small_number()?;
        cursor.attempt(|cursor| {
            cursor.spaces().one_of("日号號");
            cursor.spaces().one_of("-–—~～至到")?;
            cursor.spaces().small_number()?;
            cursor.spaces().0.starts_with(['日', '号', '號']).then_some(())
        });
        cursor.spaces().one_of("日号號일").map(|_| day)
    });
    Date::new(year, month, day)
}

/// `March 5th, 2026`, `Mar. 5-6`, `March 2026`.
fn month_first(cursor: &mut Cursor) -> Option<Date> {
    let is_verb = cursor.0.starts_with("may ");
    let month = cursor.month_name()?;
    let day = cursor.attempt(|cursor| {
        cursor.one_of(".");
        cursor.spaces().days()
    });
    let year = cursor.trailing_year();
    (year.is_some() || (day.is_some() && !is_verb)).then_some(())?;
    Date::new(year, month, day)
}

/// `5 March 2026`, `5th of March`, `5-6 Mar`, `05-Mar-2026`.
fn day_first(cursor: &mut Cursor) -> Option<Date> {
    let day = cursor.days()?;
    cursor.one_of("-.");
    cursor.spaces().word("of ");
    let is_lower_case = cursor.0.starts_with(|first: char| first.is_ascii_lowercase());
    let month = cursor.month_name()?;
    let year = cursor.trailing_year();
    // In "version 2 March 5" the day follows the month.
    let day_follows = year.is_none() && { *cursor }.spaces().days().is_some();
    (year.is_some() || !(is_lower_case || day_follows)).then_some(())?;
    Date::new(year, month, Some(day))
}

/// The month that an English word names, in full or abbreviated.
pub(super) fn month_named(word: &str) -> Option<u32> {
    let names = |name: &&str| {
        (word.len() == 3 || word.len() == name.len() || word.eq_ignore_ascii_case("sept"))
            && name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    MONTHS.iter().position(names).map(|index| index as u32 + 1)
}

/// The text not yet read. A method that finds nothing reads nothing.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    fn spaces(&mut self) -> &mut Self {
        self.0 = self.0.trim_start_matches([' ', '\u{a0}', '\u{3000}']);
        self
    }

    fn one_of(&mut self, characters: &str) -> Option<&'a str> {
        let next = self.0.chars().next().filter(|next| characters.contains(*next))?;
        let (taken, rest) = self.0.split_at(next.len_utf8());
        self.0 = rest;
        Some(taken)
    }

    fn word(&mut self, word: &str) -> bool {
        self.0.strip_prefix(word).map(|rest| self.0 = rest).is_some()
    }

    /// A whole run of at most `most` digits.
    fn digits(&mut self, most: usize, value_of: fn(char) -> Option<u32>) -> Option<u32> {
        let (mut value, mut bytes) = (0, 0);
        for (count, character) in self.0.chars().enumerate() {
            let Some(digit) = value_of(character) else { break };
            (count < most).then_some(())?;
            value = value * 10 + digit;
            bytes += character.len_utf8();
        }
        self.0 = &self.0[bytes..];
        (bytes > 0).then_some(value)
    }

    fn number(&mut self, most: usize) -> Option<u32> {
        self.digits(most, digit)
    }

    fn year(&mut self) -> Option<u32> {
        self.attempt(|cursor| cursor.number(4).filter(|year| YEARS.contains(year)))
    }

    fn han_year(&mut self) -> Option<u32> {
        self.attempt(|cursor| cursor.digits(4, han_digit).filter(|year| YEARS.contains(year)))
    }

    /// Up to 99, in digits or in Chinese.
    fn small_number(&mut self) -> Option<u32> {
        self.number(2).or_else(|| {
            let first = self.digits(1, han_digit);
            match self.one_of("十") {
                Some(_) => Some(first.unwrap_or(1) * 10 + self.digits(1, han_digit).unwrap_or(0)),
                None => first,
            }
        })
    }

    fn month_name(&mut self) -> Option<u32> {
        let length = self.0.bytes().take(10).take_while(u8::is_ascii_alphabetic).count();
        let month = month_named(&self.0[..length])?;
        self.0 = &self.0[length..];
        Some(month)
    }

    fn day(&mut self) -> Option<u32> {
        self.attempt(|cursor| {
            let day = cursor.number(2)?;
            ["st", "nd", "rd", "th"].iter().any(|suffix| cursor.word(suffix));
            let mut after = *cursor;
            let goes_on = after.one_of(".:").is_some() && after.number(9).is_some();
            (!goes_on && !cursor.0.starts_with(|next: char| next.is_ascii_alphabetic() || next == '%')).then_some(day)
        })
    }

    /// A day or a range of days, and the first of them.
    fn days(&mut self) -> Option<u32> {
        let first = self.day()?;
        self.attempt(|cursor| {
            cursor.spaces().one_of("-–—")?;
            cursor.spaces().day().filter(|last| *last <= 31)
        });
        Some(first)
    }

    fn trailing_year(&mut self) -> Option<u32> {
        self.attempt(|cursor| {
            cursor.one_of(".");
            cursor.one_of(",-");
            cursor.spaces().word("of ");
            cursor.year()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<(Option<u16>, u8, Option<u8>)> {
        scan(text).iter().map(|span| (span.date.year, span.date.month, span.date.day)).collect()
    }

    #[test]
    fn every_spelling_of_a_day_is_the_same_date() {
        let spellings = "2026-03-05|2026/3/5|2026.03.05|2026-03-05T08:00:00Z|2026-Mar-05|Mar 5, 2026|Mar. 5 2026|\
            March 5th, 2026|MARCH 5-6, 2026|5 March 2026|5th of March, 2026|05-Mar-2026|5.3.2026|2026年3月5日|\
            2026 年 3 月 5 日|２０２６年３月５日|二〇二六年三月五日|2026年3月5至6号|令和8年3月5日|2026년 3월 5일";
        for spelling in spellings.split('|') {
            assert_eq!(read(&format!("见 ({spelling}) here")), [(Some(2026), 3, Some(5))], "{spelling}");
        }
    }

    #[test]
    fn parts_that_are_not_given_stay_unknown() {
        assert_eq!(read("March 2026, 2026年3月 and /2026/03/news"), [(Some(2026), 3, None); 3]);
        assert_eq!(read("Sept. 21; 九月二十一日; 21 September"), [(None, 9, Some(21)); 3]);
    }

    #[test]
    fn what_only_looks_like_a_date_is_none() {
        for text in
            ["/kb/20110457", "2026-02-30", "v2026.3", "05/03/2026", "3 may fail", "Marching 5", "3个月", "12026-03-05"]
        {
            assert_eq!(read(text), [], "{text}");
        }
    }

    #[test]
    fn a_span_is_the_date_alone() {
        let text = "发布于 2026年3月5日。Due March 6.";
        let spans: Vec<_> = scan(text).into_iter().map(|span| &text[span.range]).collect();
        assert_eq!(spans, ["2026年3月5日", "March 6"]);
    }
}
