//! HTTP clients and what every exchange shares: the route, retries, and the limits on size and time.

use std::collections::HashMap;
use std::error::Error as _;
use std::io;
use std::iter::successors;
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::RETRY_AFTER;
use reqwest::{Certificate, Client, Proxy, RequestBuilder, Response, StatusCode, redirect};
use tokio::sync::OnceCell;
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::allowlist::is_within;
use super::fetch::{FETCH_CONFIG_ERROR, FETCH_DNS_ERROR, FETCH_NETWORK_ERROR, FETCH_TIMEOUT};
use super::guard::Guard;
use super::proxy::{proxy_for, without_credentials};
use super::{Link, NetworkEnvironment, WebSettings};
use crate::wire::{apply, wire};
use crate::{Code, Error, Result};

const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; dsh-sourcebook/", env!("CARGO_PKG_VERSION"), ")");
/// Shared among a name's addresses, so that a dead one leaves time for the next.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const ADVISORY_LOOKUP_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_ATTEMPTS: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(15);
/// Nobody can register a name under these, so no outsider can point one at a private address.
const RESERVED_DOMAINS: &[&str] = &["example", "test", "invalid"];

/// How a page was reached.
#[apply(wire)]
#[derive(Copy, PartialEq, Eq)]
pub enum FetchRoute {
    /// To a public address that was checked and pinned.
    Direct,
    /// To an address that a VPN's resolver made up; the real one was not seen.
    FakeIp,
    /// Through the user's proxy, which resolved the name.
    Proxy,
    /// To a host that the user's configuration allows.
    Intranet,
}

/// Gives a name's addresses.
pub(super) type Lookup = Arc<dyn Fn(String) -> BoxFuture<'static, io::Result<Vec<IpAddr>>> + Send + Sync>;

/// Each kind of connection has its own client, so that one made unchecked is never reused by a checked request.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Channel {
    Checked { allow_fake: bool },
    Unchecked,
    Proxy(Url),
}

/// The clients, each built on first use.
pub(super) struct Transport {
    guard: Result<Arc<Guard>>,
    environment: NetworkEnvironment,
    pub lookup: Lookup,
    clients: Mutex<HashMap<Channel, Arc<OnceCell<Client>>>>,
}

impl Transport {
    pub fn new(settings: &WebSettings) -> Self {
        let lookup: Lookup = Arc::new(|name| {
            Box::pin(async move { Ok(tokio::net::lookup_host((name, 0)).await?.map(|found| found.ip()).collect()) })
        });
        let guard = Guard::new(settings).map(Arc::new);
        Self { guard, environment: settings.environment.clone(), lookup, clients: Mutex::default() }
    }

    /// The client for a link that came from a model, a provider or a page, if the guard lets it through.
    pub async fn guarded_client(&self, link: &Link) -> Result<(Client, FetchRoute)> {
        let guard = self.guard.clone()?;
        let is_intranet = guard.is_intranet(link);
        if !is_intranet {
            Guard::check_name(link)?;
        }
        let is_secure = link.url().scheme() == "https";
        let (channel, route) = match proxy_for(&self.environment, link.url())? {
            Some(proxy) => {
                if !is_secure && !is_intranet {
                    self.check_unpinned(&guard, link.url().domain().unwrap_or_default()).await?;
                }
                (Channel::Proxy(proxy), FetchRoute::Proxy)
            }
            None if is_intranet => (Channel::Unchecked, FetchRoute::Intranet),
            None => (Channel::Checked { allow_fake: is_secure }, FetchRoute::Direct),
        };
        Ok((self.client(channel).await?, route))
    }

    /// Plain http through a proxy has neither a pinned address nor a certificate, so local DNS gets a say.
    async fn check_unpinned(&self, guard: &Guard, name: &str) -> Result<()> {
        if RESERVED_DOMAINS.iter().any(|domain| is_within(name, domain)) {
            return Ok(());
        }
        match timeout(ADVISORY_LOOKUP_TIMEOUT, (self.lookup)(name.to_owned())).await {
            Ok(Ok(answers)) => guard.check_addresses(name, &answers, true),
            _ => Ok(()),
        }
    }

    /// The client for an endpoint that the user configured.
    pub async fn trusted_client(&self, endpoint: &Url) -> Result<Client> {
        self.client(proxy_for(&self.environment, endpoint)?.map_or(Channel::Unchecked, Channel::Proxy)).await
    }

    /// Builds the client that most pages will need, while something else is awaited.
    pub async fn prepare(&self) {
        if let Ok(link) = Link::parse("https://any.example/") {
            // A failure comes back, with its reason, from the fetch that needs the client.
            let _ = self.guarded_client(&link).await;
        }
    }

    async fn client(&self, channel: Channel) -> Result<Client> {
        let cell = self.clients.lock().entry(channel.clone()).or_default().clone();
        let build = || async {
            let check = match channel {
                Channel::Checked { allow_fake } => Some((self.guard.clone()?, allow_fake)),
                _ => None,
            };
            let resolver = Resolver { lookup: self.lookup.clone(), check };
            let authorities = self.environment.extra_ca_certs.clone();
            off_thread(move || build_client(channel, resolver, authorities)).await
        };
        cell.get_or_try_init(build).await.cloned()
    }

    /// The first fault in the guard's settings or the extra authorities. Reads that file.
    pub fn check_settings(&self) -> Result<()> {
        self.guard.clone()?;
        self.environment.extra_ca_certs.as_deref().map_or(Ok(()), |file| read_authorities(file).map(drop))
    }

    pub fn close(&self) {
        self.clients.lock().clear();
    }
}

/// Blocks, because it reads the system's certificates.
fn build_client(channel: Channel, resolver: Resolver, authorities: Option<PathBuf>) -> Result<Client> {
    // This fails only when a provider is already installed.
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but it cross-compiles with no CMake")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // Like Node, which has already warned about it, carry on without a file that cannot be read.
    let authorities = authorities.and_then(|file| read_authorities(&file).ok());
    let builder = Client::builder()
        .user_agent(USER_AGENT)
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .pool_idle_timeout(Duration::from_secs(30))
        .pool_max_idle_per_host(8)
        .dns_resolver(resolver)
        .tls_certs_merge(authorities.into_iter().flatten().chain(bundled_authorities()))
        .no_proxy();
    let built = match channel {
        Channel::Proxy(proxy) => Proxy::all(proxy).and_then(|proxy| builder.proxy(proxy).build()),
        _ => builder.build(),
    };
    built.map_err(|error| {
        FETCH_CONFIG_ERROR.error(format!(
            "cannot set up HTTPS: {}. Check the system's CA certificates and NODE_EXTRA_CA_CERTS.",
            root_cause(&error.without_url())
        ))
    })
}

/// A slim Linux image has no authorities of its own. Node carries Mozilla's, so the host works there.
#[cfg(target_os = "linux")]
fn bundled_authorities() -> Vec<Certificate> {
    webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter().filter_map(|root| Certificate::from_der(root).ok()).collect()
}

#[cfg(not(target_os = "linux"))]
fn bundled_authorities() -> Vec<Certificate> {
    Vec::new()
}

fn read_authorities(file: &Path) -> Result<Vec<Certificate>> {
    let found = std::fs::read(file).ok().and_then(|pem| Certificate::from_pem_bundle(&pem).ok());
    found.filter(|found| !found.is_empty()).ok_or_else(|| {
        FETCH_CONFIG_ERROR
            .error(format!("NODE_EXTRA_CA_CERTS names {}, which is not a readable PEM file.", file.display()))
    })
}

/// The connection is made to exactly the addresses that were checked: there is no second look-up.
pub(super) struct Resolver {
    pub lookup: Lookup,
    /// The guard, and whether it accepts a fake-IP address.
    pub check: Option<(Arc<Guard>, bool)>,
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let (lookup, check, name) = (self.lookup.clone(), self.check.clone(), name.as_str().to_owned());
        Box::pin(async move {
            let answers = lookup(name.clone()).await.map_err(|error| {
                FETCH_DNS_ERROR.error(format!("{name} cannot be resolved ({error}). Check the name and the network."))
            })?;
            if let Some((guard, allow_fake)) = check {
                guard.check_addresses(&name, &answers, allow_fake)?;
            }
            Ok(Box::new(answers.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}

/// Sends a request, and again after a 408, 429 or 5xx if the wait ends before `deadline`.
pub(super) async fn send(request: impl Fn() -> RequestBuilder, deadline: Instant) -> Result<Response> {
    let mut attempt = 1;
    loop {
        let response = request().send().await.map_err(network_error)?;
        let status = response.status();
        let is_passing = matches!(status, StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS)
            || (status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED);
        let wait = retry_after(&response).unwrap_or(FIRST_BACKOFF * attempt);
        if !is_passing || attempt == MAX_ATTEMPTS || wait > LONGEST_WAIT || Instant::now() + wait >= deadline {
            return Ok(response);
        }
        drop(response);
        sleep(wait).await;
        attempt += 1;
    }
}

fn retry_after(response: &Response) -> Option<Duration> {
    let value = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let time = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value).ok()?;
    let wait_ms = time.as_millisecond() - crate::store::now_ms();
    Some(Duration::from_millis(wait_ms.try_into().unwrap_or(0)))
}

/// "HTTP 429 Too Many Requests", with the wait that the server asks for.
pub(super) fn describe_status(response: &Response) -> String {
    let wait = retry_after(response).map(|wait| format!(" (retry after {} s)", wait.as_secs()));
    format!("HTTP {}{}", response.status(), wait.unwrap_or_default())
}

/// The decompressed body, or `None` as soon as it is known to be over `limit` bytes.
pub(super) async fn read_body(mut response: Response, limit: usize) -> Result<Option<Vec<u8>>> {
    let announced = response.content_length().unwrap_or(0);
    if announced > limit as u64 {
        return Ok(None);
    }
    let mut body = Vec::with_capacity(announced as usize);
    while let Some(chunk) = response.chunk().await.map_err(network_error)? {
        if body.len() + chunk.len() > limit {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}

/// Runs work that blocks, or takes CPU time, away from the threads that serve the network.
pub(crate) async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| Code::INTERNAL.error(format!("a fault in Sourcebook ended this step ({error}).")))?
}

fn network_error(error: reqwest::Error) -> Error {
    if let Some(refusal) = successors(error.source(), |&cause| cause.source()).find_map(|cause| cause.downcast_ref()) {
        return Error::clone(refusal);
    }
    let host = error.url().and_then(Url::host_str).unwrap_or("the server").to_owned();
    let error = error.without_url();
    let cause = root_cause(&error);
    if let Some(proxy) = error.proxy_url().map(without_credentials) {
        FETCH_NETWORK_ERROR.error(format!("{host} cannot be reached through the proxy {proxy}: {cause}."))
    } else if error.is_timeout() {
        FETCH_TIMEOUT.error(format!("{host} did not answer in time."))
    } else if cause.contains("certificate") {
        FETCH_NETWORK_ERROR.error(format!(
            "{host} is not trusted: {cause}. If a private authority signs for it, set NODE_EXTRA_CA_CERTS."
        ))
    } else {
        FETCH_NETWORK_ERROR.error(format!("the connection to {host} failed: {cause}."))
    }
}

fn root_cause(error: &reqwest::Error) -> String {
    successors(error.source(), |&cause| cause.source()).last().map_or_else(|| error.to_string(), ToString::to_string)
}
