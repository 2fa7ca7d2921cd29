//! RFC 6901 pointers, and the audited repair of their case.

use std::cell::OnceCell;
use std::fmt;

use super::answer::{PointerAudit, PointerRepair};
use super::fault::{
    AMBIGUOUS_POINTER_REPAIR, Fault, INCONSISTENT_POINTER_REPAIR, INVALID_POINTER, POINTER_NOT_FOUND,
    POINTER_TYPE_MISMATCH, quoted,
};
use super::tree::{Item, Type};

/// In UTF-16 code units.
const MAX_LENGTH: usize = 1024;
const MAX_SEGMENTS: usize = 32;

/// A pointer, unescaped. It displays as it was written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pointer(Vec<String>);

impl Pointer {
    /// The error says what is wrong with it.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        if text.encode_utf16().nth(MAX_LENGTH).is_some() || text.matches('/').count() > MAX_SEGMENTS {
            return Err("has over 1,024 characters or over 32 segments");
        }
        if !text.is_empty() && !text.starts_with('/') {
            return Err("must be empty or start with a slash, as in \"/data/items\"");
        }
        if text.split('~').skip(1).any(|rest| !rest.starts_with(['0', '1'])) {
            return Err("has a ~ that is not part of ~0 (a tilde) or ~1 (a slash)");
        }
        Ok(Self(text.split('/').skip(1).map(|segment| segment.replace("~1", "/").replace("~0", "~")).collect()))
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|segment| write!(formatter, "/{}", segment.replace('~', "~0").replace('/', "~1")))
    }
}

/// The segments, by index, that matched a key in another case, with that key.
type Respellings = Vec<(usize, String)>;

type Found<'a> = Result<Item<'a>, DeadEnd<'a>>;

/// A pointer in use. It remembers how it was first resolved, so that every row is read the same way.
pub(super) struct Path {
    pointer: Pointer,
    may_repair: bool,
    respellings: OnceCell<Respellings>,
}

/// Where a path could go no further. It becomes a message only if it is not passed over.
pub(super) struct DeadEnd<'a> {
    path: &'a Path,
    segment: usize,
    at: Item<'a>,
}

impl Path {
    /// `argument` names it in the error.
    pub fn new(argument: &str, text: &str, may_repair: bool) -> Result<Self, Fault> {
        let pointer = Pointer::parse(text).map_err(|why| INVALID_POINTER.fault(format!("{argument} {why}.")))?;
        Ok(Self { pointer, may_repair, respellings: OnceCell::new() })
    }

    /// How many containers it steps into.
    pub fn depth(&self) -> usize {
        self.pointer.0.len()
    }

    /// The value that it leads to. The outer error is a repair that would be a guess.
    pub fn follow<'a>(&'a self, from: Item<'a>) -> Result<Found<'a>, Fault> {
        let mut respellings = Respellings::new();
        let found = self.trace(from, &mut respellings)?;
        if self.may_repair
            && found.is_ok()
            && !self.respellings.get_or_init(|| respellings.clone()).iter().eq(&respellings)
        {
            return Err(INCONSISTENT_POINTER_REPAIR.fault(format!(
                "{self} is spelled {:?} here and {:?} in an earlier row, which may be different fields.",
                self.respelled(&respellings),
                self.audit(None).effective_pointer
            )));
        }
        Ok(found)
    }

    /// The value that it leads to, if any, without a trace in the audit.
    pub fn peek<'a>(&'a self, from: Item<'a>) -> Option<Item<'a>> {
        self.trace(from, &mut Respellings::new()).ok()?.ok()
    }

    #[inline]
    fn trace<'a>(&'a self, mut at: Item<'a>, respellings: &mut Respellings) -> Result<Found<'a>, Fault> {
        for (index, segment) in self.pointer.0.iter().enumerate() {
            let mut next = match at.kind() {
                Type::Object => at.children().find(|member| *member.key() == *segment.as_bytes()),
                Type::Array => array_index(segment).and_then(|position| at.children().nth(position)),
                _ => None,
            };
            if next.is_none() && self.may_repair && at.kind() == Type::Object {
                next = self.in_another_case(at, segment)?;
                respellings.extend(next.map(|member| (index, String::from_utf8_lossy(&member.key()).into_owned())));
            }
            let Some(next) = next else { return Ok(Err(DeadEnd { path: self, segment: index, at })) };
            at = next;
        }
        Ok(Ok(at))
    }

    fn in_another_case<'a>(&self, object: Item<'a>, segment: &str) -> Result<Option<Item<'a>>, Fault> {
        let mut alike = object.children().filter(|member| member.key().eq_ignore_ascii_case(segment.as_bytes()));
        match (alike.next(), alike.next()) {
            (Some(one), Some(another)) => Err(AMBIGUOUS_POINTER_REPAIR.fault(format!(
                "{self} could mean the key {} or {}. Spell it exactly.",
                quoted(&one.key()),
                quoted(&another.key())
            ))),
            (only, _) => Ok(only),
        }
    }

    fn respelled(&self, respellings: &[(usize, String)]) -> String {
        let mut pointer = self.pointer.clone();
        for (index, key) in respellings {
            pointer.0[*index].clone_from(key);
        }
        pointer.to_string()
    }

    /// What was asked for and what was used. A path that was never followed reports no repair.
    pub fn audit(&self, name: Option<&str>) -> PointerAudit {
        let respellings = self.respellings.get().map_or(&[][..], Vec::as_slice);
        let repair = |(index, key): &(usize, String)| PointerRepair::AsciiCase {
            segment_index: *index as u32,
            requested_segment: self.pointer.0[*index].clone(),
            effective_segment: key.clone(),
        };
        PointerAudit {
            name: name.map(str::to_owned),
            requested_pointer: self.pointer.to_string(),
            effective_pointer: self.respelled(respellings),
            repairs: respellings.iter().map(repair).collect(),
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}", self.pointer.to_string())
    }
}

impl DeadEnd<'_> {
    /// The error, which lists what is there and ends with `advice`.
    pub fn fault(&self, advice: &str) -> Fault {
        let Self { path, at, .. } = self;
        let segment = &path.pointer.0[self.segment];
        match at.kind() {
            Type::Array if array_index(segment).is_none() => INVALID_POINTER.fault(format!(
                "{path} steps into an array with {segment:?}, where an index such as 0 is needed.{advice}"
            )),
            Type::Array | Type::Object => {
                POINTER_NOT_FOUND.fault(format!("{path} finds no {segment:?}. {}{advice}", at.describe_children()))
            }
            kind => POINTER_TYPE_MISMATCH.fault(format!("{path} looks for {segment:?} in {}.{advice}", kind.name())),
        }
    }
}

fn array_index(segment: &str) -> Option<usize> {
    let is_plain =
        matches!(segment.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) && segment.bytes().all(|b| b.is_ascii_digit());
    // An index too large to hold is still an index, and no array has it.
    is_plain.then(|| segment.parse().unwrap_or(usize::MAX))
}
