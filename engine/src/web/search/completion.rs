//! One question to a model on the Messages endpoint, with no tools.

use serde_json::json;
use tokio::time::Instant;

use super::endpoint::Endpoint;
use super::{Access, CREDENTIAL_MISSING, PROVIDER_ERROR, messages};
use crate::Result;
use crate::web::Web;

impl Web {
    /// The text of `model`'s reply. No retry starts after `deadline`.
    pub async fn complete(
        &self,
        model: &str,
        system: &str,
        user: &str,
        access: &Access,
        deadline: Instant,
    ) -> Result<String> {
        let settings = &self.settings;
        let key = access.key().ok_or_else(|| {
            CREDENTIAL_MISSING
                .error(format!("there is no key for {model}. Set {} or search.apiKey.", settings.api_key_env))
        })?;
        let mut body = json!({
            "model": model,
            "max_tokens": settings.max_tokens,
            "system": system,
            "messages": [{ "role": "user", "content": user }],
        });
        // DeepSeek thinks at length by default, out of `max_tokens`. Other makers' models may refuse the field.
        if model.starts_with("deepseek") {
            body["output_config"] = json!({ "effort": "low" });
        }
        let endpoint = Endpoint { web: self, url: messages::url(settings)?, key, deadline };
        let reply = messages::post(&endpoint, &body).await?;
        if reply["stop_reason"] == "max_tokens" {
            return Err(PROVIDER_ERROR.error("the model ran out of tokens. Raise search.maxTokens."));
        }
        Ok(messages::items(&reply["content"]).iter().filter_map(|block| block["text"].as_str()).collect())
    }
}
