//! The parts of a log's rows that a conversation is made from, in every format from v0 to v4.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// A row's `type`. The host writes it first, so most rows are passed over without being parsed.
pub fn row_type(line: &[u8]) -> Option<Cow<'_, [u8]>> {
    #[derive(Deserialize)]
    struct Tagged {
        r#type: String,
    }
    if let Some(rest) = line.strip_prefix(br#"{"type":""#) {
        return memchr::memchr(b'"', rest).map(|end| rest[..end].into());
    }
    serde_json::from_slice::<Tagged>(line).ok().map(|row| row.r#type.into_bytes().into())
}

/// An `assistant/message` row, read without its `stream`, which from v2 on repeats the message and is most of the row.
///
/// Quotes inside a JSON string are escaped, so the patterns match only keys, and a cut at any other depth does not
/// parse. `None` for a row that is not laid out as the host writes it.
pub fn without_stream(line: &[u8]) -> Option<Row<Body>> {
    static STREAM: LazyLock<Finder> = LazyLock::new(|| Finder::new(br#","stream":["#));
    let (head, rest) = line.split_at(STREAM.find(line)?);
    let tail = &rest[memmem::rfind(rest, br#","surfaceOp":"#)?..];
    let row: Row<Body> = serde_json::from_slice(&[head, b"}", tail].concat()).ok()?;
    (row.seq.is_some() && row.time.is_some() && row.data.message.is_some()).then_some(row)
}

/// A JSON string. JavaScript can log half a surrogate pair, which becomes U+FFFD.
#[derive(Debug, Default)]
pub struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;
        impl Visitor<'_> for Bytes {
            type Value = Text;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Text, E> {
                if let Some(text) = encoding_rs::UTF_8.decode_without_bom_handling_and_without_replacement(bytes) {
                    return Ok(Text(text.into_owned()));
                }
                // A surrogate arrives as three invalid bytes, of which only the first starts a character.
                let starts_character = |invalid: &[u8]| invalid.first().is_some_and(|byte| *byte >= 0xC0);
                let pieces = bytes
                    .utf8_chunks()
                    .flat_map(|chunk| [chunk.valid(), if starts_character(chunk.invalid()) { "\u{FFFD}" } else { "" }]);
                Ok(Text(pieces.collect()))
            }
        }
        deserializer.deserialize_bytes(Bytes)
    }
}

/// One event.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row<Data> {
    pub seq: Option<u64>,
    pub time: Option<f64>,
    pub data: Data,
    surface_op: Option<Box<RawValue>>,
}

impl<Data> Row<Data> {
    /// Whether compaction wrote this row to stand in for earlier ones, which are still in the log.
    pub fn is_replacement(&self) -> bool {
        self.surface_op.as_ref().is_some_and(|operation| operation.get().starts_with('{'))
    }
}

/// A message, or the `data` that wraps one.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Body {
    message: Option<Box<Body>>,
    pub id: Option<String>,
    pub source: Option<Source>,
    #[serde(default)]
    pub content: Content,
    #[serde(alias = "callId")]
    tool_call_id: Option<String>,
    is_error: Option<bool>,
}

impl Body {
    /// The message itself. User messages, and all messages of the earliest logs, have no wrapper.
    pub fn unwrapped(mut self) -> Self {
        self.message.take().map_or(self, |message| *message)
    }

    /// The call that a tool's result answers.
    pub fn call_id(&self) -> Option<&String> {
        self.tool_call_id.as_ref().or(self.content.tool_call_id.as_ref())
    }

    /// Whether a tool's result is an error.
    pub fn failed(&self) -> bool {
        self.is_error.or(self.content.is_error) == Some(true)
    }
}

/// Who produced a message.
#[derive(Deserialize)]
pub struct Source {
    pub kind: String,
}

/// What a list of content blocks says, without reasoning, tool calls and other plugins' blocks.
#[derive(Default)]
pub struct Content {
    /// The text blocks, a line feed between them.
    pub text: String,
    /// The names of attached files and images.
    pub files: Vec<String>,
    /// Up to v3, a tool's result is wrapped in a block that has these two.
    pub tool_call_id: Option<String>,
    pub is_error: Option<bool>,
}

impl Content {
    fn append(&mut self, other: Content) {
        if self.text.is_empty() {
            self.text = other.text;
        } else if !other.text.is_empty() {
            self.text.push('\n');
            self.text.push_str(&other.text);
        }
        self.files.extend(other.files);
        self.tool_call_id = other.tool_call_id.or(self.tool_call_id.take());
        self.is_error = other.is_error.or(self.is_error);
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Blocks)
    }
}

/// Reads a list of blocks, or one block, by hand: a block of an unknown type may give any key any shape.
struct Blocks;

impl<'de> Visitor<'de> for Blocks {
    type Value = Content;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("content blocks")
    }

    fn visit_str<E>(self, text: &str) -> Result<Content, E> {
        Ok(Content { text: text.into(), ..Content::default() })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut blocks: A) -> Result<Content, A::Error> {
        let mut content = Content::default();
        while let Some(block) = blocks.next_element()? {
            content.append(block);
        }
        Ok(content)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Content, A::Error> {
        #[derive(Deserialize)]
        #[serde(field_identifier, rename_all = "camelCase")]
        enum Key {
            Type,
            Text,
            Content,
            Attachment,
            ToolCallId,
            IsError,
            #[serde(other)]
            Other,
        }
        #[derive(Deserialize)]
        struct Attachment {
            name: Option<Text>,
        }

        let (mut block, mut wanted) = (Content::default(), true);
        while let Some(key) = fields.next_key()? {
            match if wanted { key } else { Key::Other } {
                Key::Type => {
                    wanted = matches!(&*fields.next_value::<String>()?, "text" | "tool-result" | "file" | "image");
                }
                Key::Text => block.text = fields.next_value::<Text>()?.0,
                Key::Content => block.append(fields.next_value()?),
                Key::Attachment => block.files.extend(fields.next_value::<Attachment>()?.name.map(|name| name.0)),
                Key::ToolCallId => block.tool_call_id = fields.next_value()?,
                Key::IsError => block.is_error = fields.next_value()?,
                Key::Other => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        Ok(if wanted { block } else { Content::default() })
    }
}

/// `tool/call`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Called {
    pub call_id: String,
    pub name: Text,
    #[serde(default)]
    pub arguments: Text,
}

/// A call that a Code Mode program made, with its result.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dispatched {
    pub name: Text,
    pub arguments: Option<Box<RawValue>>,
    #[serde(default)]
    pub content: Content,
    pub is_error: Option<bool>,
}

/// `turn/start`.
#[derive(Deserialize)]
pub struct TurnStarted {
    pub turn: u32,
}

/// `session/title`.
#[derive(Deserialize)]
pub struct Titled {
    pub title: Text,
}

/// `session/end-seed`.
#[derive(Deserialize)]
pub struct SeedEnded {
    pub inherited: Option<bool>,
}

/// A piece of an answer as it streamed: a delta, a packed run of deltas, or a whole attempt.
#[derive(Deserialize)]
pub struct Streamed {
    r#type: Option<String>,
    text: Option<Text>,
    texts: Option<Vec<Text>>,
    chunk: Option<Box<Streamed>>,
    data: Option<Box<Streamed>>,
    stream: Option<Vec<Streamed>>,
}

/// The text of a step's last attempt at an answer.
#[derive(Default)]
pub struct Attempt {
    pub text: String,
    finished: bool,
}

impl Attempt {
    /// Adds the next piece. Text after a `finish` belongs to a retry, and starts afresh.
    pub fn add(&mut self, piece: Streamed) {
        let (kind, piece) = match piece.data {
            Some(data) => (piece.r#type, *data),
            None => (piece.r#type.clone(), piece),
        };
        match kind.as_deref() {
            Some("text-delta" | "text-chunks") => {
                if std::mem::take(&mut self.finished) {
                    self.text.clear();
                }
                self.text.extend(piece.text.into_iter().chain(piece.texts.into_iter().flatten()).map(|text| text.0));
            }
            Some("finish") => self.finished = true,
            _ => {
                let inner = piece.chunk.map(|chunk| *chunk).into_iter().chain(piece.stream.into_iter().flatten());
                inner.for_each(|piece| self.add(piece));
            }
        }
    }
}
