//! A URL in two forms: the one to fetch, less its tracking parts, and the one to show, less its secrets too.

use std::fmt;

use percent_encoding::percent_decode_str;
use url::Url;

use super::FETCH_URL_ERROR;
use crate::Result;
use crate::text::sha256_hex;

const MAX_URL_BYTES: usize = 8192;
/// How many URLs deep a parameter that holds another URL is searched for secrets.
const MAX_NESTING: u8 = 3;

// Names are compared in lower case, reduced to their letters and digits.
const SECRET_NAMES: &[&str] = &["auth", "authorization", "sig", "pwd", "phpsessid"];
const SECRET_ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "secret",
    "signature",
    "token",
    "apikey",
    "accesskey",
    "accesskeyid",
    "authkey",
    "secretkey",
    "privatekey",
    "subscriptionkey",
    "keypairid",
    "credential",
    "credentials",
    "jwt",
    "sessionid",
];
const AMBIGUOUS_NAMES: &[&str] = &["code", "policy", "session", "sid", "sign", "pass"];
const AMBIGUOUS_ENDINGS: &[&str] = &["key", "ticket", "authcode"];
/// A token whose name has one of these is a place in a listing, as `pageToken` is.
const PAGING_WORDS: &[&str] = &["pag", "next", "continu", "cursor", "skip"];

/// A sanitised http or https URL. It displays, and debugs, without its secrets.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Link {
    url: Url,
    shown: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Secrecy {
    Public,
    /// Looks like a credential, but may be what tells one resource from another.
    Likely,
    Certain,
}

impl Link {
    /// Parses an absolute URL as a browser does. The error never repeats it.
    pub fn parse(text: &str) -> Result<Self> {
        Self::new(Url::parse(text))
    }

    /// Resolves a reference, such as the target of a redirect, against this link.
    pub fn join(&self, reference: &str) -> Result<Self> {
        Self::new(self.url.join(reference))
    }

    fn new(parsed: Result<Url, url::ParseError>) -> Result<Self> {
        let refuse = |why: &str| FETCH_URL_ERROR.error(format!("the URL {why}."));
        let mut url =
            parsed.map_err(|error| refuse(&format!("is malformed ({error}). Give it whole, with https://")))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(refuse("is neither http nor https"));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(refuse("holds a user name or password. Leave them out"));
        }
        url.set_fragment(None);
        if url.as_str().len() > MAX_URL_BYTES {
            return Err(refuse(&format!("is longer than {MAX_URL_BYTES} characters")));
        }
        if let Some(host) = url.domain().and_then(|host| host.strip_suffix('.')).map(str::to_owned) {
            url.set_host(Some(&host)).map_err(|_| refuse("has no host"))?;
        }
        remove_parameters(&mut url, is_tracking);
        let shown = redacted(&url, Secrecy::Likely);
        Ok(Self { url, shown })
    }

    /// The URL to request. It may hold secrets: never show or store it.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// The URL to show and store.
    pub fn shown(&self) -> &str {
        &self.shown
    }

    /// The shown URL, with a short digest as its fragment if what was hidden may name the resource.
    /// So two documents that differ only in a long `key` are not stored as one.
    pub fn identity(&self) -> String {
        let resource = redacted(&self.url, Secrecy::Certain);
        if resource == self.shown { resource } else { format!("{}#{}", self.shown, &sha256_hex(resource)[..8]) }
    }

    /// The same address over HTTPS.
    pub fn secured(&self) -> Self {
        let mut url = self.url.clone();
        // Only a change between a special and an ordinary scheme can fail.
        let _ = url.set_scheme("https");
        Self { shown: redacted(&url, Secrecy::Likely), url }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.shown)
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Drops whole `name=value` pairs and leaves the spelling of the others alone.
fn remove_parameters(url: &mut Url, unwanted: impl Fn(&str) -> bool) {
    let Some(query) = url.query().filter(|query| query.split('&').any(&unwanted)) else { return };
    let kept = query.split('&').filter(|pair| !unwanted(pair)).collect::<Vec<_>>().join("&");
    url.set_query(Some(kept.as_str()).filter(|kept| !kept.is_empty()));
}

fn redacted(url: &Url, from: Secrecy) -> String {
    let is_hidden = |pair: &str| secrecy(pair, MAX_NESTING) >= from;
    let mut url = url.clone();
    remove_parameters(&mut url, is_hidden);
    // Servlet containers put the session in the path: `/page;jsessionid=…`.
    if url.path().contains(';') {
        let clean = |segment: &str| {
            let parts = segment.split(';').enumerate().filter(|&(index, part)| index == 0 || !is_hidden(part));
            parts.map(|(_, part)| part).collect::<Vec<_>>().join(";")
        };
        url.set_path(&url.path().split('/').map(clean).collect::<Vec<_>>().join("/"));
    }
    url.into()
}

fn is_tracking(pair: &str) -> bool {
    let name = pair.split_once('=').map_or(pair, |(name, _)| name);
    let name = percent_decode_str(name).decode_utf8_lossy().to_ascii_lowercase();
    name.starts_with("utm_") || matches!(name.as_str(), "fbclid" | "gclid" | "msclkid")
}

fn secrecy(pair: &str, nesting: u8) -> Secrecy {
    let Some((name, value)) = pair.split_once('=') else { return Secrecy::Public };
    let name: String = percent_decode_str(name)
        .filter(u8::is_ascii_alphanumeric)
        .map(|byte| char::from(byte.to_ascii_lowercase()))
        .collect();
    let is_among = |names: &[&str], endings: &[&str]| {
        names.contains(&name.as_str()) || endings.iter().any(|ending| name.ends_with(ending))
    };
    let is_paging = name.ends_with("token") && PAGING_WORDS.iter().any(|word| name.contains(word));
    if !is_paging && is_among(SECRET_NAMES, SECRET_ENDINGS) {
        return Secrecy::Certain;
    }
    let value = percent_decode_str(value).decode_utf8_lossy();
    let is_ambiguous = is_paging || is_among(AMBIGUOUS_NAMES, AMBIGUOUS_ENDINGS);
    let holds_secret = || value.split(['?', '&', ';', '#']).any(|inner| secrecy(inner, nesting - 1) > Secrecy::Public);
    if (is_ambiguous && looks_random(&value)) || (nesting > 0 && holds_secret()) {
        Secrecy::Likely
    } else {
        Secrecy::Public
    }
}

/// Tells a generated credential from a number, a series name or a slug.
fn looks_random(value: &str) -> bool {
    let is_long_and_mixed = |run: &str| {
        let has = |class: fn(&u8) -> bool| run.as_bytes().iter().any(class);
        run.len() >= 28 || (run.len() >= 16 && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic))
    };
    let is_uuid = value.len() >= 32 && value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    // Words seldom turn from a letter to a digit, or from a small letter to a capital; random text keeps doing so.
    let is_turn = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric)
            && (pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
                || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()))
    };
    is_uuid
        || value.split(|c: char| !c.is_ascii_alphanumeric()).any(is_long_and_mixed)
        || (value.len() >= 16 && value.as_bytes().windows(2).filter(is_turn).count() * 5 >= value.len())
}
