//! Citation checks, and the receipts that they rest on.

use napi_derive::napi;
use sourcebook_engine::citations::{AnswerToCheck, Checker, CitationAudit, CitationCheck, ReceiptUsage};

use crate::json::Json;
use crate::reply::Reply;
use crate::store::{Call, Store};

#[napi]
impl Store {
    /// Checks a draft against what the caller's session has read. `hasLog` says that the host runs the session.
    #[napi(catch_unwind)]
    pub fn check_draft(&self, answer: String, has_log: bool, call: &Call) -> Reply<CitationCheck> {
        self.blocking(call, move |engine, call| Checker::new(engine).draft(&answer, has_log, call))
    }

    /// Checks answers of the caller's session, each on what had been read before it.
    #[napi(catch_unwind)]
    pub fn check_answers(&self, answers: Json<Vec<AnswerToCheck>>, call: &Call) -> Reply<Vec<CitationCheck>> {
        self.blocking(call, move |engine, call| Checker::new(engine).answers(&answers.0, call))
    }

    /// Checks a whole session, named by its id, the start of its id, or its log's path.
    #[napi(catch_unwind)]
    pub fn audit_session(&self, session: String, call: &Call) -> Reply<CitationAudit> {
        self.blocking(call, move |engine, call| Checker::new(engine).audit(&session, call))
    }

    /// How much the receipts hold.
    #[napi(catch_unwind)]
    pub fn receipt_usage(&self, call: &Call) -> Reply<ReceiptUsage> {
        self.blocking(call, |engine, _| engine.receipts.usage())
    }

    /// Deletes the receipts of one session or, with `null`, of all, and gives how much went.
    #[napi(catch_unwind)]
    pub fn delete_receipts(&self, session: Option<String>, call: &Call) -> Reply<ReceiptUsage> {
        self.blocking(call, move |engine, _| engine.receipts.delete(session.as_deref()))
    }

    /// The text of a fetched page, by its SHA-256 or the first digits of that.
    #[napi(catch_unwind)]
    pub fn stored_text(&self, hash: String, call: &Call) -> Reply<String> {
        self.blocking(call, move |engine, _| engine.receipts.stored_text(&hash))
    }
}
