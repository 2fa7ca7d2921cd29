//! Reduces a highlighted code block, with the frame around it, to a bare `<pre>` and its language.

use dom_query::{Element, NodeRef};

use super::dom::{Step, Walk, attribute, classes, is_block, own_weight, tag, with_text};

/// The attribute in which [`flatten`] leaves the language.
pub const LANGUAGE: &str = "data-language";

/// How many wrappers a highlighter puts around a block, at most.
const FRAME_DEPTH: usize = 7;

pub fn flatten(pre: NodeRef) {
    if pre.parent().is_some_and(|cell| cell.has_class("gutter")) {
        return pre.remove_from_parent();
    }
    let mut frame = vec![pre];
    while let Some(parent) = frame.last().and_then(wrapper_of).filter(|_| frame.len() <= FRAME_DEPTH) {
        frame.push(parent);
    }
    // A cell of a real table must stay in its table.
    if !frame.iter().any(|node| node.has_name("table")) {
        frame.truncate(frame.iter().position(|node| node.has_name("td")).unwrap_or(frame.len()));
    }
    let nearby = pre.first_element_child().into_iter().chain(frame.iter().copied()).chain(pre.ancestors_it(Some(2)));
    let language = nearby.filter_map(|node| language(&*node.element_ref()?)).next();
    let bare = pre.tree.new_element("pre");
    bare.append_child(&pre.tree.new_text(lines(pre)));
    bare.set_attr(LANGUAGE, &language.unwrap_or_default());
    frame[frame.len() - 1].replace_with(&bare);
}

/// The parent of `node`, if it holds nothing else but a copy button or a language label.
fn wrapper_of<'a>(node: &NodeRef<'a>) -> Option<NodeRef<'a>> {
    let parent = node.parent()?;
    let is_trim = |sibling: NodeRef| {
        sibling.has_name("button")
            || sibling.class().is_some_and(|class| ["copy", "lang", "toolbar"].iter().any(|word| class.contains(word)))
                && sibling.descendants_it().take(20).map(|node| own_weight(&node)).sum::<usize>() < 20
            || own_weight(&sibling) == 0 && sibling.descendants_it().all(|node| own_weight(&node) == 0)
    };
    let wraps = matches!(&*tag(&parent)?, "div" | "figure" | "td" | "tr" | "tbody" | "table");
    (wraps && parent.children_it(false).all(|child| child.id == node.id || is_trim(child))).then_some(parent)
}

fn lines(pre: NodeRef) -> String {
    let mut code = String::new();
    let mut walk = Walk::below(pre);
    while let Some(step) = walk.next() {
        match step {
            Step::Enter(node) => match tag(&node).as_deref() {
                Some("br") => code.push('\n'),
                Some("button") => walk.skip_over(node),
                _ => drop(with_text(&node, |text| code.push_str(text))),
            },
            // Highlighters make each line a block, or a `code` of its own.
            Step::Leave(node) => {
                let next = node.next_sibling();
                let is_line = tag(&node).is_some_and(|tag| is_block(&tag))
                    || next.is_some_and(|next| {
                        (node.has_name("code") && next.has_name("code"))
                            || (node.has_class("line") && next.has_class("line"))
                    });
                let ends_itself = next.and_then(|next| with_text(&next, |text| text.starts_with('\n'))) == Some(true);
                if is_line && !ends_itself && !code.ends_with('\n') {
                    code.push('\n');
                }
            }
        }
    }
    code.replace('\u{A0}', " ")
}

fn language(element: &Element) -> Option<String> {
    const PREFIXES: [&str; 6] = ["language-", "lang-", "highlight-source-", "highlight-", "code-snippet__", "brush:"];
    /// Classes whose companion class is the language, as in `hljs python`.
    const MARKERS: [&str; 5] = ["hljs", "highlight", "sourceCode", "brush:", "prettyprint"];
    /// Languages that some generators give as a class with nothing to mark it.
    const BARE: [&str; 14] = [
        "bash",
        "cpp",
        "css",
        "go",
        "html",
        "java",
        "javascript",
        "js",
        "json",
        "python",
        "ruby",
        "rust",
        "sql",
        "yaml",
    ];
    let stated = ["data-lang", LANGUAGE].into_iter().map(|name| attribute(element, name));
    let prefixed =
        PREFIXES.iter().flat_map(|prefix| classes(element).filter_map(move |class| class.strip_prefix(prefix)));
    let marked = classes(element).any(|class| MARKERS.contains(&class));
    let companions = classes(element).filter(|class| marked && !MARKERS.contains(class) && !class.contains('-'));
    let is_name = |name: &&str| {
        (1..=20).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "+#-".contains(c))
            && !matches!(*name, "none" | "default" | "plain" | "plaintext" | "undefined" | "notranslate" | "linenums")
    };
    let mut names = stated
        .chain(prefixed)
        .chain(classes(element).filter(|class| BARE.contains(class) && matches!(&*element.name.local, "pre" | "code")))
        .chain(companions)
        .map(|name| name.trim_end_matches(';'));
    names.find(is_name).map(str::to_ascii_lowercase)
}
