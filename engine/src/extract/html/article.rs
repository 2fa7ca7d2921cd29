//! Finds a page's main content: Readability's scoring, with clutter removed before it and its result checked after.

use dom_query::{Document as Dom, NodeRef};
use dom_smoothie::{Config, Readability};

use super::clutter;
use super::dom::{Weight, Weights};
use super::render::{Style, render};

/// Scoring takes time in proportion to the square of the depth, so a page nested deeper than this is kept whole.
const DEEPEST_PAGE: u32 = 200;
/// A page with less text than this, in bytes, has nothing to choose between.
const LIGHTEST_PAGE: usize = 250;
/// Content with less text than this, in bytes, is implausible if it is also a small part of the page.
const PLAUSIBLE_WEIGHT: usize = 1200;

/// The main content of a cleaned page, as Markdown.
pub fn main_content(dom: Dom) -> String {
    let Some(body) = dom.body() else { return String::new() };
    // WeChat marks its article exactly, and fills it with markup that scoring cannot follow.
    if let Some(article) = body.descendants_it().find(|node| node.id_attr().is_some_and(|id| &*id == "js_content")) {
        return render(article, Style::Markdown);
    }
    clutter::remove_named(body, &Weights::below(body));
    let weights = Weights::below(body);
    let region = landmark(body, &weights);
    let (page, expected, fallback) = (weights.of(&body), weights.of(&region), render(region, Style::Markdown));
    if page.depth > DEEPEST_PAGE || page.all < LIGHTEST_PAGE {
        return fallback;
    }
    let is_marked = region.id != body.id;
    free_quotations(body, &weights);

    let config = Config { keep_classes: true, disable_json_ld: true, char_threshold: 200, ..Config::default() };
    let Ok(mut finder) = Readability::with_document(dom, None, Some(config)) else { return fallback };
    let found =
        finder.parse().ok().and_then(|_| finder.doc.select_single("#readability-page-1").nodes().first().copied());
    match found {
        Some(content) if is_plausible(Weights::below(content).of(&content), expected, is_marked) => {
            clutter::trim(content);
            render(content, Style::Markdown)
        }
        _ => fallback,
    }
}

/// Scoring favours paragraphs, so on a reference page it drops sections of code, tables and lists.
fn is_plausible(found: Weight, expected: Weight, is_marked: bool) -> bool {
    let lost_code = found.code < expected.code;
    let lost_table = is_marked && found.precious < expected.precious;
    let is_sliver = found.plain() * if found.plain() < PLAUSIBLE_WEIGHT { 6 } else { 25 } < expected.plain();
    !(lost_code || lost_table || is_sliver || found.all == 0)
}

/// The innermost element that the page marks as its content, and that holds most of its text.
fn landmark<'a>(body: NodeRef<'a>, weights: &Weights) -> NodeRef<'a> {
    let page = weights.of(&body);
    let holds_most = |node: &NodeRef| weights.of(node).plain() * 2 > page.plain() && weights.of(node).code == page.code;
    let path = std::iter::successors(Some(body), |parent| parent.children_it(false).find(holds_most));
    let is_marked = |node: &NodeRef| {
        node.has_name("main") || node.has_name("article") || node.attr("role").is_some_and(|role| &*role == "main")
    };
    path.filter(is_marked).last().unwrap_or(body)
}

/// Takes quoted posts out of wrappers such as `social-embed`, for which scoring would drop them.
fn free_quotations(body: NodeRef, weights: &Weights) {
    let quotations: Vec<_> = body.descendants_it().filter(|node| node.has_name("blockquote")).collect();
    for quotation in quotations {
        let only_wraps = |node: &NodeRef| node.has_name("div") && weights.of(node).all == weights.of(&quotation).all;
        let wrapper = quotation.ancestors_it(Some(4)).take_while(only_wraps).last();
        wrapper.inspect(|wrapper| wrapper.replace_with(&quotation));
    }
}
