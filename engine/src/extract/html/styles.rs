//! What a page's own style sheets hide for good.

use dom_query::{Document as Dom, Element};
use rustc_hash::FxHashMap;

use super::dom::{attribute, classes, with_text};

/// For each class and id that a rule about `display` mentions, whether all such rules plainly hide it.
///
/// Only the simplest rule counts, `.name { display: none }`. Any other mention may show the element
/// again, on a wider screen or under another class, so its text is kept.
#[derive(Default)]
pub struct Styles([FxHashMap<String, bool>; 2]);

impl Styles {
    pub fn of(dom: &Dom) -> Self {
        let mut styles = Self::default();
        for sheet in dom.root().descendants_it().filter(|node| node.has_name("style")) {
            let is_conditional = sheet.attr("media").is_some_and(|media| !matches!(&*media, "all" | "screen"))
                || sheet.parent().is_some_and(|parent| parent.has_name("noscript"));
            sheet.first_child().and_then(|text| with_text(&text, |css| styles.read(css, is_conditional.into())));
        }
        styles
    }

    pub fn hide(&self, element: &Element) -> bool {
        let [by_class, by_id] = &self.0;
        let verdicts =
            || classes(element).filter_map(|class| by_class.get(class)).chain(by_id.get(attribute(element, "id")));
        !(by_class.is_empty() && by_id.is_empty()) && verdicts().next().is_some() && verdicts().all(|hides| *hides)
    }

    /// `depth` counts the conditions, such as `@media`, that are open.
    fn read(&mut self, css: &str, mut depth: usize) {
        for rule in css.split_terminator('}') {
            let Some((prelude, declarations)) = rule.rsplit_once('{') else {
                depth = depth.saturating_sub(1);
                continue;
            };
            depth += prelude.matches('{').count();
            let display =
                declarations.split(';').filter_map(|one| one.trim_start().strip_prefix("display")).next_back();
            let Some(display) = display else { continue };
            let hides = depth == 0 && display.trim_start_matches([':', ' ']).starts_with("none");
            let selectors = prelude.rsplit(['{', ';', '/']).next().unwrap_or_default();
            selectors.split(',').for_each(|selector| self.note(selector.trim(), hides));
        }
    }

    fn note(&mut self, selector: &str, hides: bool) {
        for (start, sign) in selector.match_indices(['.', '#']) {
            let name = selector[start + 1..]
                .split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
                .next()
                .unwrap_or_default();
            let is_whole = name.len() + 1 == selector.len();
            if !name.is_empty() && (is_whole || !hides) {
                *self.0[usize::from(sign == "#")].entry(name.into()).or_insert(true) &= hides;
            }
        }
    }
}
