//! Research: claims checked against pages that we fetched.

use std::sync::Arc;

use napi::bindgen_prelude::*;
use napi::threadsafe_function::ThreadsafeFunction;
use napi_derive::napi;
use sourcebook_engine::research::{AskModel, ModelPrompt, ResearchRequest, ResearchResult, research};
use sourcebook_engine::web::Access;

use crate::json::Json;
use crate::reply::Reply;
use crate::store::{Call, Store};
use crate::web::SearchAccess;

/// Takes no error argument, and does not keep the process alive.
type ModelCallback = ThreadsafeFunction<Json<ModelPrompt>, Promise<String>, Json<ModelPrompt>, Status, false, true>;

#[napi]
impl Store {
    /// Looks for an excerpt that covers each claim, and says why any stayed open. `askModel` reviews the verdicts.
    #[napi(catch_unwind)]
    pub fn research(
        &self,
        request: Json<ResearchRequest>,
        access: SearchAccess,
        call: &Call,
        #[napi(ts_arg_type = "(prompt: ModelPrompt) => Promise<string>")] ask_model: Option<ModelCallback>,
    ) -> Reply<ResearchResult> {
        let access = Access::from(access);
        let ask_model = ask_model.map(Arc::new).map(|callback| -> AskModel {
            Arc::new(move |prompt| {
                let callback = callback.clone();
                Box::pin(async move {
                    let reply = async { callback.call_async_catch(Json(prompt)).await?.await }.await;
                    reply.map_err(|error| error.reason.clone())
                })
            })
        });
        self.future(call, async move |engine, call| {
            research(&engine, request.0, &access, ask_model.as_ref(), &call).await
        })
    }
}
