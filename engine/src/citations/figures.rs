//! The numbers that a text states.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::fold_char;

static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?(?-u:\b)|[0-9０-９]+(?:[.．][0-9０-９]+)*")
        .expect("a valid pattern")
});

/// Each number as written, in order. One that is part of a name, as in `Q3` or `utf8`, is left out.
pub fn figures(text: &str) -> impl Iterator<Item = String> {
    let is_in_name = |at: usize| text[..at].ends_with(|c: char| c.is_ascii_alphabetic() && c != 'v');
    FIGURE.find_iter(text).filter(move |figure| !is_in_name(figure.start())).map(|figure| figure.as_str().to_owned())
}

/// Those of `stated` that none of `texts` has. `1,200`, `1200` and `1200.0` are one number, as are `03` and `3`.
pub fn missing<'a>(stated: &[String], texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut left: Vec<(&String, String)> = stated.iter().map(|figure| (figure, value(figure))).collect();
    for figure in texts.flat_map(|text| FIGURE.find_iter(text)) {
        if left.is_empty() {
            break;
        }
        let found = value(figure.as_str());
        left.retain(|(_, wanted)| *wanted != found);
    }
    left.into_iter().map(|(figure, _)| figure.clone()).collect()
}

fn value(figure: &str) -> String {
    let plain: String = figure.chars().filter(|&c| c != ',').map(fold_char).collect();
    let is_decimal = plain.matches('.').count() == 1;
    let plain = if is_decimal { plain.trim_end_matches('0').trim_end_matches('.') } else { &plain };
    plain.trim_start_matches('0').to_owned()
}
