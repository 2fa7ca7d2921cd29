//! What the reviewing model is asked. Claims and pages appear only as JSON strings.

use serde_json::{Value, json};

use super::{Case, Offer};
use crate::web::one_line;
use crate::wire::{apply, wire};

/// The longest title, address or heading, in UTF-16 code units.
const MAX_LABEL: usize = 300;

/// One request to a language model, outside any conversation.
#[apply(wire)]
pub struct ModelPrompt {
    /// The instructions, which never change.
    pub system: String,
    /// The claims and their passages.
    pub user: String,
}

pub(super) fn write(cases: &[Case]) -> ModelPrompt {
    let case = |(case, number): (&Case, usize)| {
        without_blanks(json!({
            "claim": number,
            "text": case.claim.query,
            "must_include": case.claim.phrases,
            "passages": case.offers.iter().zip(1..).map(passage).collect::<Vec<_>>(),
        }))
    };
    let user = cases.iter().zip(1..).map(case).collect::<Value>().to_string();
    ModelPrompt { system: include_str!("instructions.txt").into(), user }
}

fn passage((Offer { page, passage, .. }, number): (&Offer, usize)) -> Value {
    let (document, label) = (&page.document, |text: &str| one_line(text, MAX_LABEL));
    without_blanks(json!({
        "passage": number,
        "url": label(page.link.shown()),
        "title": document.title.as_deref().and_then(label),
        "date": document.date.as_deref().and_then(label),
        "under": passage.under.iter().map(|heading| label(&document.text[heading.clone()])).collect::<Vec<_>>(),
        "text": document.text[passage.bytes()],
    }))
}

fn without_blanks(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && *value != json!([]));
    }
    object
}
