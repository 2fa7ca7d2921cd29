//! The `Store` class and the life of its calls. Each part adds its methods in its own module.

use std::sync::Arc;

use napi_derive::napi;
use serde::Serialize;
use sourcebook_engine::{self as engine, Caller, Cancel, Engine, EngineOptions, Result};
use tokio::sync::RwLock;

use crate::json::Json;
use crate::reply::Reply;

/// One call's context: who is asking, and the means to cancel it. `Store.begin` makes one.
#[napi]
pub struct Call(pub(crate) engine::Call);

#[napi]
impl Call {
    /// Makes the work that was given this call stop soon and reject.
    #[napi(catch_unwind)]
    pub fn cancel(&self) {
        self.0.cancel.cancel();
    }
}

/// The knowledge base, attachments and receipts under one `DSH_HOME`.
#[napi]
pub struct Store {
    pub(crate) engine: Arc<Engine>,
    closing: Cancel,
    /// Running work holds this for reading, so `close` waits for it by taking it for writing.
    running: Arc<RwLock<()>>,
}

#[napi]
impl Store {
    /// Touches no file: each part opens what it needs on first use.
    #[napi(constructor, catch_unwind)]
    pub fn new(options: Json<EngineOptions>) -> Self {
        Self { engine: Arc::new(Engine::new(options.0)), closing: Cancel::new(), running: Arc::default() }
    }

    /// Makes the context that the other methods take.
    #[napi(catch_unwind)]
    pub fn begin(&self, caller: Json<Caller>) -> Call {
        Call(engine::Call { caller: caller.0, cancel: self.closing.child_token() })
    }

    /// Records the caller's parent session, whose files and receipts it inherits.
    #[napi(catch_unwind)]
    pub fn note_parent(&self, call: &Call) -> Reply<()> {
        self.blocking(call, |engine, call| engine.activity.note_parent(&call.caller))
    }

    /// Cancels running calls, waits for them, and releases every file and process.
    #[napi(catch_unwind)]
    pub fn close(&self) -> Reply<()> {
        self.engine.knowledge.stop();
        self.closing.cancel();
        let (engine, running) = (self.engine.clone(), self.running.clone());
        Reply::blocking(move || {
            let _idle = running.blocking_write();
            engine.close();
            Ok(())
        })
    }
}

impl Store {
    /// Runs work that blocks, unless its call is cancelled first.
    pub(crate) fn blocking<T: Serialize>(
        &self,
        call: &Call,
        work: impl FnOnce(&Engine, &engine::Call) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let (engine, running, call) = (self.engine.clone(), self.running.clone(), call.0.clone());
        Reply::blocking(move || {
            let _running = running.blocking_read();
            call.check()?;
            work(&engine, &call)
        })
    }

    /// Runs work that waits on the network. The work itself watches for cancellation.
    pub(crate) fn future<T: Serialize, F: Future<Output = Result<T>> + Send>(
        &self,
        call: &Call,
        work: impl FnOnce(Arc<Engine>, engine::Call) -> F + Send + 'static,
    ) -> Reply<T> {
        let (engine, running, call) = (self.engine.clone(), self.running.clone(), call.0.clone());
        Reply::future(async move {
            let _running = running.read().await;
            work(engine, call).await
        })
    }
}
