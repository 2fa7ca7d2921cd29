//! Walks and questions the parsed page, without recursion: pages nest thousands of levels deep.

use dom_query::{Element, LocalName, NodeData, NodeRef, local_name};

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
