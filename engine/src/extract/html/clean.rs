//! Takes out of a page what a reader never sees.

use dom_query::{Element, NodeRef, local_name};

use super::code;
use super::dom::{Step, Walk, attribute, classes, weight};
use super::styles::Styles;

/// Whether a site's navigation and footers stay.
#[derive(Clone, Copy, PartialEq)]
pub enum Furniture {
    Keep,
    Drop,
}

enum Verdict {
    Keep,
    Drop,
    /// Hidden now. It is the page's content if it weighs this much, and far more than what shows.
    Hidden(usize),
    Formula,
}

/// An element that only waits to fade in is revealed sooner than one that takes no room.
const FADED: Verdict = Verdict::Hidden(150);
const ABSENT: Verdict = Verdict::Hidden(1000);

/// Removes scripts, controls and hidden text below `body`, and reduces code and formulas to text.
pub fn clean(body: NodeRef, styles: &Styles, furniture: Furniture) {
    let mut hidden = prune(body, styles, furniture);
    // A script would reveal the content: put back the heaviest hidden part if it dwarfs the rest.
    for part in &hidden {
        prune(part.node, styles, furniture);
    }
    hidden.retain(|part| part.node.first_child().is_some());
    let heaviest = hidden.iter().map(|part| (weight(&part.node), part)).max_by_key(|(weight, _)| *weight);
    if let Some((hidden_weight, part)) = heaviest
        && hidden_weight >= part.least_weight
        && hidden_weight > 3 * weight(&body)
    {
        part.node.rename("div");
        part.place.replace_with(&part.node);
    }
    let mut blocks = Vec::new();
    let mut walk = Walk::below(body);
    while let Some(step) = walk.next() {
        if let Step::Enter(node) = step
            && node.has_name("pre")
        {
            walk.skip_over(node);
            blocks.push(node);
        }
    }
    blocks.into_iter().for_each(code::flatten);
}

struct HiddenPart<'a> {
    node: NodeRef<'a>,
    /// An empty text node that marks where it was.
    place: NodeRef<'a>,
    least_weight: usize,
}

fn prune<'a>(root: NodeRef<'a>, styles: &Styles, furniture: Furniture) -> Vec<HiddenPart<'a>> {
    let mut hidden = Vec::new();
    let mut walk = Walk::below(root);
    while let Some(step) = walk.next() {
        let Step::Enter(node) = step else { continue };
        let verdict = match node.element_ref() {
            Some(element) => judge(&node, &element, styles, furniture),
            None if node.is_text() => continue,
            None => Verdict::Drop,
        };
        match verdict {
            Verdict::Keep => {
                // Left in place, these would make the article finder drop what was just kept.
                if node.has_attr("style") || node.has_attr("hidden") {
                    let struck = node.attr("style").is_some_and(|style| style.contains("line-through"));
                    node.remove_attrs(&["style", "hidden"]);
                    if struck {
                        node.set_attr("data-struck", "");
                    }
                }
            }
            Verdict::Drop => {
                walk.skip_over(node);
                node.remove_from_parent();
            }
            Verdict::Hidden(least_weight) => {
                walk.skip_over(node);
                let place = node.tree.new_text("");
                node.replace_with(&place);
                node.remove_attrs(&["style", "hidden", "aria-hidden", "class"]);
                hidden.push(HiddenPart { node, place, least_weight });
            }
            Verdict::Formula => {
                walk.skip_over(node);
                let source = node.find(&["annotation"]).first().map(NodeRef::text).or_else(|| node.attr("alttext"));
                let text = source.map_or_else(|| node.text().to_string(), |tex| format!("${}$", tex.trim()));
                node.replace_with(&node.tree.new_text(text));
            }
        }
    }
    hidden
}

fn judge(node: &NodeRef, element: &Element, styles: &Styles, furniture: Furniture) -> Verdict {
    let is_furniture = match &*element.name.local {
        "script" | "style" | "template" | "iframe" | "svg" | "canvas" | "object" | "embed" | "video" | "audio"
        | "select" | "datalist" | "textarea" | "input" | "link" | "meta" | "title" | "noframes" | "noembed" | "rt"
        | "rp" | "source" => return Verdict::Drop,
        "noscript" => return ABSENT,
        "dialog" if !element.has_attr("open") => return Verdict::Drop,
        "math" => return Verdict::Formula,
        "nav" => true,
        "footer" => !node.parent().is_some_and(|parent| parent.has_name("blockquote") || parent.has_name("figure")),
        _ => matches!(element.attr_ref(local_name!("role")), Some("navigation" | "contentinfo")),
    };
    if (is_furniture && furniture == Furniture::Drop) || classes(element).any(is_ornament) {
        return Verdict::Drop;
    }
    // WeChat's article body, and the parts of a page that React streams.
    let id = attribute(element, "id");
    if id == "js_content" || id.starts_with("S:") {
        return Verdict::Keep;
    }
    let hidden = element.attr_ref(local_name!("hidden")).is_some_and(|value| value != "until-found");
    if hidden || element.attr_ref(local_name!("aria-hidden")) == Some("true") {
        return ABSENT;
    }
    let style = element.attr_ref(local_name!("style"));
    if (is_hidden_by_class(element) || styles.hide(element)) && !style.is_some_and(|style| style.contains("display")) {
        return ABSENT;
    }
    style.map_or(Verdict::Keep, judge_style)
}

/// Line numbers beside code, and the `¶` or `[edit]` beside a heading.
fn is_ornament(class: &str) -> bool {
    matches!(
        class,
        "linenos"
            | "lineno"
            | "line-numbers-rows"
            | "line-numbers-wrapper"
            | "pre-numbering"
            | "hljs-ln-numbers"
            | "rouge-gutter"
            | "lnt"
            | "headerlink"
            | "header-anchor"
            | "hash-link"
            | "mw-editsection"
    )
}

/// The hiding classes of the common CSS frameworks, unless another shows it on a wider screen.
fn is_hidden_by_class(element: &Element) -> bool {
    classes(element).any(|class| matches!(class, "hidden" | "d-none" | "is-hidden"))
        && !classes(element).any(|class| class.contains(':') || (class.starts_with("d-") && class != "d-none"))
}

fn judge_style(style: &str) -> Verdict {
    let mut verdict = Verdict::Keep;
    for (property, value) in style.to_ascii_lowercase().split(';').filter_map(|rule| rule.split_once(':')) {
        match (property.trim(), value.trim().trim_end_matches("!important").trim_end()) {
            ("display", "none") => return ABSENT,
            ("visibility", "hidden" | "collapse") => verdict = FADED,
            // With a transform it is about to slide into view.
            ("opacity", "0") if !style.contains("transform") => verdict = FADED,
            ("left" | "top" | "text-indent", far) if far.starts_with("-999") => return ABSENT,
            _ => {}
        }
    }
    verdict
}
