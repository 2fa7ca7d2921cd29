//! Web search, clips, and the pure functions on domains and sources.

use std::sync::Arc;

use napi::bindgen_prelude::*;
use napi::threadsafe_function::ThreadsafeFunction;
use napi_derive::napi;
use sourcebook_engine::web::{
    self, Access, Allowlist, ClipResult, FilteredSources, HostQuery, HostReply, HostSearch, SearchSetup,
    VerifiedSearchRequest, VerifiedSearchResult, WebSource,
};

use crate::json::{Json, thrown};
use crate::reply::Reply;
use crate::store::{Call, Store};

/// Takes no error argument, and does not keep the process alive.
type HostCallback = ThreadsafeFunction<Json<HostQuery>, Promise<Json<HostReply>>, Json<HostQuery>, Status, false, true>;

/// The means of searching that one call brings along.
#[napi(object, object_to_js = false)]
pub struct SearchAccess {
    /// The key of the DeepSeek back ends.
    pub api_key: Option<String>,
    /// The host's own provider.
    #[napi(ts_type = "(query: HostQuery) => Promise<HostReply>")]
    pub host_search: Option<HostCallback>,
}

impl From<SearchAccess> for Access {
    fn from(access: SearchAccess) -> Self {
        let host = access.host_search.map(Arc::new).map(|callback| -> HostSearch {
            Arc::new(move |query| {
                let callback = callback.clone();
                Box::pin(async move {
                    let reply = async { callback.call_async_catch(Json(query)).await?.await }.await;
                    reply.map_or_else(|error| HostReply::Failed { reason: error.reason.clone() }, |reply| reply.0)
                })
            })
        });
        Self { api_key: access.api_key, host }
    }
}

/// Checks an allowlist, and gives its domains in lower-case ASCII without repeats.
#[napi(catch_unwind)]
pub fn normalize_domains(env: &Env, values: Json<Vec<String>>) -> Result<Vec<String>> {
    let allowlist = Allowlist::new(&values.0).map_err(|error| thrown(env, error))?;
    Ok(allowlist.domains().to_vec())
}

/// Sanitises, merges and filters search results. An unusable URL is dropped and counted.
#[napi(catch_unwind)]
pub fn filter_sources(
    env: &Env,
    sources: Json<Vec<WebSource>>,
    allowed_domains: Option<Json<Vec<String>>>,
) -> Result<Json<FilteredSources>> {
    let allowlist = allowed_domains.map(|domains| Allowlist::new(&domains.0)).transpose();
    Ok(Json(web::filter_sources(sources.0, allowlist.map_err(|error| thrown(env, error))?.as_ref())))
}

#[napi]
impl Store {
    /// Searches, and cuts an excerpt from each of the best pages.
    #[napi(catch_unwind)]
    pub fn verified_search(
        &self,
        request: Json<VerifiedSearchRequest>,
        access: SearchAccess,
        call: &Call,
    ) -> Reply<VerifiedSearchResult> {
        let access = Access::from(access);
        self.future(call, async move |engine, call| engine.web.verified_search(&request.0, &access, &call).await)
    }

    /// Clips a page or a document into the knowledge base.
    #[napi(catch_unwind)]
    pub fn kb_add_url(&self, url: String, call: &Call) -> Reply<ClipResult> {
        self.future(call, async move |engine, call| web::clip(&engine, &url, &call).await)
    }

    /// Says which back end and proxy a search would use, without touching the network.
    #[napi(catch_unwind)]
    pub fn describe_search(&self, access: SearchAccess) -> Json<SearchSetup> {
        Json(self.engine.web.describe(&access.into()))
    }
}
