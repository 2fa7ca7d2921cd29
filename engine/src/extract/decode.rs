//! Bytes to characters.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::markdown::tidy_lines;
use super::sniff::{SNIFF_BYTES, looks_like_text};
use super::{Document, HtmlRendering, ReadHints, UNSUPPORTED_FORMAT};
use crate::{Code, Result};

/// How much the detector is shown past the leading ASCII, in bytes. It is slow, and sure long before.
const DETECTION_BYTES: usize = 64 * 1024;

/// Characters, and how they were stored.
pub(super) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    encoding: &'static Encoding,
    malformed: bool,
}

impl Decoded<'_> {
    /// An empty document that states the encoding, and warns if it did not fit.
    pub fn document(&self, format: &str) -> Document {
        let name = self.encoding.name();
        let warning =
            || format!("Some bytes are not valid {name} and appear as \u{FFFD}. Set `encoding` if it is another.");
        Document {
            format: format.into(),
            encoding: Some(name.into()),
            warnings: self.malformed.then(warning).into_iter().collect(),
            ..Document::default()
        }
    }
}

/// Decodes by the first of: a byte order mark, the user's choice, the `Content-Type`, what the
/// markup declares (`declared`), and detection.
pub(super) fn decode<'a>(
    bytes: &'a [u8],
    hints: &ReadHints,
    declared: Option<&'static Encoding>,
) -> Result<Decoded<'a>> {
    let chosen = hints.encoding.as_deref().map(encoding_named).transpose()?;
    let served = hints.content_type.as_deref().and_then(charset_parameter);
    let (mut text, mut encoding, mut malformed) = chosen.or(served).or(declared).unwrap_or(UTF_8).decode(bytes);
    if malformed && chosen.is_none() && mostly_malformed(&text) {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + DETECTION_BYTES)], false);
        (text, encoding, malformed) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    }
    if !looks_like_text(&text.as_bytes()[..text.len().min(SNIFF_BYTES)]) {
        return Err(UNSUPPORTED_FORMAT
            .error("this is a binary file: it has NUL or control bytes. If it is UTF-16 text, set `encoding` to utf-16le or utf-16be."));
    }
    Ok(Decoded { text, encoding, malformed })
}

/// Tells the wrong encoding from the right one with a stray byte, as in a log that was cut.
fn mostly_malformed(text: &str) -> bool {
    let beyond_ascii = text.chars().filter(|character| !character.is_ascii());
    let (bad, all) = beyond_ascii.fold((0usize, 0), |(bad, all), c| (bad + usize::from(c == '\u{FFFD}'), all + 1));
    bad * 4 > all && (bad > 1 || bad == all)
}

/// The encoding that a user means by `label`.
pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Code::INVALID_ARGS.error(format!(
            "{label:?} is not an encoding. Use a name such as utf-8, gb18030, big5, shift_jis or utf-16le."
        ))
    })
}

/// The encoding that `charset=` names in a `Content-Type`.
pub(crate) fn charset_parameter(content_type: &str) -> Option<&'static Encoding> {
    let lower = content_type.to_ascii_lowercase();
    let value = lower.split_once("charset")?.1.trim_start().strip_prefix('=')?.trim_start_matches([' ', '"', '\'']);
    Encoding::for_label_no_replacement(value.split([';', ' ', '"', '\'', '>', '/', ',']).next()?.as_bytes())
}

/// Reads a text file, keeping its lines.
pub(super) fn plain_text(bytes: &[u8], hints: &ReadHints) -> Result<Document> {
    let decoded = decode(bytes, hints, None)?;
    let mut document = decoded.document("text");
    let mut text = decoded.text;
    if memchr::memchr2(b'\r', 0, text.as_bytes()).is_some() {
        if !hints.keep_line_endings {
            // A lone CR ends a line only where nothing else does: in a log it redraws a progress bar.
            text = text.replace(if text.contains('\n') { "\r\n" } else { "\r" }, "\n").into();
        }
        if text.contains('\0') {
            text = text.replace('\0', "\u{FFFD}").into();
            document.warnings.push("The text holds NUL bytes, which appear as \u{FFFD}.".into());
        }
    }
    if hints.html == HtmlRendering::Visible {
        text = tidy_lines(&text).collect::<Vec<_>>().join("\n").into();
    }
    if text.is_empty() {
        document.warnings.push("The file is empty.".into());
    }
    Ok(Document { text: text.into_owned(), ..document })
}
