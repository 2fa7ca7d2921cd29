use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use reqwest::dns::Resolve;
use url::Url;

use super::guard::Guard;
use super::proxy::{proxy_for, without_credentials};
use super::transport::{Lookup, Resolver, Transport};
use super::{FetchRoute, Link, NetworkEnvironment, WebSettings, one_line};
use crate::Result;

fn link(text: &str) -> Link {
    Link::parse(text).unwrap()
}

fn settings() -> WebSettings {
    WebSettings { fake_ip_ranges: vec!["198.18.0.0/15".into()], ..WebSettings::default() }
}

fn addresses(list: &str) -> Vec<IpAddr> {
    list.split_whitespace().map(|address| address.parse().unwrap()).collect()
}

fn answering(list: &'static str) -> Lookup {
    Arc::new(move |_| Box::pin(async move { Ok(addresses(list)) }))
}

/// The end of a fetch error's code, or "ok".
fn verdict<T>(outcome: Result<T>) -> String {
    outcome.map_or_else(|error| error.code.as_str().replace("VERIFIED_RESEARCH_FETCH_", ""), |_| "ok".into())
}

#[test]
fn a_link_is_fetched_as_given_and_shown_without_secrets() {
    let given = link("https://a.example/q?code=600519&key=gdp&pageToken=2&password=x&UTM_Source=n&q=a+b%2fc#top");
    assert_eq!(given.url().as_str(), "https://a.example/q?code=600519&key=gdp&pageToken=2&password=x&q=a+b%2fc");
    assert_eq!(given.shown(), "https://a.example/q?code=600519&key=gdp&pageToken=2&q=a+b%2fc");
    assert_eq!(format!("{given:?}"), given.shown());
}

#[test]
fn names_that_can_only_be_secrets_always_go() {
    let names = "password api_key API-Key access%5Ftoken token client_secret X-Amz-Signature X-Amz-Credential sig \
        Key-Pair-Id OSSAccessKeyId jwt JSESSIONID auth";
    for name in names.split_whitespace() {
        assert_eq!(link(&format!("https://a.example/?{name}=1")).shown(), "https://a.example/", "{name}");
    }
}

#[test]
fn ambiguous_names_go_only_with_a_value_that_looks_like_a_credential() {
    let is_kept = |name, value| link(&format!("https://a.example/?{name}={value}")).shown().contains(value);
    for name in ["code", "key", "pageToken", "session", "ticket", "appKey"] {
        for value in
            ["600519", "NY.GDP.MKTP.KD.ZG", "annual-report-2024-final", "getUserAccountName", "202601011200000001"]
        {
            assert!(is_kept(name, value), "{name}={value}");
        }
        let random = [
            "9f86d081884c7d659a2feaa0c55ad015",
            "3b241101-e2bb-4255-8caf-4136c566a962",
            "4/0AX4XfWh-kT9_bQ2zLm",
            "kQzTbWxRmPvLnYcD",
        ];
        for value in random {
            assert!(!is_kept(name, value), "{name}={value}");
        }
    }
    assert!(is_kept("id", "9f86d081884c7d659a2feaa0c55ad015"));
}

#[test]
fn secrets_in_a_path_parameter_or_a_nested_url_go_too() {
    assert_eq!(link("https://a.example/p;jsessionid=AB12;v=2/q?x=1").shown(), "https://a.example/p;v=2/q?x=1");
    assert_eq!(
        link("https://a.example/?next=https%3A%2F%2Fb.example%2F%3Ftoken%3Dabc&x=1").shown(),
        "https://a.example/?x=1"
    );
}

#[test]
fn documents_that_differ_in_a_hidden_key_keep_apart_but_a_renewed_signature_does_not() {
    let identity = |query: &str| link(&format!("https://a.example/d?{query}")).identity();
    assert_ne!(identity("key=9f86d081884c7d659a2f"), identity("key=60303ae22b998861bce3"));
    assert!(!identity("key=9f86d081884c7d659a2f").contains("9f86"));
    assert_eq!(identity("signature=one"), identity("signature=two"));
}

#[test]
fn every_special_range_is_refused_and_its_neighbours_are_not() {
    let guard = Guard::new(&WebSettings::default()).unwrap();
    let refused = "0.1.2.3 10.255.0.1 100.64.0.1 100.127.255.255 127.0.0.1 169.254.1.1 172.16.0.1 172.31.255.255 \
        192.0.0.8 192.0.2.1 192.88.99.1 192.168.1.1 198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.1 255.255.255.255 \
        :: ::1 ::ffff:8.8.8.8 64:ff9b::808:808 fd00::1 fe80::1 ff02::1 4000::1 2001::1 2001:1ff::1 2001:db8::1 2002::1 \
        3ffe::1 3fff:fff::1";
    for address in addresses(refused) {
        assert_eq!(verdict(guard.check_addresses("a.example", &[address], true)), "SSRF_BLOCKED", "{address}");
    }
    let public = "1.0.0.1 11.0.0.1 100.63.255.255 100.128.0.1 172.15.0.1 172.32.0.1 198.17.0.1 198.20.0.1 223.1.1.1 \
        2001:200::1 2400:3200::1 3fff:1000::1";
    assert_eq!(verdict(guard.check_addresses("a.example", &addresses(public), false)), "ok");
}

#[test]
fn a_fake_ip_answer_passes_over_https_unless_the_setting_is_emptied() {
    let check = |settings: &WebSettings, answers, is_https| {
        Guard::new(settings).unwrap().check_addresses("news.example", &addresses(answers), is_https)
    };
    assert_eq!(verdict(check(&settings(), "198.18.0.7", true)), "ok");
    assert_eq!(verdict(check(&settings(), "198.18.0.7", false)), "SSRF_BLOCKED");
    assert_eq!(verdict(check(&settings(), "198.18.0.7 10.0.0.1", true)), "SSRF_BLOCKED");
    let refusal = check(&WebSettings::default(), "198.18.0.7", true).unwrap_err().message;
    assert!(refusal.contains("198.18.0.0/15") && refusal.contains("search.fakeIpRanges"), "{refusal}");
    let wider = WebSettings { fake_ip_ranges: vec!["fdfe:dcba:9876::/64".into()], ..settings() };
    assert_eq!(verdict(check(&wider, "fdfe:dcba:9876::5", true)), "ok");
}

#[test]
fn literals_local_names_and_odd_ports_are_refused_by_name() {
    let local = "127.1 0x7f000001 2130706433 [::1] [::ffff:10.0.0.1] 198.18.0.7 localhost localhost. wiki a.localhost \
        nas.local db.internal router.home.arpa";
    for host in local.split_whitespace() {
        assert_eq!(verdict(Guard::check_name(&link(&format!("https://{host}/")))), "SSRF_BLOCKED", "{host}");
    }
    for host in ["1.0.0.1", "a.example:8443", "a.example:80", "localhost.."] {
        assert_eq!(verdict(Guard::check_name(&link(&format!("https://{host}/")))), "URL_ERROR", "{host}");
    }
    assert_eq!(verdict(Guard::check_name(&link("https://local.example:443/"))), "ok");
}

#[test]
fn intranet_entries_match_what_they_name_and_no_more() {
    let intranet_hosts = ["Wiki", "*.corp.internal", "10.0.0.5:8080", "[fd00::1]"].map(String::from).to_vec();
    let guard = Guard::new(&WebSettings { intranet_hosts, ..settings() }).unwrap();
    for url in
        ["http://wiki/", "https://wiki:8443/", "https://a.corp.internal/", "http://10.0.0.5:8080/", "http://[fd00::1]/"]
    {
        assert!(guard.is_intranet(&link(url)), "{url}");
    }
    for url in ["http://a.wiki/", "https://notcorp.internal/", "http://10.0.0.5/"] {
        assert!(!guard.is_intranet(&link(url)), "{url}");
    }
    for entry in ["*", "https://wiki", "wiki/page", "wiki:http"] {
        let settings = WebSettings { intranet_hosts: vec![entry.into()], ..settings() };
        assert_eq!(verdict(Guard::new(&settings)), "CONFIG_ERROR", "{entry}");
    }
}

#[tokio::test]
async fn the_connector_gets_exactly_the_checked_answers_and_each_connection_is_checked_again() {
    let lookups = Arc::new(AtomicUsize::new(0));
    let counter = lookups.clone();
    let rebinding: Lookup = Arc::new(move |name| {
        answering(if counter.fetch_add(1, Relaxed) == 0 { "1.0.0.1 11.0.0.1" } else { "1.0.0.1 127.0.0.1" })(name)
    });
    let resolver = Resolver { lookup: rebinding, check: Some((Arc::new(Guard::new(&settings()).unwrap()), true)) };
    let resolve = || resolver.resolve("a.example".parse().unwrap());
    let pinned: Vec<_> = resolve().await.unwrap().map(|address| address.ip()).collect();
    assert_eq!((pinned, lookups.load(Relaxed)), (addresses("1.0.0.1 11.0.0.1"), 1));
    assert!(resolve().await.err().unwrap().to_string().contains("SSRF_BLOCKED"));
}

#[tokio::test]
async fn a_failed_lookup_reaches_the_caller_with_its_own_code() {
    let mut transport = Transport::new(&settings());
    transport.lookup = Arc::new(|_| Box::pin(async { Err(std::io::ErrorKind::NotFound.into()) }));
    let (client, _) = transport.guarded_client(&link("https://a.example/")).await.unwrap();
    let outcome = super::transport::send(|| client.get("https://a.example/"), tokio::time::Instant::now()).await;
    assert_eq!(verdict(outcome), "DNS_ERROR");
}

#[tokio::test]
async fn behind_a_proxy_only_plain_http_asks_local_dns() {
    let proxy = Some("http://proxy.example:3128".to_owned());
    let environment = NetworkEnvironment { https_proxy: proxy.clone(), http_proxy: proxy, ..Default::default() };
    let mut transport = Transport::new(&WebSettings { environment, ..settings() });
    transport.lookup = answering("10.0.0.1");
    assert_eq!(transport.guarded_client(&link("https://example.com/")).await.unwrap().1, FetchRoute::Proxy);
    assert_eq!(verdict(transport.guarded_client(&link("http://example.com/")).await), "SSRF_BLOCKED");
}

#[test]
fn the_proxy_follows_the_variables() {
    let route = |proxy: &str, no_proxy: &str, target: &str| {
        let (https_proxy, no_proxy) = (Some(proxy.to_owned()), Some(no_proxy.to_owned()));
        let environment = NetworkEnvironment { https_proxy, no_proxy, ..Default::default() };
        proxy_for(&environment, &Url::parse(target).unwrap()).map(|proxy| proxy.as_ref().map(without_credentials))
    };
    let through = |proxy: &str| Ok(Some(proxy.to_owned()));
    assert_eq!(route("u:secret@p.example:7890", "", "https://a.example"), through("http://p.example:7890"));
    assert_eq!(
        route("socks5://p.example:1080", "b.example", "https://ab.example"),
        through("socks5h://p.example:1080")
    );
    for list in ["*", "a.example", ".a.example", "x.example, *.A.example", "x;a.example:443"] {
        assert_eq!(route("p.example", list, "https://www.a.example"), Ok(None), "{list}");
    }
    assert_eq!(route("p.example", "", "https://localhost:8443"), Ok(None));
    let refusal = route("ftp://u:secret@p.example", "", "https://a.example").unwrap_err();
    assert!(refusal.message.contains("HTTPS_PROXY") && !refusal.message.contains("secret"));
}

#[test]
fn a_line_is_cut_between_characters_and_within_its_limit() {
    assert_eq!(one_line(" a\u{0}\t b\n", 10).as_deref(), Some("a b"));
    assert_eq!(one_line("中文中文", 4).as_deref(), Some("中文中文"));
    assert_eq!(one_line("ab😀😀", 4).as_deref(), Some("ab…"));
    assert_eq!(one_line("\n", 4), None);
}
