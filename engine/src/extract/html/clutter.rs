//! What sites put in and around an article that is no part of it: captions, bylines, teasers and promotions.

use dom_query::{Element, NodeRef, local_name};

use super::dom::{Step, Walk, Weights, attribute, is_block, tag, weight};

/// A paragraph with this much text outside links, in bytes, is the article itself.
const PROSE_WEIGHT: usize = 90;
/// A label, a byline or a date has at most this much text, in bytes.
const LABEL_WEIGHT: usize = 80;

/// Removes the elements that the page's own markup calls clutter.
pub fn remove_named(body: NodeRef, weights: &Weights) {
    let page_weight = weights.of(&body).plain();
    let mut walk = Walk::below(body);
    while let Some(step) = walk.next() {
        let Step::Enter(node) = step else { continue };
        let own = weights.of(&node);
        // An article's own wrapper may have a class such as `has-sidebar` or `tag-social`.
        let may_be_content = own.plain() * 3 > page_weight || own.precious > 0;
        if node.has_name("table") && own.precious > 0 && !own.has_table {
            walk.skip_over(node);
        } else if !may_be_content && node.element_ref().is_some_and(|element| is_clutter(&node, &element)) {
            walk.skip_over(node);
            node.remove_from_parent();
        }
    }
}

fn is_clutter(node: &NodeRef, element: &Element) -> bool {
    let tag = &*element.name.local;
    match tag {
        "figcaption" => {
            return node
                .parent()
                .is_some_and(|figure| figure.descendants_it().take(40).any(|part| part.has_name("img")));
        }
        "header" if node.parent().is_some_and(|parent| parent.has_name("body")) => return true,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "article" | "main" | "code" | "td" | "th" | "tr" | "caption" => {
            return false;
        }
        _ => {}
    }
    // Documentation takes a section's id from its heading, which may be "Related work".
    let id = if tag == "div" && !element.has_class("section") { attribute(element, "id") } else { "" };
    let class = element.attr_ref(local_name!("class")).unwrap_or_default();
    let mut names = class.split_ascii_whitespace().chain([id]).filter(|name| !name.is_empty() && !is_description(name));
    if is_block(tag) {
        names.any(|name| has_word(name, |word| names_clutter(word) || names_inline_clutter(word)))
    } else {
        names.any(|name| has_word(name, names_inline_clutter))
    }
}

/// Whether a class says what an element has or is filed under, rather than what it is.
fn is_description(class: &str) -> bool {
    ["tag-", "category-", "has-", "with-", "no-", "is-"].iter().any(|prefix| class.starts_with(prefix))
        || class.contains(':')
}

/// Tries each word of `photo-caption`, `photo_caption` or `photoCaption`, in lower case.
fn has_word(name: &str, matches: impl Fn(&[u8]) -> bool) -> bool {
    let mut lower = [0; 16];
    let continues = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && (b.is_ascii_lowercase() || (a.is_ascii_uppercase() && b.is_ascii_uppercase()))
    };
    name.as_bytes().chunk_by(continues).filter(|word| (2..=16).contains(&word.len())).any(|word| {
        let lower = &mut lower[..word.len()];
        lower.copy_from_slice(word);
        lower.make_ascii_lowercase();
        matches(lower)
    })
}

fn names_clutter(word: &[u8]) -> bool {
    matches!(
        word,
        b"ad"
            | b"ads"
            | b"advert"
            | b"advertisement"
            | b"sponsored"
            | b"promo"
            | b"cta"
            | b"outbrain"
            | b"taboola"
            | b"newsletter"
            | b"subscribe"
            | b"subscription"
            | b"signup"
            | b"paywall"
            | b"cookie"
            | b"consent"
            | b"share"
            | b"sharing"
            | b"sharedaddy"
            | b"follow"
            | b"related"
            | b"relatedposts"
            | b"recommended"
            | b"recommend"
            | b"recirc"
            | b"trending"
            | b"popular"
            | b"teaser"
            | b"author"
            | b"bio"
            | b"dateline"
            | b"breadcrumb"
            | b"breadcrumbs"
            | b"tags"
            | b"comments"
            | b"disqus"
            | b"copyright"
            | b"disclosure"
            | b"gallery"
            | b"slideshow"
            | b"carousel"
    )
}

fn names_inline_clutter(word: &[u8]) -> bool {
    matches!(word, b"caption" | b"credit" | b"credits" | b"byline" | b"tooltiptext" | b"offscreen")
}

/// Removes from found content the paragraphs that only link elsewhere, and what stands before and after the text.
pub fn trim(content: NodeRef) {
    let weights = Weights::below(content);
    let blocks = text_blocks(content, &weights);
    let is_prose = |block: &NodeRef| {
        weights.of(block).precious > 0 || (weights.of(block).plain() >= PROSE_WEIGHT && !is_heading(block))
    };
    // Where links are most of it, as on an index page, they are the content.
    let whole = weights.of(&content);
    let (Some(first), Some(last), true) =
        (blocks.iter().position(is_prose), blocks.iter().rposition(is_prose), whole.linked * 2 < whole.all)
    else {
        return;
    };
    let mut is_tail = true;
    for (index, block) in blocks.iter().enumerate().rev() {
        let own = weights.of(block);
        let is_link = own.precious == 0 && own.linked * 10 >= own.all * 7 && own.plain() < 20 && !is_address(block);
        // A heading with nothing under it, or a list of links, ends the page and not the article.
        is_tail &= index > last && (is_link || is_heading(block));
        let is_teaser = is_link
            && block.has_name("p")
            && !block.ancestors_it(Some(2)).any(|up| up.has_name("li") || up.has_name("td"));
        let is_label =
            own.all <= LABEL_WEIGHT && (is_advert_label(block) || (index < first && index < 4 && is_byline(block)));
        if is_tail || (is_teaser && whole.precious == 0) || (is_label && own.precious == 0) {
            block.remove_from_parent();
        }
    }
}

/// The innermost blocks that have text, in order. A table or a quotation counts as one.
fn text_blocks<'a>(content: NodeRef<'a>, weights: &Weights) -> Vec<NodeRef<'a>> {
    let mut blocks = Vec::new();
    let mut walk = Walk::below(content);
    while let Some(step) = walk.next() {
        if let Step::Enter(node) = step
            && let Some(tag) = tag(&node).filter(|tag| is_block(tag) && weights.of(&node).all > 0)
            && (!weights.of(&node).has_block || matches!(&*tag, "table" | "blockquote"))
        {
            walk.skip_over(node);
            blocks.push(node);
        }
    }
    blocks
}

fn is_heading(block: &NodeRef) -> bool {
    matches!(tag(block).as_deref(), Some("h1" | "h2" | "h3" | "h4" | "h5" | "h6"))
}

/// An address that is spelled out stays useful when its link is gone.
fn is_address(block: &NodeRef) -> bool {
    weight(block) < 400 && ["://", "www.", "@"].iter().any(|sign| block.text().contains(sign))
}

fn is_advert_label(block: &NodeRef) -> bool {
    let text = block.text().to_lowercase();
    let label = text.trim_matches(|character: char| !character.is_alphanumeric());
    matches!(
        label,
        "ad" | "advert" | "advertisement" | "sponsored" | "广告" | "anzeige" | "publicidad" | "publicité" | "реклама"
    ) || label.ends_with("continue reading below")
        || label.ends_with("continues below advertisement")
}

/// Whether a short line is `By A. Writer`, or says when the page was posted.
fn is_byline(block: &NodeRef) -> bool {
    let text = block.text().trim().to_lowercase();
    let has_clock = text.as_bytes().windows(4).any(|run| matches!(run, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']));
    let is_sentence = text.ends_with(['.', '。']) && !text.ends_with(".m.");
    block.has_name("p")
        && !is_sentence
        && (text.starts_with("by ")
            || (has_clock && text.contains("20"))
            || ["published", "posted"].iter().any(|word| text.starts_with(word)))
}
