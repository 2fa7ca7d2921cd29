//! Reads a number however it is written, so that `12.9bn`, `12,900,000,000` and `129亿` are one term.

use super::token::{Form, Kind, Term, Token};
use crate::research::dates::{YEARS, digit, han_digit};

const CARDINALS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// What a Chinese numeral must be followed by to be a number, and not part of a word such as 一致 or 三星.
const MEASURES: &str = "个個种種次条條项項倍天年周秒分小元位名人台份层層类類列行步轮輪张張家款核路级級";

/// The value of an English number word, which is in lower case.
pub fn word_value(word: &str) -> Option<u32> {
    let place = |words: &[&str]| words.iter().position(|one| *one == word).map(|index| index as u32);
    place(&CARDINALS).or(place(&ORDINALS).map(|index| index + 1)).or(place(&TENS).map(|index| index * 10 + 20))
}

/// The number whose first digit is at `start`.
pub fn in_digits(text: &str, start: usize, is_money: bool) -> Token {
    let mut written = String::new();
    let mut end = start + push_digits(&text[start..], &mut written);
    let mut grouped = false;
    loop {
        let rest = &text[end..];
        let following = rest.chars().skip(1).take(4).map_while(digit).count();
        match rest.chars().next() {
            Some(',') if following == 3 && !written.contains('.') && (grouped || written.len() <= 3) => grouped = true,
            Some('.' | '．') if following > 0 => written.push('.'),
            _ => break,
        }
        end = text.ceil_char_boundary(end + 1);
        end += push_digits(&text[end..], &mut written);
    }
    let mut before = text[..start].chars().rev();
    if matches!(before.next(), Some('-' | '−'))
        && before.next().is_none_or(|c| !c.is_ascii_graphic() || "([=:`".contains(c))
    {
        written.insert(0, '-');
    }
    if let (Some((length, factor)), Ok(value)) = (scale(&text[end..], is_money), written.parse::<f64>()) {
        return whole(start..end + length, value * factor);
    }
    let mut form = if written.contains('.') { Form::Dotted } else { Form::Whole };
    if let Some(year) = written.parse().ok().filter(|year| YEARS.contains(year) && !grouped && !is_money) {
        form = Form::Year(year as u16);
        end += text[end..].trim_start_matches(' ').strip_prefix('年').map_or(0, |rest| text.len() - rest.len() - end);
    } else if matches!(leading_letters(&text[end..]), "st" | "nd" | "rd" | "th") {
        end += 2;
    }
    if written.len() == 2 && written.starts_with('0') {
        written.remove(0);
    }
    // 20.00 is 20 and 8.4.0 is 8.4, but version 3.10 is not 3.1.
    while let Some((head, _)) = written.rsplit_once('.').filter(|(_, tail)| tail.bytes().all(|byte| byte == b'0')) {
        written.truncate(head.len());
    }
    Token::new(start..end, Term::of(&written), Kind::Number(form))
}

/// The number that starts with an English word of this value, which spans `start..end`.
pub fn in_words(text: &str, start: usize, mut end: usize, mut value: u32) -> Token {
    if value >= 20 && text[end..].starts_with(['-', ' ']) {
        let next = leading_letters(&text[end + 1..]);
        if let Some(ones @ 1..=9) = word_value(next) {
            (value, end) = (value + ones, end + 1 + next.len());
        }
    }
    let (length, factor) = scale(&text[end..], false).unwrap_or((0, 1.0));
    spelled(start..end + length, f64::from(value) * factor)
}

/// The number in Chinese numerals that starts at `start`, if one does.
pub fn in_han(text: &str, start: usize) -> Option<Token> {
    let (mut total, mut group, mut last, mut end) = (0.0, 0.0, None, start);
    for character in text[start..].chars().take(16) {
        match (han_digit(character), han_scale(character)) {
            (Some(digit), _) if last.is_none_or(|last| last == 0.0) => last = Some(f64::from(digit)),
            (_, Some(factor)) if end == start && factor > 10.0 => return None,
            (_, Some(factor)) if factor < 1e4 => group += last.take().unwrap_or(1.0) * factor,
            (_, Some(factor)) => (total, group) = (total + (group + last.take().unwrap_or(0.0)) * factor, 0.0),
            _ => break,
        }
        end += character.len_utf8();
    }
    let counts =
        end > start && (text[end..].starts_with(|next| MEASURES.contains(next)) || text[..start].ends_with('第'));
    counts.then(|| spelled(start..end, total + group + last.unwrap_or(0.0)))
}

fn whole(bytes: std::ops::Range<usize>, value: f64) -> Token {
    Token::new(bytes, Term::of(&format!("{value:.0}")), Kind::Number(Form::Whole))
}

fn spelled(bytes: std::ops::Range<usize>, value: f64) -> Token {
    Token { kind: Kind::Number(if value == 1.0 { Form::Idiom } else { Form::Whole }), ..whole(bytes, value) }
}

/// Copies the digits that `text` starts with, and gives their length in bytes.
fn push_digits(text: &str, written: &mut String) -> usize {
    let run = &text[..text.find(|character| digit(character).is_none()).unwrap_or(text.len())];
    written.extend(run.chars().filter_map(|character| char::from_digit(digit(character)?, 10)));
    run.len()
}

fn leading_letters(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_alphabetic).count()]
}

fn han_scale(character: char) -> Option<f64> {
    match character {
        '十' => Some(10.0),
        '百' => Some(100.0),
        '千' => Some(1e3),
        '万' | '萬' => Some(1e4),
        '亿' | '億' => Some(1e8),
        _ => None,
    }
}

/// The multiplier that `text` starts with: its length in bytes and its factor.
fn scale(text: &str, is_money: bool) -> Option<(usize, f64)> {
    let rest = text.strip_prefix([' ', '-']).unwrap_or(text);
    let (gap, word) = (text.len() - rest.len(), leading_letters(rest));
    let factor = match word {
        "hundred" => 1e2,
        "thousand" | "Thousand" => 1e3,
        "million" | "Million" | "mln" | "mn" => 1e6,
        "billion" | "Billion" | "bn" => 1e9,
        "trillion" | "Trillion" | "tn" => 1e12,
        "k" | "K" if gap == 0 => 1e3,
        "M" if gap == 0 => 1e6,
        "m" | "M" if is_money => 1e6,
        "b" | "B" if is_money => 1e9,
        _ => {
            let factors = rest.chars().take(2).map_while(han_scale);
            let (count, factor) = factors.fold((0, 1.0), |(count, all), one| (count + 1, all * one));
            let length = count * '万'.len_utf8();
            // 千米 and 百分点 are units.
            let is_unit = factor < 1e4 && rest[length..].starts_with(['米', '克', '瓦', '分', '兆']);
            return (count > 0 && !is_unit).then_some((gap + length, factor));
        }
    };
    Some((gap + word.len(), factor))
}
