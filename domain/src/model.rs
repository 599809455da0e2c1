//! The language models that an installation is connected to.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{id::ModelId, named_enum};

named_enum! {
    pub enum ModelApi { OpenAi, Anthropic }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Model {
    pub id: ModelId,
    pub name: String,
    pub api: ModelApi,
    /// Shown to admins only.
    pub url: Option<String>,
    pub has_key: bool,
    pub is_default: bool,
    /// Connected on the command line, and so not removable in Settings.
    pub from_flags: bool,
}
