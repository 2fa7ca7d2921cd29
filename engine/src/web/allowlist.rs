//! The domains that one call may return and fetch.

use url::Host;

use super::Link;
use crate::{Code, Result};

const INVALID_FILTER: Code = Code::new("VERIFIED_SEARCH_INVALID_FILTER");
const MAX_ENTRIES: usize = 20;
const MAX_NAME_BYTES: usize = 253;
const MAX_LABEL_BYTES: usize = 63;

/// One to twenty domains, in lower-case ASCII. Each stands for itself and its subdomains.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Allowlist(Vec<String>);

impl Allowlist {
    /// Checks every entry. A doubtful one is refused, not tidied up, since a guess could widen the list.
    pub fn new(entries: &[impl AsRef<str>]) -> Result<Self> {
        if entries.is_empty() || entries.len() > MAX_ENTRIES {
            return Err(INVALID_FILTER
                .error(format!("allowed_domains takes 1 to {MAX_ENTRIES} domains, and has {}.", entries.len())));
        }
        let mut domains = Vec::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            // The entry is not repeated in the message: a pasted URL may hold a password.
            let domain = bare_domain(entry.as_ref()).ok_or_else(|| {
                INVALID_FILTER.error(format!(
                    "allowed_domains[{index}] is not a bare domain name. Write it like \"example.com\", with no \
                     scheme, path, port, wildcard, space or final dot, and not as an IP address."
                ))
            })?;
            if !domains.contains(&domain) {
                domains.push(domain);
            }
        }
        Ok(Self(domains))
    }

    /// For an optional argument, whose absence means no restriction.
    pub fn optional(entries: Option<&[String]>) -> Result<Option<Self>> {
        entries.map(Self::new).transpose()
    }

    /// The domains, without repeats, in the order given.
    pub fn domains(&self) -> &[String] {
        &self.0
    }

    /// Whether the link's host is one of the domains or lies under one.
    pub fn allows(&self, link: &Link) -> bool {
        link.url().domain().is_some_and(|host| self.0.iter().any(|domain| is_within(host, domain)))
    }
}

/// Whether `host` is `domain` or one of its subdomains.
pub(super) fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn bare_domain(entry: &str) -> Option<String> {
    let is_name_character = |c: char| c.is_ascii_alphanumeric() || c == '-';
    // The parser would decode `%65` and drop some invisible characters.
    if !entry.chars().all(|c| is_name_character(c) || c == '.' || !(c.is_ascii() || c.is_whitespace())) {
        return None;
    }
    let Host::Domain(name) = Host::parse(entry).ok()? else { return None };
    let is_label = |label: &str| {
        (1..=MAX_LABEL_BYTES).contains(&label.len())
            && label.chars().all(is_name_character)
            && !label.starts_with('-')
            && !label.ends_with('-')
    };
    (name.len() <= MAX_NAME_BYTES && name.contains('.') && name.split('.').all(is_label)).then_some(name)
}
