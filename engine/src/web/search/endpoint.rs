//! A provider's JSON endpoint: the exchange that both keyed back ends share.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use reqwest::StatusCode;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap};
use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use super::{INVALID_CONFIG, PROVIDER_ERROR, one_line};
use crate::web::Web;
use crate::web::fetch::FETCH_CONFIG_ERROR;
use crate::web::transport::{describe_status, read_body, send};
use crate::{Error, Result};

const MAX_REPLY_BYTES: usize = 4 << 20;
/// In UTF-16 code units.
const MAX_REASON: usize = 400;

/// Where one search sends its requests. A redirect is never followed, so the key goes nowhere else.
pub(super) struct Endpoint<'a> {
    pub web: &'a Web,
    pub url: Url,
    pub key: &'a str,
    pub deadline: Instant,
}

/// Why an exchange gave nothing.
pub(super) struct Failure {
    /// The status, if the endpoint answered with an error.
    pub status: Option<StatusCode>,
    pub error: Error,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code =
            if [FETCH_CONFIG_ERROR, INVALID_CONFIG].contains(&error.code) { INVALID_CONFIG } else { PROVIDER_ERROR };
        Self { status: None, error: code.error(error.message) }
    }
}

impl Endpoint<'_> {
    /// Posts `body` with the key as a bearer token, and with `headers`.
    pub async fn post(&self, headers: &[(&'static str, &str)], body: &Value) -> Result<Value, Failure> {
        let headers = header_map(&[&[("authorization", format!("Bearer {}", self.key).as_str())], headers].concat())?;
        let client = self.web.transport.trusted_client(&self.url).await?;
        let request = || {
            let request = client.post(self.url.clone()).headers(headers.clone()).body(body.to_string());
            request.header(CONTENT_TYPE, "application/json").header(ACCEPT, "application/json")
        };
        let response = send(request, self.deadline).await?;
        let (status, status_text) = (response.status(), describe_status(&response));
        let unusable = |why: &str| PROVIDER_ERROR.error(format!("the reply of {} {why}.", self.url));
        let bytes = read_body(response, MAX_REPLY_BYTES).await?.ok_or_else(|| unusable("is over 4 MiB"))?;
        let reply = parse(&String::from_utf8_lossy(&bytes));
        if status.is_success() {
            return Ok(reply.map_err(|_| unusable("is not JSON"))?);
        }
        let reason = reply.ok().and_then(|reply| self.reason(&reply)).map(|reason| format!(": {reason}"));
        let message =
            format!("{} answered {status_text}{}. {}", self.url, reason.unwrap_or_default(), self.advice(status));
        Err(Failure { status: Some(status), error: PROVIDER_ERROR.error(message) })
    }

    /// The provider's own words in an error reply, quoted, and without the key if it was echoed.
    pub fn reason(&self, reply: &Value) -> Option<String> {
        let said =
            [&reply["error"]["message"], &reply["error"], &reply["message"]].into_iter().find_map(Value::as_str)?;
        one_line(&said.replace(self.key, "[key]"), MAX_REASON).map(|reason| Value::from(reason).to_string())
    }

    fn advice(&self, status: StatusCode) -> String {
        match status.as_u16() {
            401 | 403 => format!(
                "Check the key in {} or search.apiKey, or set search.backend to \"host\" to use DSH's own provider.",
                self.web.settings.api_key_env
            ),
            402 => "Top up the account's balance.".into(),
            408 | 429 | 500.. => "Try again later.".into(),
            300..=399 => "Redirects are not followed: set search.baseURL to the final address.".into(),
            _ => "Check search.baseURL, and search.model or search.reviewModel.".into(),
        }
    }
}

/// A provider that cuts a snippet inside an emoji leaves half a surrogate pair, which must not cost the search.
fn parse(reply: &str) -> serde_json::Result<Value> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        let (high, low) = (r"\\u[dD][89abAB]..", r"\\u[dD][c-fC-F]..");
        Regex::new(&format!(r"\\\\|{high}{low}|({high}|{low})")).expect("a valid pattern")
    });
    let mend = |escape: &Captures| if escape.get(1).is_some() { "\u{FFFD}".into() } else { escape[0].to_owned() };
    serde_json::from_str(reply).or_else(|_| serde_json::from_str(&ESCAPES.replace_all(reply, mend)))
}

fn header_map(headers: &[(&'static str, &str)]) -> Result<HeaderMap> {
    let mut map = HeaderMap::new();
    for &(name, value) in headers {
        let value = value.parse().ok().filter(|_| value.is_ascii()).ok_or_else(|| {
            INVALID_CONFIG.error("the key or search.apiVersion holds a character that cannot be sent. Enter it again.")
        })?;
        map.insert(name, value);
    }
    Ok(map)
}

/// A field that a provider may leave out, set to null, or leave blank.
pub(super) fn text_field(object: &Value, name: &str) -> Option<String> {
    object[name].as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned)
}
