//! The indexed document, and a handle on one of its values.

use std::borrow::Cow;
use std::iter;

use super::fault::{Fault, quoted};
use super::scanner::{Node, scan, unescape};

/// A document that is known to be JSON.
pub(super) struct Tree<'a> {
    text: &'a [u8],
    nodes: Vec<Node>,
}

/// The six types of JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Object,
    Array,
    String,
    Number,
    Boolean,
    Null,
}

/// One value of a tree.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

impl<'a> Tree<'a> {
    /// Containers that lie within `depth` others appear empty.
    pub fn new(text: &'a [u8], depth: usize) -> Result<Self, Fault> {
        Ok(Self { text, nodes: scan(text, depth)? })
    }

    pub fn root(&self) -> Item<'_> {
        Item { tree: self, index: 0 }
    }
}

impl Type {
    /// "an object", "null".
    pub fn name(self) -> &'static str {
        match self {
            Self::Object => "an object",
            Self::Array => "an array",
            Self::String => "a string",
            Self::Number => "a number",
            Self::Boolean => "a boolean",
            Self::Null => "null",
        }
    }
}

impl<'a> Item<'a> {
    #[inline]
    fn node(self) -> &'a Node {
        &self.tree.nodes[self.index as usize]
    }

    #[inline]
    pub fn kind(self) -> Type {
        match self.tree.text[self.node().start as usize] {
            b'{' => Type::Object,
            b'[' => Type::Array,
            b'"' => Type::String,
            b't' | b'f' => Type::Boolean,
            b'n' => Type::Null,
            _ => Type::Number,
        }
    }

    #[inline]
    pub fn is_container(self) -> bool {
        matches!(self.tree.text[self.node().start as usize], b'{' | b'[')
    }

    /// The elements or members of a container; nothing for a scalar.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Item<'a>> {
        let (mut next, end) = (self.index + 1, self.next_index());
        iter::from_fn(move || {
            let child = (next < end).then_some(Item { index: next, ..self })?;
            next = child.next_index();
            Some(child)
        })
    }

    #[inline]
    fn next_index(self) -> u32 {
        if self.is_container() { self.node().end } else { self.index + 1 }
    }

    /// The key under which an object holds this value, unescaped.
    #[inline]
    pub fn key(self) -> Cow<'a, [u8]> {
        self.node().key.decode(self.tree.text)
    }

    /// A scalar as it was written. Empty for a container.
    #[inline]
    pub fn token(self) -> &'a [u8] {
        if self.is_container() { &[] } else { &self.tree.text[self.node().start as usize..self.node().end as usize] }
    }

    /// A string's content, unescaped.
    #[inline]
    pub fn string(self) -> Option<Cow<'a, [u8]>> {
        match self.token() {
            [b'"', content @ .., b'"'] if !content.contains(&b'\\') => Some(Cow::Borrowed(content)),
            token @ [b'"', ..] => Some(Cow::Owned(unescape(token))),
            _ => None,
        }
    }

    /// What this value is, for a message.
    pub fn describe(self) -> String {
        match (self.kind(), self.string()) {
            (_, Some(content)) => format!("the string {}", quoted(&content)),
            (Type::Number, _) => format!("the number {}", quoted(self.token()).trim_matches('"')),
            (kind, _) => kind.name().to_owned(),
        }
    }

    /// What a pointer could step into from here, for a message.
    pub fn describe_children(self) -> String {
        const MAX_LISTED: usize = 40;
        let count = self.children().count();
        let keys = self.children().take(MAX_LISTED).map(|member| quoted(&member.key())).collect::<Vec<_>>().join(", ");
        match count {
            _ if self.kind() == Type::Array => format!("The array there has {count} elements."),
            0 => "The object there is empty.".to_owned(),
            1..=MAX_LISTED => format!("The keys there are {keys}."),
            _ => format!("The keys there are {keys} and {} more.", count - MAX_LISTED),
        }
    }
}
