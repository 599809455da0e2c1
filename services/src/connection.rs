//! Where a model is, as a person gives it.

use domain::{Refusal, Result, model::ModelApi};
use outbound::model::{self, Api};
use serde::Deserialize;
use utoipa::ToSchema;

pub(crate) const USUAL_WINDOW: u32 = 100_000;

const SMALLEST_WINDOW: u32 = 4_000;

/// A model server.
#[derive(Clone, Deserialize, ToSchema)]
pub struct Endpoint {
    pub api: ModelApi,
    /// An API base, such as `http://127.0.0.1:11434/v1`.
    pub url: String,
    pub key: Option<String>,
}

/// One model on a server.
#[derive(Clone, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Connection {
    #[serde(flatten)]
    pub endpoint: Endpoint,
    pub name: String,
    /// Its context window: 100,000 unless given.
    pub context_tokens: Option<u32>,
}

impl Connection {
    pub fn context_window(&self) -> Result<usize> {
        match self.context_tokens.unwrap_or(USUAL_WINDOW) {
            ..SMALLEST_WINDOW => {
                Err(Refusal::invalid("A model needs a context of at least 4,000 tokens."))
            }
            tokens => Ok(tokens as usize),
        }
    }
}

impl Endpoint {
    pub fn checked(&self) -> Result<model::Endpoint> {
        let url = url::Url::parse(self.url.trim()).ok();
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            Refusal::invalid("A model's URL is an API base, such as http://127.0.0.1:11434/v1.")
        })?;
        let api = match self.api {
            ModelApi::OpenAi => Api::OpenAi,
            ModelApi::Anthropic => Api::Anthropic,
        };
        let key = self.key.as_deref().map(str::trim).filter(|key| !key.is_empty());
        Ok(model::Endpoint { api, url: url.into(), key: key.map(Into::into) })
    }
}
