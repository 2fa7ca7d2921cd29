//! Which proxy, if any, a request goes through.

use hyper_util::client::proxy::matcher::Matcher;
use url::Url;

use super::NetworkEnvironment;
use super::fetch::FETCH_CONFIG_ERROR;
use super::guard::is_loopback;
use crate::Result;

/// The proxy for `target`. One that is set but unusable is an error, never a reason to connect directly.
pub(super) fn proxy_for(environment: &NetworkEnvironment, target: &Url) -> Result<Option<Url>> {
    let (variable, setting) = match target.scheme() {
        "https" => ("HTTPS_PROXY", &environment.https_proxy),
        _ => ("HTTP_PROXY", &environment.http_proxy),
    };
    let is_exempt =
        || is_loopback(target) || environment.no_proxy.as_deref().is_some_and(|list| is_listed(list, target));
    let Some(setting) = setting.as_deref().filter(|_| !is_exempt()) else { return Ok(None) };
    parse(setting.trim()).map(Some).ok_or_else(|| {
        FETCH_CONFIG_ERROR.error(format!(
            "{variable} (or ALL_PROXY) is not an http, https or socks5 URL. Correct or unset it, and restart."
        ))
    })
}

/// A proxy's address, without its user name and password.
pub(super) fn without_credentials(proxy: &Url) -> String {
    format!("{}://{}", proxy.scheme(), &proxy[url::Position::BeforeHost..url::Position::AfterPort])
}

fn parse(setting: &str) -> Option<Url> {
    let (scheme, rest) = setting.split_once("://").unwrap_or(("http", setting));
    // The proxy resolves names, because local DNS may be wrong or blocked.
    let scheme = match scheme.to_ascii_lowercase().as_str() {
        "http" => "http",
        "https" => "https",
        "socks" | "socks5" | "socks5h" => "socks5h",
        "socks4" | "socks4a" => "socks4a",
        _ => return None,
    };
    Url::parse(&format!("{scheme}://{rest}")).ok().filter(Url::has_host)
}

fn is_listed(no_proxy: &str, target: &Url) -> bool {
    // Node and Windows also write `*.domain` and `host:port`, which the matcher does not know.
    let port = format!(":{}", target.port_or_known_default().unwrap_or_default());
    let entries = no_proxy.split([',', ';', ' ']).map(|entry| entry.strip_prefix("*.").unwrap_or(entry));
    let list = entries.map(|entry| entry.strip_suffix(&port).unwrap_or(entry)).collect::<Vec<_>>().join(",");
    let matcher = Matcher::builder().all("http://proxy.invalid").no(list).build_lossy();
    target.origin().ascii_serialization().parse().is_ok_and(|origin| matcher.intercept(&origin).is_none())
}
