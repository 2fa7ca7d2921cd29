//! The pages of one call. Each is fetched once, however many lanes want it.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;

use crate::web::{Allowlist, Link, Page, Web};
use crate::{Call, Result};

type Fetch<'a> = Shared<BoxFuture<'a, Result<Arc<Page>>>>;

pub(super) struct Pages<'a> {
    web: &'a Web,
    call: &'a Call,
    /// Each with the allowlist that its redirects are checked against.
    fetches: Mutex<HashMap<Link, (Option<&'a Allowlist>, Fetch<'a>)>>,
}

impl<'a> Pages<'a> {
    pub fn new(web: &'a Web, call: &'a Call) -> Self {
        Self { web, call, fetches: Mutex::default() }
    }

    pub async fn get(&self, link: &Link, allowlist: Option<&'a Allowlist>) -> Result<Arc<Page>> {
        let (web, call, link) = (self.web, self.call, link.secured());
        let fetch = |link: Link| async move { web.fetch_page(&link, allowlist, call).await.map(Arc::new) };
        let (checked_against, shared) = self
            .fetches
            .lock()
            .entry(link.clone())
            .or_insert_with(|| (allowlist, fetch(link.clone()).boxed().shared()))
            .clone();
        let outcome = shared.await;
        // A redirect that another lane's allowlist let through, or stopped, may fare differently under ours.
        let holds_for_us = match &outcome {
            _ if checked_against == allowlist => true,
            Ok(page) => allowlist.is_none_or(|allowlist| allowlist.allows(&page.link)),
            Err(error) => !error.code.as_str().ends_with("REDIRECT_ERROR"),
        };
        if holds_for_us { outcome } else { fetch(link).await }
    }
}
