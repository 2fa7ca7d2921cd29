//! Walks and questions the parsed page, without recursion: pages nest thousands of levels deep.

use dom_query::{Element, LocalName, NodeData, NodeId, NodeRef, local_name};
use rustc_hash::FxHashMap;

/// A step of a [`Walk`].
pub enum Step<'a> {
    Enter(NodeRef<'a>),
    Leave(NodeRef<'a>),
}

/// Enters and leaves each node below a root, in document order.
pub struct Walk<'a> {
    root: NodeRef<'a>,
    next: Option<Step<'a>>,
}

impl<'a> Walk<'a> {
    pub fn below(root: NodeRef<'a>) -> Self {
        Self { root, next: root.first_child().map(Step::Enter) }
    }

    /// Goes on after `node`, which was just entered, without visiting its children or leaving it.
    /// It may then be removed.
    pub fn skip_over(&mut self, node: NodeRef<'a>) {
        self.next = self.after(node);
    }

    fn after(&self, node: NodeRef<'a>) -> Option<Step<'a>> {
        let up = || node.parent().filter(|parent| parent.id != self.root.id).map(Step::Leave);
        node.next_sibling().map(Step::Enter).or_else(up)
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Step<'a>;

    fn next(&mut self) -> Option<Step<'a>> {
        let step = self.next.take()?;
        self.next = match step {
            Step::Enter(node) => Some(node.first_child().map_or(Step::Leave(node), Step::Enter)),
            Step::Leave(node) => self.after(node),
        };
        Some(step)
    }
}

/// Calls `read` with the characters of a text node.
pub fn with_text<T>(node: &NodeRef, read: impl FnOnce(&str) -> T) -> Option<T> {
    node.query(|node| match &node.data {
        NodeData::Text { contents } => Some(read(contents)),
        _ => None,
    })?
}

/// An element's tag name.
pub fn tag(node: &NodeRef) -> Option<LocalName> {
    node.qual_name_ref().map(|name| name.local.clone())
}

/// An attribute's value, or nothing.
pub fn attribute<'a>(element: &'a Element, name: &str) -> &'a str {
    element.attrs.iter().find(|attribute| &*attribute.name.local == name).map_or("", |attribute| &attribute.value)
}

/// An element's classes.
pub fn classes(element: &Element) -> impl Iterator<Item = &str> {
    element.attr_ref(local_name!("class")).unwrap_or_default().split_ascii_whitespace()
}

/// How much text a text node holds: its UTF-8 bytes, white space aside. That weighs a Chinese
/// character as three letters, which is near enough what it says.
pub fn own_weight(node: &NodeRef) -> usize {
    with_text(node, |text| text.bytes().filter(|byte| *byte > b' ').count()).unwrap_or(0)
}

/// How much text lies below `node`; see [`own_weight`].
pub fn weight(node: &NodeRef) -> usize {
    node.descendants_it().map(|node| own_weight(&node)).sum()
}

/// Whether a browser starts a new line for this tag.
pub fn is_block(tag: &str) -> bool {
    matches!(
        tag,
        "address"
            | "article"
            | "aside"
            | "blockquote"
            | "caption"
            | "center"
            | "dd"
            | "details"
            | "dialog"
            | "div"
            | "dl"
            | "dt"
            | "fieldset"
            | "figcaption"
            | "figure"
            | "footer"
            | "form"
            | "h1"
            | "h2"
            | "h3"
            | "h4"
            | "h5"
            | "h6"
            | "header"
            | "hgroup"
            | "hr"
            | "legend"
            | "li"
            | "main"
            | "menu"
            | "nav"
            | "ol"
            | "p"
            | "pre"
            | "section"
            | "summary"
            | "table"
            | "td"
            | "th"
            | "tr"
            | "ul"
    )
}

/// What lies below a node. Text is counted as by [`own_weight`].
#[derive(Clone, Copy, Default)]
pub struct Weight {
    pub all: usize,
    /// The part of the text that is in links.
    pub linked: usize,
    /// How many code blocks there are.
    pub code: usize,
    /// How many code blocks and header cells there are, none of which may be lost.
    pub precious: usize,
    pub has_block: bool,
    pub has_table: bool,
    pub depth: u32,
}

impl Weight {
    /// The text outside links.
    pub fn plain(&self) -> usize {
        self.all - self.linked
    }
}

/// The [`Weight`] of every element, taken in one walk.
pub struct Weights(FxHashMap<NodeId, Weight>);

impl Weights {
    pub fn below(root: NodeRef) -> Self {
        let (mut weights, mut open, mut sum) = (FxHashMap::default(), Vec::new(), Weight::default());
        let mut walk = Walk::below(root);
        while let Some(step) = walk.next() {
            match step {
                Step::Enter(node) if node.is_element() => open.push(std::mem::take(&mut sum)),
                Step::Enter(node) => {
                    sum.all += own_weight(&node);
                    walk.skip_over(node);
                }
                Step::Leave(node) => {
                    let (mut own, tag) = (sum, tag(&node).unwrap_or_default());
                    match &*tag {
                        "a" if node.has_attr("href") => own.linked = own.all,
                        "pre" if own.all > 0 => (own.code, own.precious) = (1, 1),
                        "th" if own.all > 0 => own.precious += 1,
                        _ => {}
                    }
                    weights.insert(node.id, own);
                    let before = open.pop().unwrap_or_default();
                    sum = Weight {
                        all: before.all + own.all,
                        linked: before.linked + own.linked,
                        code: before.code + own.code,
                        precious: before.precious + own.precious,
                        has_block: before.has_block || own.has_block || is_block(&tag),
                        has_table: before.has_table || own.has_table || &*tag == "table",
                        depth: before.depth.max(own.depth + 1),
                    };
                }
            }
        }
        weights.insert(root.id, sum);
        Self(weights)
    }

    /// Anything but an element that was there at the time weighs nothing.
    pub fn of(&self, node: &NodeRef) -> Weight {
        self.0.get(&node.id).copied().unwrap_or_default()
    }
}
