//! Moves engine values across as JSON text, which V8 builds faster than one call per property.

use napi::bindgen_prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sourcebook_engine::Code;

/// An engine value as an argument, or as the result of a synchronous export.
pub struct Json<T>(pub T);

/// A value that is already JSON text.
pub(crate) struct Encoded(String);

impl Encoded {
    pub(crate) fn new(value: &impl Serialize) -> sourcebook_engine::Result<Self> {
        serde_json::to_string(value)
            .map(Self)
            .map_err(|error| Code::INTERNAL.error(format!("cannot encode a result: {error}.")))
    }
}

/// The JavaScript form of an engine error: an `Error` with a `code`, which its message starts with.
pub fn thrown(env: &Env, error: sourcebook_engine::Error) -> Error {
    let build = || {
        let mut object = env.create_error(Error::from_reason(error.to_string()))?;
        object.set_named_property("code", error.code.as_str())?;
        Ok(Error::from(object.to_unknown()))
    };
    build().unwrap_or_else(|failure| failure)
}

fn json_function<'env, Argument: JsValuesTupleIntoVec, Return>(
    env: &'env Env,
    name: &str,
) -> Result<Function<'env, Argument, Return>> {
    env.get_global()?.get_named_property_unchecked::<Object>("JSON")?.get_named_property_unchecked(name)
}

impl<T: DeserializeOwned> FromNapiValue for Json<T> {
    unsafe fn from_napi_value(raw_env: sys::napi_env, value: sys::napi_value) -> Result<Self> {
        let env = Env::from_raw(raw_env);
        // SAFETY: the caller vouches for both handles.
        let value = unsafe { Unknown::from_napi_value(raw_env, value) }?;
        let text: Option<String> = json_function(&env, "stringify")?.call(value)?;
        serde_json::from_str(text.as_deref().unwrap_or("null"))
            .map(Self)
            .map_err(|error| thrown(&env, Code::INVALID_ARGS.error(format!("{error}."))))
    }
}

impl ToNapiValue for Encoded {
    unsafe fn to_napi_value(env: sys::napi_env, encoded: Self) -> Result<sys::napi_value> {
        let env = Env::from_raw(env);
        Ok(json_function::<String, Unknown>(&env, "parse")?.call(encoded.0)?.raw())
    }
}

impl<T: Serialize> ToNapiValue for Json<T> {
    unsafe fn to_napi_value(env: sys::napi_env, json: Self) -> Result<sys::napi_value> {
        let encoded = Encoded::new(&json.0).map_err(|error| thrown(&Env::from_raw(env), error))?;
        // SAFETY: the caller vouches for the handle.
        unsafe { Encoded::to_napi_value(env, encoded) }
    }
}

impl<T> TypeName for Json<T> {
    fn type_name() -> &'static str {
        "Json"
    }

    fn value_type() -> ValueType {
        ValueType::Unknown
    }
}

impl<T: DeserializeOwned> ValidateNapiValue for Json<T> {}
