//! Runs engine work off the event loop and settles a promise with its value, error or panic.

use std::marker::PhantomData;
use std::pin::Pin;

use napi::bindgen_prelude::*;
use serde::Serialize;
use sourcebook_engine::{Code, Result as Outcome};
use tokio::task::JoinError;

use crate::json::{Encoded, thrown};

/// A promise of `T`. It rejects with an `Error` that has a `code`.
pub struct Reply<T>(Pin<Box<dyn Future<Output = Outcome<Encoded>> + Send>>, PhantomData<T>);

impl<T: Serialize> Reply<T> {
    /// Runs work that blocks on a thread of its own.
    pub fn blocking(work: impl FnOnce() -> Outcome<T> + Send + 'static) -> Self {
        let task = async { tokio::task::spawn_blocking(|| Encoded::new(&work()?)).await.map_err(panicked)? };
        Self(Box::pin(task), PhantomData)
    }

    /// Runs work that waits on the network.
    pub fn future(work: impl Future<Output = Outcome<T>> + Send + 'static) -> Self {
        let task = async { tokio::spawn(async { Encoded::new(&work.await?) }).await.map_err(panicked)? };
        Self(Box::pin(task), PhantomData)
    }
}

pub(crate) fn panicked(error: JoinError) -> sourcebook_engine::Error {
    Code::INTERNAL.error(format!("a fault in Sourcebook ended this call ({error}). Please report it."))
}

impl<T> ToNapiValue for Reply<T> {
    unsafe fn to_napi_value(env: sys::napi_env, reply: Self) -> Result<sys::napi_value> {
        let env = Env::from_raw(env);
        let work = reply.0;
        let settle = |env: &Env, outcome: Outcome<Encoded>| outcome.map_err(|error| thrown(env, error));
        Ok(env.spawn_future_with_callback(async { Ok(work.await) }, settle)?.raw())
    }
}
