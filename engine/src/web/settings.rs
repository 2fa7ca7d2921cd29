//! What the user's configuration and environment say about the web.

use std::path::PathBuf;

use super::SearchBackend;
use crate::wire::{apply, wire};

/// Settings of web search and fetching.
#[apply(wire)]
#[derive(Default)]
pub struct WebSettings {
    /// The back end to use. Without one, it is chosen for each search.
    pub backend: Option<SearchBackend>,
    /// The name under which the key is looked up, for messages that say what to set.
    pub api_key_env: String,
    /// A Messages endpoint that the user named.
    pub base_url: Option<String>,
    /// The model that searches on the Messages route.
    pub model: String,
    /// The `anthropic-version` header.
    pub api_version: String,
    /// The most tokens that the searching model may write.
    pub max_tokens: u32,
    /// The most searches that it may run for one request.
    pub max_uses: u32,
    /// The most sources that one search returns.
    pub max_results: u32,
    /// How many of them `verified_search` opens.
    pub max_excerpts: u32,
    /// The time limit of a search, in milliseconds.
    pub search_timeout_ms: u32,
    /// How long `verified_search` waits for its pages, in milliseconds.
    pub excerpt_timeout_ms: u32,
    /// The time limit of fetching one page, in milliseconds.
    pub fetch_timeout_ms: u32,
    /// The time limit of a research call, in milliseconds.
    pub research_timeout_ms: u32,
    /// A model on the Messages endpoint that reviews claims, in place of any that a call brings along.
    pub review_model: Option<String>,
    /// The time limit of one review of claims by a model, in milliseconds.
    pub review_timeout_ms: u32,
    /// The most sources that a research call returns.
    pub research_max_results: u32,
    /// The largest HTML or text page, in bytes after decompression.
    pub max_page_bytes: u32,
    /// The largest PDF or other document, in bytes after decompression.
    pub max_document_bytes: u32,
    /// Hosts that the guard lets through: `host`, `*.domain` or an address, each with an optional port.
    pub intranet_hosts: Vec<String>,
    /// Address ranges, in CIDR form, that a VPN's resolver hands out for public names.
    pub fake_ip_ranges: Vec<String>,
    /// The variables that decide how the network is reached.
    pub environment: NetworkEnvironment,
}

/// The values of the variables that decide how the network is reached.
#[apply(wire)]
#[derive(Default)]
pub struct NetworkEnvironment {
    /// `HTTPS_PROXY`, or else `ALL_PROXY`.
    pub https_proxy: Option<String>,
    /// `HTTP_PROXY`, or else `ALL_PROXY`.
    pub http_proxy: Option<String>,
    /// `NO_PROXY`.
    pub no_proxy: Option<String>,
    /// `NODE_EXTRA_CA_CERTS`: a PEM file of authorities to trust besides the system's.
    pub extra_ca_certs: Option<PathBuf>,
}
