//! Takes out of a page's source what no reader sees, since the parser is slow at it and it is most of the bytes:
//! scripts, comments, and long attribute values such as addresses and drawings.
//!
//! Wherever a browser's reading depends on context that is not tracked here, the rest is left as it is.

use memchr::{memchr, memmem};

/// A longer value of an attribute that nothing reads is dropped, in bytes.
const LONGEST_VALUE: usize = 24;
/// Elements whose content is not markup.
const RAW: [&str; 8] = ["script", "style", "title", "textarea", "iframe", "xmp", "noembed", "noframes"];

/// A page that parses to the same text as `html`.
pub fn lighten(html: &str) -> String {
    let mut scanner = Scanner { html, at: 0, copied: 0, light: String::with_capacity(html.len() / 2) };
    while scanner.next_tag().is_some() {}
    scanner.light + &html[scanner.copied..]
}

struct Scanner<'a> {
    html: &'a str,
    at: usize,
    /// `light` stands for the page up to here.
    copied: usize,
    light: String,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.html.as_bytes()[self.at..]
    }

    /// Leaves out the next `length` bytes.
    fn omit(&mut self, length: usize) {
        self.light.push_str(&self.html[self.copied..self.at]);
        self.at += length;
        self.copied = self.at;
    }

    /// Moves up to the first byte that `stops` it, and gives what was passed.
    fn until(&mut self, stops: impl Fn(u8) -> bool) -> Option<&'a str> {
        let start = self.at;
        self.at += self.rest().iter().position(|&byte| stops(byte))?;
        Some(&self.html[start..self.at])
    }

    fn next_tag(&mut self) -> Option<()> {
        self.at += memchr(b'<', self.rest())? + 1;
        match self.rest() {
            [b'!', b'-', b'-', ..] => self.comment(),
            [b'!', b'[', ..] => None,
            [b'!' | b'?', ..] => self.until(|byte| byte == b'>').map(drop),
            [b'/', letter, ..] if !letter.is_ascii_alphabetic() => self.until(|byte| byte == b'>').map(drop),
            [b'/', ..] => self.attributes(),
            [letter, ..] if letter.is_ascii_alphabetic() => self.element(),
            _ => Some(()),
        }
    }

    fn comment(&mut self) -> Option<()> {
        // The dashes that open a comment may also be those that close it.
        let length = memmem::find(&self.rest()[1..], b"-->")?.saturating_sub(2);
        self.at += 3;
        memmem::find(&self.rest()[..length], b"--!>").is_none().then(|| self.omit(length))
    }

    fn element(&mut self) -> Option<()> {
        let start = self.at;
        let name = self.until(|byte| byte.is_ascii_whitespace() || byte == b'/' || byte == b'>')?;
        self.attributes()?;
        if !RAW.iter().any(|raw| name.eq_ignore_ascii_case(raw)) {
            return (!name.eq_ignore_ascii_case("plaintext")).then_some(());
        }
        let (tag, rest) = (&self.html[start..self.at], self.rest());
        let closes = |at: &usize| {
            let (found, after) = rest[at + 2..].split_at_checked(name.len()).unwrap_or_default();
            let ends_name = |byte: &u8| byte.is_ascii_whitespace() || b"/>".contains(byte);
            found.eq_ignore_ascii_case(name.as_bytes()) && after.first().is_some_and(ends_name)
        };
        // Only in SVG does `<title/>` close itself.
        let content = &rest[..memmem::find_iter(rest, b"</").find(closes).filter(|_| !tag.ends_with("/>"))?];
        if !name.eq_ignore_ascii_case("script") {
            self.at += content.len();
            return Some(());
        }
        // After `<!--`, a script that writes another does not end at the first `</script>`.
        let commented = memmem::find(content, b"<!--").map_or(&[][..], |at| &content[at..]);
        if commented.windows(7).any(|seven| seven.eq_ignore_ascii_case(b"<script")) {
            return None;
        }
        if tag.contains("ld+json") {
            self.at += content.len()
        } else {
            self.omit(content.len())
        }
        Some(())
    }

    /// Moves past the end of the tag.
    fn attributes(&mut self) -> Option<()> {
        loop {
            let before = self.until(|byte| byte == b'=' || byte == b'>')?;
            self.at += 1;
            if self.html.as_bytes()[self.at - 1] == b'>' {
                return Some(());
            }
            // With no name before it, `=` starts one.
            let name =
                before.trim_ascii_end().rsplit([' ', '\t', '\n', '\r', '/']).next().filter(|name| !name.is_empty())?;
            self.until(|byte| !byte.is_ascii_whitespace())?;
            let quote @ (b'"' | b'\'') = self.rest()[0] else {
                self.until(|byte| byte.is_ascii_whitespace() || byte == b'>')?;
                continue;
            };
            self.at += 1;
            let length = memchr(quote, self.rest())?;
            if length > LONGEST_VALUE && is_unread(name) && self.rest()[0] != b'#' {
                self.omit(length);
            } else {
                self.at += length;
            }
            self.at += 1;
        }
    }
}

fn is_unread(attribute: &str) -> bool {
    matches!(attribute, "href" | "src" | "srcset" | "sizes" | "d" | "points" | "xlink:href" | "value" | "xmlns")
        || attribute.starts_with("data-")
        || attribute.starts_with("on")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::extract::HtmlRendering;
    use crate::extract::html::fragment_text;

    #[test]
    fn scripts_comments_and_long_addresses_go() {
        let data = "<script type='application/ld+json'>{}</script>";
        let page = format!("<a href='{}' title='<script>'>a</a><!-- b --><SCRIPT>c</SCRIPT>{data}", "x".repeat(30));
        assert_eq!(lighten(&page), format!("<a href='' title='<script>'>a</a><!----><SCRIPT></SCRIPT>{data}"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_text_stays_the_same(pieces in prop::collection::vec(prop::sample::select(vec![
            "<script>", "</script>", "</SCRIPT ", "<!--", "-->", "--!>", "<", ">", "/", "-", "<p", "</p", "<p>", " href=", "=", " ",
            "\"", "'", "a long run of words, 很长的一段文字", "x", "<xmp>", "</xmp>", "<textarea>", "</textarea>", "<!", "</",
        ]), 1..16)) {
            let html = pieces.concat();
            prop_assert_eq!(fragment_text(&lighten(&html), HtmlRendering::Whole), fragment_text(&html, HtmlRendering::Whole));
        }
    }
}
