//! Runs engine work off the event loop and settles a promise with its value, error or panic.

use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;

use napi::bindgen_prelude::*;
use serde::Serialize;
use sourcebook_engine::{Code, Result as Outcome};

use crate::json::{Encoded, thrown};

/// A promise of `T`. It rejects with an `Error` that has a `code`.
pub struct Reply<T>(Work, PhantomData<T>);

enum Work {
    Blocking(Box<dyn FnOnce() -> Outcome<Encoded> + Send>),
    Waiting(Pin<Box<dyn Future<Output = Outcome<Encoded>> + Send>>),
}

impl<T: Serialize> Reply<T> {
    /// Runs work that blocks on a thread of its own.
    pub fn blocking(work: impl FnOnce() -> Outcome<T> + Send + 'static) -> Self {
        Self(Work::Blocking(Box::new(|| Encoded::new(&work()?))), PhantomData)
    }

    /// Runs work that waits on the network.
    pub fn future(work: impl Future<Output = Outcome<T>> + Send + 'static) -> Self {
        let task = async { tokio::spawn(async { Encoded::new(&work.await?) }).await.map_err(panicked)? };
        Self(Work::Waiting(Box::pin(task)), PhantomData)
    }
}

pub(crate) fn panicked(cause: impl std::fmt::Display) -> sourcebook_engine::Error {
    Code::INTERNAL.error(format!("a fault in Sourcebook ended this call ({cause}). Please report it."))
}

impl<T> ToNapiValue for Reply<T> {
    unsafe fn to_napi_value(env: sys::napi_env, reply: Self) -> Result<sys::napi_value> {
        let env = Env::from_raw(env);
        let settle = |env: &Env, outcome: Outcome<Encoded>| outcome.map_err(|error| thrown(env, error));
        match reply.0 {
            Work::Waiting(work) => Ok(env.spawn_future_with_callback(async { Ok(work.await) }, settle)?.raw()),
            // The thread settles the promise itself: a future between them would add two wake-ups to every call.
            Work::Blocking(work) => {
                let (deferred, promise) = env.create_deferred()?;
                spawn_blocking(move || {
                    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
                        let words = panic.downcast_ref::<String>().map(String::as_str);
                        Err(panicked(words.or(panic.downcast_ref().copied()).unwrap_or("a panic")))
                    });
                    deferred.resolve(move |env| settle(&env, outcome));
                });
                Ok(promise.raw())
            }
        }
    }
}
