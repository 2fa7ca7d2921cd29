//! What a session read without leaving a receipt: through the host's own tools, or from the user.
//!
//! The log shows that such a source was in front of the model, but not as a document with lines, so a
//! citation of it is neither confirmed nor flagged.

use memchr::memmem;
use serde_json::Value;

use super::CitationFinding;
use super::catalog::{is_word_start, shared_endings, starts_name, starts_segment, written_address_key};
use super::find::{Shape, Target};
use crate::sessions::{Message, MessageKind, ToolCall};

/// Our tools that show a source's text, and so leave receipts.
const RECEIPTED: &str = "kb_search kb_read kb_experiences kb_ingest_session read_attachment verified_search \
    verified_research verified_json_selection verified_json_numeric_extrema verified_json_projection";
/// Tools whose results name sources without showing them. A Code Mode program's calls are logged one by one.
const LISTERS: &str = "kb_add kb_add_url kb_list kb_stats kb_remove list_attachments place_attachment \
    check_citations glob todo_write run_code";
/// Tools that show the one source that they are given, and whatever that happens to mention.
const READERS: &str = "read web_fetch write edit str_replace_editor";
/// Commands that name files without showing them.
const LISTING_COMMANDS: &str = "ls dir find fd tree du wc stat echo touch mkdir rm mv cp Get-ChildItem";
/// Arguments that hold the model's own words, and so prove nothing.
const OWN_WORDS: &str = "content file_text new_string old_string new_str old_str prompt message task description \
    query queries pattern questions question objective justification problem solution title source claims lanes";

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|one| one == name)
}

/// Something that was in front of the model.
pub struct Sight {
    /// Epoch milliseconds.
    time: i64,
    /// One of the findings that are not compared.
    pub finding: CitationFinding,
    /// Names the sources that were opened.
    opened: String,
    pub text: String,
    /// Whether a source that `text` names was shown too, as in the results of a search.
    shows_what_it_names: bool,
}

/// How a sight bears on a source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contact {
    /// It names the source, and may show some of it.
    Named,
    /// It is of the source itself.
    Opened,
}

/// The sights of a session, in order.
#[derive(Default)]
pub struct Outside {
    sights: Vec<Sight>,
    /// When the user sent each message, in epoch milliseconds.
    asked_at: Vec<i64>,
}

impl Outside {
    /// Takes in the next message of the log. `has_receipts` says whether receipts cover a given time.
    pub fn add(&mut self, message: Message, has_receipts: impl Fn(i64) -> bool) {
        let time = message.time.unwrap_or(0);
        let sight =
            |finding, opened, shows| Sight { time, finding, opened, text: message.text, shows_what_it_names: shows };
        self.sights.extend(match &message.kind {
            MessageKind::Human => {
                self.asked_at.push(time);
                Some(sight(CitationFinding::SuppliedByUser, message.files.join("\n"), true))
            }
            MessageKind::Context => {
                // A notice that files were attached shows none of their text.
                Some(sight(CitationFinding::ReadByHost, String::new(), true))
                    .filter(|it| !it.text.contains("attachment_id"))
            }
            MessageKind::Tool(call) if call.failed || is_among(LISTERS, &call.name) => None,
            MessageKind::Tool(call) if is_among(RECEIPTED, &call.name) => {
                (!has_receipts(time)).then(|| sight(CitationFinding::ReceiptsGone, String::new(), true))
            }
            MessageKind::Tool(call) => opened_by(call).map(|opened| {
                let mut sight = sight(CitationFinding::ReadByHost, opened, !is_among(READERS, &call.name));
                // A fetch says first where it was redirected to.
                if call.name == "web_fetch" {
                    sight.opened += sight.text.lines().next().unwrap_or_default();
                }
                sight
            }),
            MessageKind::Assistant | MessageKind::Unfinished => None,
        });
    }

    /// When the turn that includes `time` began.
    pub fn turn_start(&self, time: i64) -> i64 {
        self.asked_at.iter().copied().rfind(|&asked| asked <= time).unwrap_or(0)
    }

    /// The sights before the time `before` that bear on `target`.
    pub fn of<'a>(&'a self, target: &Target, before: i64) -> Vec<(Contact, &'a Sight)> {
        let names = Mentions::of(target);
        let contact = |sight: &'a Sight| {
            let named = || (sight.shows_what_it_names && names.are_in(&sight.text)).then_some(Contact::Named);
            Some((names.are_in(&sight.opened).then_some(Contact::Opened).or_else(named)?, sight))
        };
        self.sights.iter().filter(|sight| sight.time <= before).filter_map(contact).collect()
    }
}

/// The arguments of a call that may name what it opened, a line each. None for a command that only lists.
fn opened_by(call: &ToolCall) -> Option<String> {
    let Ok(Value::Object(arguments)) = serde_json::from_str(&call.arguments) else { return Some(String::new()) };
    let only_lists = |command: &str| {
        let mut programs = command.split(['|', ';', '&', '\n']).filter_map(|part| part.split_whitespace().next());
        !command.contains("-exec") && programs.all(|name| is_among(LISTING_COMMANDS, name) || name == "cd")
    };
    if call.name != "str_replace_editor" && arguments.get("command").and_then(Value::as_str).is_some_and(only_lists) {
        return None;
    }
    let values = arguments.iter().filter(|(name, _)| !is_among(OWN_WORDS, name)).map(|(_, value)| value);
    let values = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    Some(values.filter_map(Value::as_str).flat_map(|text| [text, "\n"]).collect())
}

/// A cited name, to be looked for in text of any kind.
enum Mentions<'a> {
    /// The address as written and as cleaned, each without its scheme.
    Address([String; 2]),
    /// `ending` is the part of the name that is certain.
    File { target: &'a Target, ending: &'a str },
}

impl<'a> Mentions<'a> {
    fn of(target: &'a Target) -> Self {
        let name = target.name();
        if target.shape == Shape::Url {
            let written = name.split_once("://").map_or(name, |(_, rest)| rest).split('#').next().unwrap_or(name);
            return Self::Address([written.trim_end_matches('/').into(), written_address_key(name)]);
        }
        let file = name.rsplit(['/', '\\', ' ']).next().unwrap_or(name);
        Self::File { target, ending: &file[file.rfind(|c: char| !c.is_ascii()).unwrap_or(0)..] }
    }

    fn are_in(&self, text: &str) -> bool {
        let ends = |needle: &str| {
            let starts =
                memmem::find_iter(text.as_bytes(), needle).take(if needle.is_empty() { 0 } else { usize::MAX });
            starts.map(|start| (start, start + needle.len())).collect::<Vec<_>>()
        };
        let goes_on = |end: usize| {
            let rest = text[end..].strip_prefix(['.', '/']).unwrap_or(&text[end..]);
            rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '%')
        };
        match self {
            Self::Address(spellings) => spellings.iter().flat_map(|spelling| ends(spelling)).any(|(start, end)| {
                let before = &text[..start];
                let is_longer = goes_on(end) || text[end..].starts_with('-');
                !is_longer && (is_word_start(before) || before.ends_with("//") || before.ends_with("www."))
            }),
            Self::File { target, ending } => ends(ending).into_iter().any(|(_, end)| {
                let (written, seen) = (&target.written, &text[..end]);
                let is_same = |length: usize| {
                    let (before, rest) = (&written[..written.len() - length], &seen[..seen.len() - length]);
                    let is_apart = |before: &str| !before.ends_with(char::is_alphabetic);
                    let is_whole_here = is_word_start(rest) || rest.ends_with("./");
                    if before.ends_with(['/', '\\']) {
                        return is_whole_here || (before.ends_with("./") && starts_segment(rest));
                    }
                    let is_one_apart = is_apart(rest) || before.len() <= target.start;
                    starts_name(before, target.start) && (is_whole_here || starts_segment(rest)) && is_one_apart
                };
                !goes_on(end) && shared_endings(written, seen).take_while(|&n| n >= ending.len()).any(is_same)
            }),
        }
    }
}
