//! Office's formulas as LaTeX. The library would run their characters together, making `b2` of b².

use std::borrow::Cow;
use std::sync::LazyLock;

use quick_xml::escape::escape;
use regex::{Captures, Regex};

use crate::extract::xml::{self, Token};

/// `part` with each formula replaced by one that is only the text of its LaTeX.
pub fn spell_out(part: &str) -> Cow<'_, str> {
    static FORMULA: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)(<m:oMath(?: [^>]*)?>)(.*?)</m:oMath>").expect("a valid pattern"));
    FORMULA.replace_all(part, |found: &Captures| {
        format!("{}<m:r><m:t>${}$</m:t></m:r></m:oMath>", &found[1], escape(latex(&found[2])))
    })
}

/// An element that is being read.
#[derive(Default)]
struct Node {
    name: String,
    text: String,
    /// The signs that its properties choose: a bracket or an operator, and a closing bracket.
    signs: [Option<String>; 2],
}

fn latex(formula: &str) -> String {
    let mut open = vec![Node::default()];
    for token in xml::tokens(formula) {
        match (token, &mut open[..]) {
            (Token::Open(tag), nodes) => {
                if let ("chr" | "begChr" | "endChr", [.., owner, _]) = (tag.name(), nodes) {
                    owner.signs[usize::from(tag.name() == "endChr")] = tag.attribute("val");
                }
                open.push(Node { name: tag.name().into(), ..Node::default() });
            }
            (Token::Text(text), [.., node]) if node.name == "t" => node.text.push_str(&text),
            (Token::Close, [.., parent, node]) => {
                let written = write(node, parent);
                parent.text.push_str(&written);
                open.pop();
            }
            _ => {}
        }
    }
    open.swap_remove(0).text
}

fn write(node: &Node, parent: &Node) -> String {
    let text = &node.text;
    let sign = |index: usize, usual| node.signs[index].as_deref().unwrap_or(usual);
    match (node.name.as_str(), parent.name.as_str()) {
        ("sup" | "sub" | "deg" | "lim", _) if text.is_empty() => String::new(),
        ("sup", _) | ("lim", "limUpp") => format!("^{{{text}}}"),
        ("sub" | "lim", _) => format!("_{{{text}}}"),
        ("num", _) => format!("\\frac{{{text}}}"),
        ("den", _) | ("e", "rad") => format!("{{{text}}}"),
        ("rad", _) => format!("\\sqrt{text}"),
        ("deg", _) => format!("[{text}]"),
        ("d", _) => format!("{}{text}{}", sign(0, "("), sign(1, ")")),
        ("nary", _) => format!("{}{text}", sign(0, "∫")),
        ("acc", _) => format!("{text}{}", sign(0, "\u{302}")),
        ("bar", _) => format!("\\overline{{{text}}}"),
        ("fName", _) => format!("{text} "),
        ("e", "mr") if !parent.text.is_empty() => format!(" & {text}"),
        ("e", "d") if !parent.text.is_empty() => format!(", {text}"),
        ("mr", _) | ("e", "eqArr") if !parent.text.is_empty() => format!(" \\\\ {text}"),
        _ => text.clone(),
    }
}
