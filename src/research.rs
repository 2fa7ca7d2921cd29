//! Research: claims checked against pages that we fetched.

use napi_derive::napi;
use sourcebook_engine::research::{ResearchRequest, ResearchResult, research};
use sourcebook_engine::web::Access;

use crate::json::Json;
use crate::reply::Reply;
use crate::store::{Call, Store};
use crate::web::SearchAccess;

#[napi]
impl Store {
    /// Looks for an excerpt that covers each claim, and says why any stayed open.
    #[napi(catch_unwind)]
    pub fn research(&self, request: Json<ResearchRequest>, access: SearchAccess, call: &Call) -> Reply<ResearchResult> {
        let access = Access::from(access);
        self.future(call, |engine, call| async move { research(&engine, request.0, &access, &call).await })
    }
}
