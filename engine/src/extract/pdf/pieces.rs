//! Joins glyphs into pieces: stretches of one line with no wide gap, such as a line of a column or a cell.

use unicode_normalization::char::compose;

use super::glyphs::{Glyph, upright};
use super::unicode::{is_cjk, is_right_to_left};

/// A gap wider than this, in ems, parts two pieces.
const WIDEST_SPACE: f64 = 1.15;
/// A gap wider than this, in ems, is a space between words.
const NARROWEST_SPACE: f64 = 0.14;

/// Lengths are in points, as seen along the piece's own direction.
#[derive(Clone)]
pub struct Piece {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    pub turn: i16,
}

impl Piece {
    /// The width in ems.
    pub fn ems(&self) -> f64 {
        (self.right - self.left) / self.size
    }

    /// How many ems `other` lies below this piece.
    pub fn drop_to(&self, other: &Piece) -> f64 {
        if self.turn == other.turn { (other.baseline - self.baseline) / self.size.max(other.size) } else { f64::MAX }
    }

    pub fn is_level_with(&self, other: &Piece) -> bool {
        self.drop_to(other).abs() < 0.5
    }

    pub fn overlaps(&self, other: &Piece) -> bool {
        self.left < other.right && other.left < self.right
    }

    /// Whether `other` is on a following line of the same column, at most `ems` down.
    pub fn is_above(&self, other: &Piece, ems: f64) -> bool {
        (0.5..ems).contains(&self.drop_to(other)) && self.overlaps(other)
    }

    pub fn is_number(&self) -> bool {
        self.text.contains(|c: char| c.is_ascii_digit()) && !self.text.contains(char::is_alphabetic)
    }

    pub fn ends_clause(&self) -> bool {
        let is_contents_entry = self.text.ends_with(|last: char| last.is_ascii_digit())
            && [". . . .", "....", "……"].iter().any(|leader| self.text.contains(leader));
        is_contents_entry || self.text.ends_with(['.', '。', '!', '！', '?', '？', ':', '：', ';', '；', '{', '}'])
    }

    /// Whether it starts as a list item does: `•`, `1.`, `(a)`, `一、`.
    pub fn starts_item(&self) -> bool {
        let word = self.text.split_inclusive([' ', '、', '）']).next().unwrap_or_default();
        is_item_marker(word.trim_end()) || self.text.starts_with(['•', '●', '■', '◆'])
    }

    /// Appends the line that this one wraps onto. A hyphen at the break becomes a soft hyphen.
    pub fn wrap_onto(&mut self, next: &Piece) {
        let mut ending = self.text.chars().rev();
        let (last, before_last, first) = (ending.next(), ending.next(), next.text.chars().next());
        let splits_word = last == Some('-') && before_last.is_some_and(char::is_alphanumeric);
        if splits_word
            && before_last.is_some_and(char::is_alphabetic)
            && first.is_some_and(char::is_alphabetic)
            && !first.is_some_and(is_cjk)
        {
            self.text.pop();
            self.text.push('\u{AD}');
        } else if !splits_word && !last.is_some_and(is_cjk) && !first.is_some_and(is_cjk) {
            self.text.push(' ');
        }
        self.text.push_str(&next.text);
        (self.left, self.right, self.baseline) = (self.left.min(next.left), self.right.max(next.right), next.baseline);
    }

    /// Appends what follows on the same line.
    pub fn extend(&mut self, next: &Piece) {
        if !(is_lone(&self.text) && is_lone(&next.text)) {
            self.text.push(' ');
        }
        self.text.push_str(&next.text);
        self.right = self.right.max(next.right);
    }
}

fn is_item_marker(word: &str) -> bool {
    let Some(counter) = word.strip_suffix(['.', ')', ']', '、', '）']) else {
        return matches!(word, "•" | "◦" | "▪" | "●" | "○" | "■" | "◆" | "·");
    };
    let counter = counter.trim_start_matches(['(', '[', '（']);
    let is_numeral = |c: char| c.is_ascii_digit() || "一二三四五六七八九十".contains(c);
    (counter.len() == 1 && counter != "%")
        || ((1..=3).contains(&counter.chars().count()) && counter.chars().all(is_numeral))
}

/// Whether lines are running text: long, and mostly filling their column.
pub fn is_prose<'a>(lines: impl Iterator<Item = &'a Piece> + Clone) -> bool {
    let widest = lines.clone().map(Piece::ems).fold(0.0, f64::max);
    let full = lines.clone().filter(|line| line.ems() > 0.7 * widest && !line.is_number()).count();
    widest > 9.0 && full >= 2 && full * 5 >= lines.count() * 3
}

/// The pieces that `glyphs` make, in the order drawn. `text` holds their characters.
pub fn pieces<'a>(glyphs: impl IntoIterator<Item = &'a Glyph>, text: &str) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let (mut last_glyph, mut spaced) = (None::<&Glyph>, false);
    for glyph in glyphs {
        let characters = text[glyph.text.clone()].trim_matches(' ');
        if characters.is_empty() {
            spaced = true;
            continue;
        }
        let at = upright(glyph.origin, glyph.turn);
        match pieces.last_mut().zip(last_glyph).filter(|(piece, last)| continues(piece, last, glyph)) {
            Some((piece, last)) => {
                let gap = (at.x - piece.right) / piece.size.max(glyph.size);
                let is_raised = glyph.size < 0.85 * last.size && piece.baseline - at.y > 0.2 * piece.size;
                if gap < -0.15 && put_accent(&mut piece.text, glyph.first) {
                    piece.right = piece.right.max(at.x + glyph.advance);
                    last_glyph = Some(glyph);
                    continue;
                }
                // Where glyphs overlap, their stated widths are wrong and only a drawn space tells.
                if gap > space_width(last.first, glyph.first, spaced) || (spaced && gap < -0.1) {
                    piece.text.push(' ');
                } else if is_raised && last.first.is_ascii_digit() && matches!(glyph.first, '0'..='9' | '-' | '−') {
                    piece.text.push('^');
                }
                piece.text.push_str(characters);
                piece.right = piece.right.max(at.x + glyph.advance);
                // A piece may open with a footnote's mark or a drop capital.
                if piece.text.chars().nth(3).is_none() && !is_raised && glyph.size >= 0.99 * last.size.min(piece.size) {
                    (piece.baseline, piece.size) = (at.y, glyph.size);
                }
            }
            None => pieces.push(Piece {
                text: characters.into(),
                left: at.x,
                right: at.x + glyph.advance,
                baseline: at.y,
                size: glyph.size,
                turn: glyph.turn,
            }),
        }
        (last_glyph, spaced) = (Some(glyph), false);
    }
    for piece in pieces.iter_mut().filter(|piece| !piece.text.is_ascii()) {
        piece.text = in_reading_order(close_up(&piece.text));
    }
    // A bullet or a number belongs to its item, however far off it hangs.
    pieces.dedup_by(|item, marker| {
        let belongs = is_item_marker(&marker.text)
            && marker.is_level_with(item)
            && (0.0..3.0 * item.size).contains(&(item.left - marker.right));
        if belongs {
            marker.extend(item);
        }
        belongs
    });
    pieces
}

fn continues(piece: &Piece, last: &Glyph, glyph: &Glyph) -> bool {
    let (at, before) = (upright(glyph.origin, glyph.turn), upright(last.origin, last.turn));
    let size = piece.size.max(glyph.size);
    // Measured from the last glyph too, for the sloping lines of a scan.
    let is_level = (at.y - piece.baseline).abs() < 0.55 * size || (at.y - before.y).abs() < 0.2 * size;
    piece.turn == glyph.turn && is_level && at.x > before.x - size && at.x - piece.right < WIDEST_SPACE * size
}

/// The gap, in ems, above which two characters have a space between them.
fn space_width(before: char, after: char, has_space_glyph: bool) -> f64 {
    match (is_cjk(before), is_cjk(after)) {
        (true, true) if has_space_glyph => 0.2,
        _ if has_space_glyph => 0.03,

        (false, false) => NARROWEST_SPACE,
        // Typesetters put a quarter of an em around Latin text that the author did not.
        _ => 0.45,
    }
}

/// TeX draws an accent and its letter one over the other, in either order. Joins them, if `next` and the end of `text` are such a pair.
fn put_accent(text: &mut String, next: char) -> bool {
    let Some(last) = text.chars().next_back() else { return false };
    let accented = |letter: char, accent: char| {
        let mark = "`´ˆ˜¯˘˙¨˚˝ˇ¸"
            .chars()
            .zip("\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30A}\u{30B}\u{30C}\u{327}".chars())
            .find(|(spacing, _)| *spacing == accent)?
            .1;
        compose(if letter == 'ı' { 'i' } else { letter }, mark)
    };
    let Some(joined) = accented(next, last).or_else(|| accented(last, next)) else { return false };
    text.pop();
    text.push(joined);
    true
}

fn is_lone(word: &str) -> bool {
    word.chars().nth(1).is_none() && word.starts_with(is_cjk)
}

/// Removes the spaces from Chinese or Japanese that is set `通 知`, one between every two characters.
fn close_up(text: &str) -> String {
    let mut closed = String::with_capacity(text.len());
    let mut previous = None::<&str>;
    for word in text.split(' ') {
        let is_stray = |previous: &str| {
            previous.ends_with(is_cjk) && word.starts_with(is_cjk) && (is_lone(previous) || is_lone(word))
        };
        if previous.is_some_and(|previous| !is_stray(previous)) {
            closed.push(' ');
        }
        closed.push_str(word);
        previous = Some(word);
    }
    closed
}

/// Hebrew and Arabic are drawn from left to right, that is, backwards. Numbers and Latin words in them are not.
fn in_reading_order(text: String) -> String {
    if !text.contains(is_right_to_left) {
        return text;
    }
    let mut characters: Vec<char> = text.chars().rev().collect();
    for run in characters.split_mut(|character| is_right_to_left(*character)) {
        let (start, end) =
            (run.iter().position(|c| c.is_alphanumeric()), run.iter().rposition(|c| c.is_alphanumeric()));
        if let (Some(start), Some(end)) = (start, end) {
            run[start..=end].reverse();
        }
    }
    characters.into_iter().collect()
}
