//! Tells a name that is cited from one that is merely mentioned, by the words around it.

use super::cues::{self, patterns};
use super::layout::{Layout, covering, index_at};
use super::names::is_document;
use super::{Citation, Role, Shape};

patterns! {
    /// An address that nobody could have read: a local one, or one with a blank to fill in.
    UNREADABLE = r"//(?:localhost|127\.|0\.0\.0\.0|\[::1\])|[{}$]|your[-_]|//[^./]*(?:/|$)";
    /// Before a link: it is where something is to be had, and not where a statement is from.
    LOCATES = r"\b(?:is|are|lives?|available|hosted) (?:on|at)[ *_]*$|\b(?:check|keep an eye on)[ *_`<]*$";
    SITE_ROOT = r"^(?:https?://)?[^/]+/?$";
    /// Before a name: it opens a bracket or follows a dash.
    SET_OFF = r"(?:[(（\[【]|[—–―]|--)[ *_]*(?:(?:see|see also|from|in|via|[见見]|详见|参见|参考|来自)[:：]?)?[ *_`<]*$";
    /// After a name: its clause ends.
    CLOSED = r"^[ *_`>]*(?:[)）\]】,，;；、.。]|$)";
    FURTHER_READING = r"\b(?:further reading|learn more|more (?:info|information|details)|for (?:more|details|how)|useful links|resources|you (?:can|may|might|could))\b|延伸阅读|了解更多|更多|相关链接|你可以|您可以";
}

/// Gives every citation its role.
pub fn assign(layout: &Layout, citations: &mut [Citation]) {
    let mut previous: Option<(usize, Role, Shape)> = None;
    for citation in citations {
        citation.role = role_of(layout, citation);
        // A list of names shares the role of its first.
        if let Some((end, role, shape)) = previous
            && (shape, citation.place.is_empty()) == (citation.target.shape, true)
            && layout.gap(end, citation.span.start).is_some_and(|gap| cues::JOINS.is_match(gap))
        {
            citation.role = role;
        }
        previous = Some((citation.span.end, citation.role, citation.target.shape));
    }
}

fn role_of(layout: &Layout, citation: &Citation) -> Role {
    let (span, name) = (&citation.span, citation.target.name());
    let (before, after) = (layout.before(span.start), layout.after(span.end));
    let is_url = citation.target.shape == Shape::Url;
    let code = covering(&layout.code_spans, span.start);
    let is_in_command = code.is_some_and(|code| layout.gap(code.start, span.start).is_none_or(|gap| gap.contains(' ')));
    if citation.target.shape == Shape::Words {
        return Role::Possible;
    }
    if (is_url && UNREADABLE.is_match(name)) || (is_in_command && (is_url || citation.place.is_empty())) {
        return Role::Mention;
    }
    // `postgres://db:5432` is no file with a line.
    if !is_url && name.contains("//") {
        return Role::Mention;
    }
    if cues::FAILED.is_match(after) && citation.place.is_empty() {
        return Role::Mention;
    }
    let is_example = cues::EXEMPLIFIES.is_match(before) && !cues::SPEAKS.is_match(after) && code.is_some();
    if is_example && !citation.place.is_empty() {
        return Role::Possible;
    }
    let is_listed = covering(&layout.source_lists, span.start).is_some();
    if is_listed || (!is_url && !citation.place.is_empty()) || cues::CITES.is_match(before) {
        return Role::Certain;
    }

    let link = index_at(&layout.links, span.start, |link| &link.span).map(|index| &layout.links[index]);
    let link_text = link.map_or("", |link| &layout.text[link.text.clone()]);
    let is_note = link.is_some() && !link_text.contains(char::is_alphabetic);
    let is_set_off = SET_OFF.is_match(before) && CLOSED.is_match(after);
    let is_prose = is_url || is_document(name) || name.contains(':');
    if is_note || (is_set_off && is_prose && !cues::GLOSSES.is_match(before)) {
        return Role::Certain;
    }
    // An address on a line of its own belongs to the line that introduces it.
    let opens_line = !before.contains(char::is_alphabetic);
    let lead_in = if opens_line { layout.introduction(span.start) } else { before };
    let clause = cues::clause(lead_in);
    let ends_statement = cues::ACTS.find_iter(clause).last().is_none_or(|verb| clause.len() - verb.end() > 32);
    if !ends_statement && !is_set_off && !cues::SPEAKS.is_match(after) && !is_pointed_at(clause) {
        return Role::Mention;
    }
    if cues::SPEAKS.is_match(after) {
        return if is_prose { Role::Certain } else { Role::Possible };
    }
    if is_url {
        let is_grammar =
            LOCATES.is_match(before) || (link.is_none() && (code.is_some() || cues::GOVERNS.is_match(before)));
        let is_optional =
            FURTHER_READING.is_match(clause) || cues::ACTS.is_match(cues::clause(link_text).get(..8).unwrap_or(""));
        let names_site = link.is_some() && SITE_ROOT.is_match(name);
        let is_unsure = is_grammar || is_optional || names_site || cues::GLOSSES.is_match(before);
        return if is_unsure { Role::Possible } else { Role::Certain };
    }
    match link {
        Some(_) if is_prose && !FURTHER_READING.is_match(clause) => Role::Certain,
        Some(_) => Role::Possible,
        None if is_set_off || cues::POINTS.is_match(before) => Role::Possible,
        None => Role::Mention,
    }
}

/// Whether the clause ends in "see", which outweighs a verb before it.
fn is_pointed_at(clause: &str) -> bool {
    clause.trim_end_matches([' ', '`', ':', '：']).ends_with(['见', '見']) || clause.trim_end().ends_with("see")
}
