//! The Messages route: a model runs the `web_search` server tool, and its prose answer is thrown away.

use serde_json::{Value, json};
use url::Url;

use super::endpoint::{Endpoint, text_field};
use super::{INVALID_CONFIG, Listing, PROVIDER_ERROR, Question, WebSource, one_line};
use crate::Result;
use crate::web::WebSettings;
use crate::web::guard::is_loopback;

const DEFAULT_BASE: &str = "https://api.deepseek.com/anthropic/v1";
/// How often a turn that pauses before it has results is sent back to go on.
const MAX_CONTINUATIONS: usize = 3;

pub(super) fn url(settings: &WebSettings) -> Result<Url> {
    let is_safe = |url: &Url| {
        (url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url)))
            && url.username().is_empty()
            && url.password().or(url.query()).or(url.fragment()).is_none()
    };
    let mut url =
        Url::parse(settings.base_url.as_deref().unwrap_or(DEFAULT_BASE)).ok().filter(is_safe).ok_or_else(|| {
            INVALID_CONFIG.error(
                "search.baseURL (or DEEPSEEK_SEARCH_BASE_URL) must be an https URL, or http on this machine, with no \
             user name, query or fragment.",
            )
        })?;
    url.set_path(&format!("{}/messages", url.path().trim_end_matches('/')));
    Ok(url)
}

pub(super) async fn post(endpoint: &Endpoint<'_>, body: &Value) -> Result<Value> {
    let headers = [("x-api-key", endpoint.key), ("anthropic-version", endpoint.web.settings.api_version.as_str())];
    endpoint.post(&headers, body).await.map_err(|failure| failure.error)
}

pub(super) async fn ask(endpoint: &Endpoint<'_>, question: &Question<'_>) -> Result<Listing> {
    let mut body = first_request(&endpoint.web.settings, question);
    let mut blocks: Vec<Value> = Vec::new();
    let mut continuations = 0;
    loop {
        let reply = post(endpoint, &body).await?;
        blocks.extend(items(&reply["content"]).iter().cloned());
        let (sources, errors) = read(&blocks);
        if !sources.is_empty() {
            let warning = |errors| format!("Part of the search failed, so results may be missing: {errors}.");
            return Ok(Listing { sources, truncated: false, warnings: errors.map(warning).into_iter().collect() });
        }
        if reply["stop_reason"] == "pause_turn" && continuations < MAX_CONTINUATIONS {
            body["messages"] = json!([body["messages"][0], { "role": "assistant", "content": blocks }]);
            continuations += 1;
            continue;
        }
        let cause = match errors.or_else(|| endpoint.reason(&reply)) {
            Some(errors) => format!("the provider's search failed: {errors}. Try again, or reword the query."),
            None if blocks.iter().any(is_result_block) => return Ok(Listing::default()),
            None if reply["stop_reason"] == "max_tokens" => {
                "the model ran out of tokens before it searched. Raise search.maxTokens.".into()
            }
            None => "the reply holds no search results: the model did not search, or the endpoint cannot.".into(),
        };
        return Err(PROVIDER_ERROR.error(cause));
    }
}

fn first_request(settings: &WebSettings, question: &Question<'_>) -> Value {
    let mut tool = json!({ "type": "web_search_20250305", "name": "web_search", "max_uses": settings.max_uses });
    let mut scope = String::new();
    if !question.domains.is_empty() {
        tool["allowed_domains"] = json!(question.domains);
        // DeepSeek ignores the field, so the model is told as well.
        scope = format!(" Search only these domains, with site: operators: {}.", question.domains.join(", "));
    }
    let text = format!(
        "Run a live web search for the query below; do not answer from memory.{scope} Take an \"as of\" date as a \
         cutoff. Prefer current first-party sources. Reply in a few sentences, cite each source, and say what you \
         did not find.\n\nQuery: {}",
        question.query
    );
    json!({
        "model": settings.model,
        "max_tokens": settings.max_tokens,
        "messages": [{ "role": "user", "content": [{ "type": "text", "text": text }] }],
        "tools": [tool],
    })
}

/// The results of every search in a turn, and the codes of those that failed.
fn read(blocks: &[Value]) -> (Vec<WebSource>, Option<String>) {
    let citations: Vec<&Value> =
        blocks.iter().filter(|block| block["type"] == "text").flat_map(|block| items(&block["citations"])).collect();
    let (mut sources, mut errors) = (Vec::new(), Vec::new());
    for item in blocks.iter().filter(|block| is_result_block(block)).flat_map(|block| items(&block["content"])) {
        if item["type"] == "web_search_result" {
            let mut cited = citations.iter().filter(|citation| citation["url"] == item["url"]);
            sources.push(WebSource {
                url: text_field(item, "url").unwrap_or_default(),
                title: text_field(item, "title"),
                snippet: cited.find_map(|citation| text_field(citation, "cited_text")),
                published_at: text_field(item, "page_age"),
            });
        } else if item["type"] == "web_search_tool_result_error" {
            errors.push(item["error_code"].as_str().unwrap_or("unknown error"));
        }
    }
    errors.dedup();
    (sources, one_line(&errors.join(", "), 200))
}

fn is_result_block(block: &Value) -> bool {
    block["type"] == "web_search_tool_result"
}

/// Anthropic gives a failure as one object where DeepSeek puts it in the list.
pub(super) fn items(content: &Value) -> &[Value] {
    match content {
        Value::Array(items) => items,
        Value::Object(_) => std::slice::from_ref(content),
        _ => &[],
    }
}
