//! Writes a cleaned page as text. One walk serves Markdown and plain lines.

use dom_query::NodeRef;

use super::code::LANGUAGE;
use super::dom::{Step, Walk, is_block, tag, with_text};
use super::table::{Table, holds_data};
use crate::extract::markdown::{fenced, header_rule, needs_caret, tidy_lines, write_row};

/// How far lists and quotations are indented at most, in bytes.
const DEEPEST_INDENT: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Markdown,
    /// Only headings, table rows and struck text are marked, and no line is empty.
    Lines,
}

/// What must come between the text so far and the next word.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

/// What leaving an element has to undo.
enum Open {
    Inline,
    Gap(Gap),
    Heading,
    /// Holds the indent's length before it.
    Indented(usize, Gap),
    List,
    Struck,
    Code,
    Table,
    Row,
    /// Holds the text of the page so far, while the cell's is collected in its place.
    Cell(String),
}

struct Writer {
    style: Style,
    text: String,
    gap: Gap,
    indent: String,
    /// A bullet that the next line starts with, and where in the indent it goes.
    bullet: Option<(usize, String)>,
    /// The level of the heading being written, and whether it has a word yet.
    heading: Option<(usize, bool)>,
    /// For each open list, its next number if it has numbers.
    lists: Vec<Option<i64>>,
    struck: Mark,
    code: Mark,
    table: Option<Table>,
    in_cell: bool,
}

/// An inline mark. It is written around words only, and again on each line.
#[derive(Default)]
struct Mark {
    depth: usize,
    written: bool,
}

impl Mark {
    fn open(&mut self, text: &mut String, sign: &str) {
        if self.depth > 0 && !std::mem::replace(&mut self.written, true) {
            text.push_str(sign);
        }
    }

    fn close(&mut self, text: &mut String, sign: &str) {
        if std::mem::take(&mut self.written) {
            text.push_str(sign);
        }
    }

    fn leave(&mut self, text: &mut String, sign: &str) {
        self.depth -= 1;
        if self.depth == 0 {
            self.close(text, sign);
        }
    }
}

/// The text below `root`, without a final line end.
pub fn render(root: NodeRef, style: Style) -> String {
    let mut writer = Writer {
        style,
        text: String::new(),
        gap: Gap::None,
        indent: String::new(),
        bullet: None,
        heading: None,
        lists: Vec::new(),
        struck: Mark::default(),
        code: Mark::default(),
        table: None,
        in_cell: false,
    };
    let mut open = Vec::new();
    let mut walk = Walk::below(root);
    while let Some(step) = walk.next() {
        match step {
            Step::Enter(node) => match tag(&node).as_deref() {
                None => {
                    with_text(&node, |text| writer.words(text));
                    walk.skip_over(node);
                }
                Some("pre") if !writer.in_cell => {
                    writer.preformatted(&node);
                    walk.skip_over(node);
                }
                Some(tag) => {
                    let struck = matches!(tag, "del" | "s" | "strike") || is_struck(&node);
                    open.push((writer.enter(tag, &node), struck));
                    writer.struck.depth += usize::from(struck);
                }
            },
            Step::Leave(node) => {
                let (element, struck) = open.pop().expect("every element left was entered");
                if struck {
                    writer.leave(Open::Struck, &node);
                }
                writer.leave(element, &node);
            }
        }
    }
    writer.text
}

fn is_struck(node: &NodeRef) -> bool {
    node.has_attr("data-struck") || node.has_class("line-through")
}

impl Writer {
    fn enter(&mut self, tag: &str, node: &NodeRef) -> Open {
        let is_markdown = self.style == Style::Markdown;
        match tag {
            "br" => self.widen(if self.gap >= Gap::Line { self.paragraph() } else { Gap::Line }),
            "sup" if self.gap == Gap::None && starts_exponent(node) => self.word("^"),
            "code" | "kbd" | "samp" if is_markdown => {
                self.code.depth += 1;
                return Open::Code;
            }
            "button" | "label" => return self.spaced(Gap::Space),
            _ if !is_block(tag) => {}
            _ if self.in_cell || self.heading.is_some() => return self.spaced(Gap::Space),
            _ => return self.enter_block(tag, node),
        }
        Open::Inline
    }

    fn enter_block(&mut self, tag: &str, node: &NodeRef) -> Open {
        let is_markdown = self.style == Style::Markdown;
        let gap = if matches!(tag, "li" | "dd" | "tr") { Gap::Line } else { self.paragraph() };
        let before = self.indent.len();
        match tag {
            "tr" if self.table.is_some() => return Open::Row,
            "td" | "th" if self.table.is_some() => {
                self.close_marks();
                self.in_cell = true;
                return Open::Cell(std::mem::take(&mut self.text));
            }
            _ => self.widen(gap),
        }
        match tag {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.heading = Some((usize::from(tag.as_bytes()[1] - b'0'), false));
                Open::Heading
            }
            "table" if self.table.is_none() && holds_data(node) => {
                self.table = Some(Table::default());
                Open::Table
            }
            "ul" | "ol" | "menu" => {
                let start = || node.attr("start").and_then(|start| start.parse().ok()).unwrap_or(1);
                self.lists.push((tag == "ol").then(start));
                Open::List
            }
            "li" if is_markdown && before < DEEPEST_INDENT => {
                let number = self.lists.last_mut().and_then(Option::as_mut);
                let bullet =
                    number.map_or("- ".into(), |next| format!("{}. ", std::mem::replace(next, next.saturating_add(1))));
                self.indent.push_str(&" ".repeat(bullet.len()));
                self.bullet = Some((before, bullet));
                Open::Indented(before, gap)
            }
            "blockquote" if is_markdown && before < DEEPEST_INDENT => {
                self.indent.push_str("> ");
                Open::Indented(before, gap)
            }
            _ => Open::Gap(gap),
        }
    }

    fn leave(&mut self, open: Open, node: &NodeRef) {
        match open {
            Open::Inline => {}
            Open::Gap(gap) => self.widen(gap),
            Open::Struck => self.struck.leave(&mut self.text, "~~"),
            Open::Code => self.code.leave(&mut self.text, "`"),
            Open::Heading => {
                self.heading = None;
                self.widen(self.paragraph());
            }
            Open::Indented(before, gap) => {
                self.indent.truncate(before);
                self.bullet.take_if(|(at, _)| *at >= before);
                self.widen(gap);
            }
            Open::List => {
                self.lists.pop();
                self.widen(self.paragraph());
            }
            Open::Table => {
                self.table = None;
                self.widen(Gap::Paragraph);
            }
            Open::Cell(page) => {
                self.close_marks();
                self.in_cell = false;
                let cell = std::mem::replace(&mut self.text, page);
                self.table.as_mut().expect("a cell is in a table").add_cell(node, cell);
            }
            Open::Row => self.end_row(node),
        }
    }

    fn end_row(&mut self, tr: &NodeRef) {
        let Some(row) = self.table.as_mut().and_then(|table| table.end_row(tr)) else { return };
        let is_markdown = self.style == Style::Markdown;
        self.gap = if row.is_first { Gap::Paragraph } else { Gap::Line };
        self.start_line();
        write_row(&mut self.text, row.cells.iter().map(String::as_str), is_markdown);
        // Markdown has no table without a header; plain lines claim one only where the page does.
        if if is_markdown { row.is_first } else { row.is_header } {
            self.line(&header_rule(row.cells.len()));
        }
    }

    fn preformatted(&mut self, pre: &NodeRef) {
        let code = pre.text();
        if code.trim().is_empty() {
            return;
        }
        self.widen(self.paragraph());
        match self.style {
            Style::Markdown => fenced(&pre.attr_or(LANGUAGE, ""), &code).lines().for_each(|line| self.line(line)),
            Style::Lines => tidy_lines(&code).for_each(|line| self.line(&line)),
        }
        self.widen(self.paragraph());
    }

    /// The gap around a block. Lists stay tight.
    fn paragraph(&self) -> Gap {
        if self.lists.is_empty() { Gap::Paragraph } else { Gap::Line }
    }

    fn spaced(&mut self, gap: Gap) -> Open {
        self.widen(gap);
        Open::Gap(gap)
    }

    fn widen(&mut self, gap: Gap) {
        let is_one_line = self.in_cell || self.heading.is_some();
        let gap = if is_one_line && gap > Gap::Space { Gap::Space } else { gap };
        if gap > self.gap {
            self.gap = gap;
        }
    }

    fn words(&mut self, text: &str) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.widen(Gap::Space);
            }
            // Soft hyphens and zero-width spaces would split a word for whoever searches it.
            if word.is_ascii() {
                self.word(word);
            } else {
                word.split(['\u{AD}', '\u{200B}', '\u{FEFF}']).for_each(|part| self.word(part));
            }
        }
    }

    fn word(&mut self, word: &str) {
        if word.is_empty() {
            return;
        }
        if self.in_cell {
            if self.gap > Gap::None && !self.text.is_empty() {
                self.text.push(' ');
            }
        } else if self.gap >= Gap::Line || self.text.is_empty() {
            self.start_line();
        } else if self.gap == Gap::Space {
            self.text.push(' ');
        }
        self.gap = Gap::None;
        if let Some((level, started @ false)) = &mut self.heading {
            *started = true;
            self.text.push_str(&"###### "[6 - *level..]);
        }
        self.struck.open(&mut self.text, "~~");
        self.code.open(&mut self.text, "`");
        self.text.push_str(word);
    }

    /// Writes a whole line as it is.
    fn line(&mut self, line: &str) {
        self.start_line();
        self.text.push_str(line);
    }

    fn start_line(&mut self) {
        self.close_marks();
        if !self.text.is_empty() {
            let blank = self.gap == Gap::Paragraph && self.style == Style::Markdown;
            self.text.push_str(if blank { "\n\n" } else { "\n" });
        }
        let start = self.text.len();
        self.text.push_str(&self.indent);
        if let Some((at, bullet)) = self.bullet.take() {
            self.text.replace_range(start + at..start + at + bullet.len(), &bullet);
        }
        self.gap = Gap::None;
    }

    fn close_marks(&mut self) {
        self.code.close(&mut self.text, "`");
        self.struck.close(&mut self.text, "~~");
    }
}

fn starts_exponent(sup: &NodeRef) -> bool {
    sup.descendants_it().take(4).find_map(|node| with_text(&node, needs_caret)).unwrap_or(false)
}
