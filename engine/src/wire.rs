//! The one definition of how a type crosses into JavaScript.

pub(crate) use macro_rules_attribute::apply;

/// Marks a struct or enum, with `#[apply(wire)]`, as one that JavaScript sends or receives.
///
/// Names become camelCase and `None` is left out. `npm run types` writes the matching TypeScript
/// type, under the Rust name, so that name must be unique in the crate.
macro_rules! wire {
    ($(#[$meta:meta])* $visibility:vis struct $($rest:tt)*) => {
        #[serde_with::skip_serializing_none]
        #[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        #[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "engine.d.ts", optional_fields))]
        $(#[$meta])*
        $visibility struct $($rest)*
    };
    // Variants are values, not field names, so they are spelled `like_this`.
    ($(#[$meta:meta])* $visibility:vis enum $($rest:tt)*) => {
        #[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case", rename_all_fields = "camelCase")]
        #[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "engine.d.ts"))]
        $(#[$meta])*
        $visibility enum $($rest)*
    };
}

pub(crate) use wire;
