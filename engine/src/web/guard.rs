//! Decides which names and addresses may be reached. Nothing here touches the network.

use std::net::IpAddr;
use std::sync::LazyLock;

use ipnet::IpNet;
use url::{Host, Url};

use super::allowlist::is_within;
use super::fetch::{FETCH_CONFIG_ERROR, FETCH_SSRF_BLOCKED, FETCH_URL_ERROR};
use super::{Link, WebSettings};
use crate::Result;

/// Special-purpose ranges. The last three together are all of IPv6 outside `2000::/3`.
const REFUSED_RANGES: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 \
    192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 \
    224.0.0.0/4 240.0.0.0/4 2001::/23 2001:db8::/32 2002::/16 3ffe::/16 3fff::/20 fc00::/7 fe80::/10 \
    ::/3 4000::/2 8000::/1";
const LOCAL_DOMAINS: &[&str] = &["localhost", "localdomain", "local", "internal", "home.arpa"];
const HOW_TO_ALLOW: &str = "If this host is meant to be read, the user can add it to search.intranetHosts.";

static REFUSED: LazyLock<Vec<IpNet>> =
    LazyLock::new(|| REFUSED_RANGES.split(' ').map(|range| range.parse().expect("a range in CIDR form")).collect());

/// One entry of `intranetHosts`.
struct IntranetHost {
    host: String,
    with_subdomains: bool,
    port: Option<u16>,
}

impl IntranetHost {
    fn parse(entry: &str) -> Option<Self> {
        let name = entry.strip_prefix("*.").unwrap_or(entry);
        let (host, port) = match name.rsplit_once(':').filter(|_| !name.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().ok()?)),
            None => (name, None),
        };
        let host = Host::parse(host).ok()?.to_string();
        (!host.contains('*')).then_some(Self { host, with_subdomains: name.len() < entry.len(), port })
    }

    fn matches(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        (host == self.host || (self.with_subdomains && is_within(host, &self.host)))
            && self.port.is_none_or(|port| Some(port) == url.port_or_known_default())
    }
}

/// The rules, with the exceptions that the user's configuration makes.
pub(super) struct Guard {
    intranet: Vec<IntranetHost>,
    fake_ranges: Vec<IpNet>,
}

impl Guard {
    pub fn new(settings: &WebSettings) -> Result<Self> {
        fn each<T>(entries: &[String], parse: fn(&str) -> Option<T>, expected: &str) -> Result<Vec<T>> {
            let mistake = |entry| FETCH_CONFIG_ERROR.error(format!("{entry:?} is not {expected}."));
            entries.iter().map(|entry| parse(entry).ok_or_else(|| mistake(entry))).collect()
        }
        Ok(Self {
            intranet: each(
                &settings.intranet_hosts,
                IntranetHost::parse,
                "a host, *.domain or host:port. Correct search.intranetHosts",
            )?,
            fake_ranges: each(
                &settings.fake_ip_ranges,
                |range| range.parse().ok(),
                "a range such as 198.18.0.0/15. Correct search.fakeIpRanges",
            )?,
        })
    }

    /// Whether the user has exempted this host from the other checks.
    pub fn is_intranet(&self, link: &Link) -> bool {
        self.intranet.iter().any(|entry| entry.matches(link.url()))
    }

    /// The checks that need no address, and so hold behind a proxy too.
    pub fn check_name(link: &Link) -> Result<()> {
        let url = link.url();
        let host = url.host_str().unwrap_or_default();
        let Some(name) = url.domain() else {
            let is_private = host.trim_matches(['[', ']']).parse().ok().and_then(refused_range).is_some();
            let code = if is_private { FETCH_SSRF_BLOCKED } else { FETCH_URL_ERROR };
            return Err(code.error(format!("{host} is an IP address, and only names are fetched. {HOW_TO_ALLOW}")));
        };
        if name.split('.').any(str::is_empty) {
            return Err(FETCH_URL_ERROR.error(format!("{name} is not a valid host name.")));
        }
        if !name.contains('.') || LOCAL_DOMAINS.iter().any(|domain| is_within(name, domain)) {
            return Err(FETCH_SSRF_BLOCKED.error(format!("{name} is a local name. {HOW_TO_ALLOW}")));
        }
        match url.port() {
            Some(port) => Err(FETCH_URL_ERROR
                .error(format!("{name}:{port} is not on the standard port of {}. {HOW_TO_ALLOW}", url.scheme()))),
            None => Ok(()),
        }
    }

    /// Requires every answer for `name` to be public. A VPN's stand-in address says nothing about the real
    /// one, so it passes only with `allow_fake`, when something else vouches for the server.
    pub fn check_addresses(&self, name: &str, answers: &[IpAddr], allow_fake: bool) -> Result<()> {
        for &address in answers {
            let Some(range) = refused_range(address) else { continue };
            let advice = match self.fake_ranges.iter().any(|fake| fake.contains(&address)) {
                true if allow_fake => continue,
                true => "A fake-IP address is accepted only over HTTPS: use the https:// URL.",
                false => "If a VPN hands out such addresses, the user can add its range to search.fakeIpRanges.",
            };
            return Err(FETCH_SSRF_BLOCKED.error(format!(
                "{name} resolves to {address}, in the non-public range {range}. {advice} {HOW_TO_ALLOW}"
            )));
        }
        Ok(())
    }
}

/// The special-purpose range that holds an address, if one does.
pub(super) fn refused_range(address: IpAddr) -> Option<IpNet> {
    REFUSED.iter().copied().find(|range| range.contains(&address))
}

/// Whether a URL names this machine.
pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
