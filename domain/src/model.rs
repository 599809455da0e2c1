//! The language models that an installation is connected to.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{id::ModelId, named_enum, path::fold};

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
    /// Long chats are summarised before they reach this.
    pub context_tokens: u32,
}

/// A name that agents' headers use, such as `sonnet`, and the model that an admin gave it.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModelAlias {
    pub alias: String,
    pub model_id: ModelId,
    pub model_name: String,
}

named_enum! {
    pub enum ChosenBy { Alias, Name, Default }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModelInUse {
    pub id: ModelId,
    pub name: String,
    pub chosen_by: ChosenBy,
}

/// The model for a header's `model`: by an alias, else by its name, else the default one.
pub fn resolve(
    wanted: Option<&str>,
    models: &[Model],
    aliases: &[ModelAlias],
) -> Option<ModelInUse> {
    let is_wanted = |name: &str| wanted.is_some_and(|wanted| fold(wanted) == fold(name));
    let aliased = aliases.iter().find(|it| is_wanted(&it.alias)).map(|it| it.model_id);
    let reason = |model: &Model| match model {
        _ if aliased == Some(model.id) => Some(ChosenBy::Alias),
        _ if is_wanted(&model.name) => Some(ChosenBy::Name),
        _ => model.is_default.then_some(ChosenBy::Default),
    };
    let candidates = models.iter().filter_map(|model| Some((reason(model)?, model)));
    let (chosen_by, model) =
        candidates.min_by_key(|(reason, model)| (*reason, !model.is_default))?;
    Some(ModelInUse { id: model.id, name: model.name.clone(), chosen_by })
}
