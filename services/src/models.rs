//! Connecting models, and choosing one for a turn.

use domain::{
    Refusal, Result,
    access::Caller,
    id::ModelId,
    limits::label,
    model::{Model, ModelAlias, ModelInUse, resolve},
    page::{Page, Paging},
    path::fold,
};
use outbound::model::{self, Message, Request, Tool};
use schema::{
    models::{self, Saved},
    settings,
};
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use crate::{
    App,
    connection::{Connection, Endpoint, USUAL_WINDOW},
};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModelTest {
    pub called_tool: bool,
    pub detail: String,
}

pub async fn list(app: &App, caller: &Caller, paging: Paging) -> Result<Page<Model>> {
    let mut all = catalogue(app).await?.models;
    if caller.admin().is_err() {
        all.iter_mut().for_each(|model| model.url = None);
    }
    paging.slice(all, |model| model.id.to_string())
}

pub async fn add(app: &App, caller: &Caller, new: Connection) -> Result<Model> {
    caller.admin()?;
    let (id, model::Endpoint { url, key, .. }) = (ModelId::generate(), new.endpoint.checked()?);
    let sealed_key = key.map(|key| app.vault.seal(&key)).transpose()?;
    let name = label("A model's name", &new.name)?;
    new.context_window()?;
    let saved = Saved {
        id,
        name,
        api: new.endpoint.api,
        url,
        sealed_key,
        context_tokens: new.context_tokens,
    };
    app.store.write(move |tx| models::add(tx, &saved)).await?;
    Ok(find(app, id).await?.0)
}

pub async fn remove(app: &App, caller: &Caller, id: ModelId) -> Result<()> {
    caller.admin()?;
    app.store.write(move |tx| models::remove(tx, id)).await
}

pub async fn set_default(app: &App, caller: &Caller, id: ModelId) -> Result<()> {
    caller.admin()?;
    find(app, id).await?;
    app.store.write(move |tx| settings::set(tx, settings::DEFAULT_MODEL, &id.to_string())).await
}

/// The names of the models that a server offers.
pub async fn discover(app: &App, caller: &Caller, endpoint: Endpoint) -> Result<Vec<String>> {
    caller.admin()?;
    app.model_client.list(&endpoint.checked()?).await.map_err(failed)
}

pub async fn test_saved(app: &App, caller: &Caller, id: ModelId) -> Result<ModelTest> {
    caller.admin()?;
    test(app, caller, find(app, id).await?.1).await
}

/// Asks the model to call a tool, since agents can do nothing with one that cannot.
pub async fn test(app: &App, caller: &Caller, connection: Connection) -> Result<ModelTest> {
    caller.admin()?;
    let request = Request {
        model: connection.name,
        system: "You are checking a connection.".into(),
        messages: vec![Message::User("Call the ping tool now.".into())],
        tools: vec![Tool {
            name: "ping".into(),
            description: "Confirms that tool calls work.".into(),
            parameters: json!({ "type": "object", "properties": {} }),
        }],
    };
    let endpoint = connection.endpoint.checked()?;
    let reply = app.model_client.reply(&endpoint, &request, |_| {}).await.map_err(failed)?;
    let called_tool = reply.calls.iter().any(|call| call.name == "ping");
    let detail = match called_tool {
        true => "The model answered, and called a tool.",
        false => {
            "The model answered, but called no tool. It can chat, but may not edit documents or ask for approval."
        }
    };
    Ok(ModelTest { called_tool, detail: detail.into() })
}

pub async fn aliases(app: &App, _: &Caller, paging: Paging) -> Result<Page<ModelAlias>> {
    paging.slice(catalogue(app).await?.aliases, |it| it.alias.clone())
}

pub async fn set_alias(app: &App, caller: &Caller, alias: &str, id: ModelId) -> Result<ModelAlias> {
    caller.admin()?;
    let (alias, model_name) = (fold(&label("An alias", alias)?), find(app, id).await?.0.name);
    let set = move |tx: &mut schema::Tx| {
        models::set_alias(tx, &alias, id).map(|()| ModelAlias { alias, model_id: id, model_name })
    };
    app.store.write(set).await
}

pub async fn remove_alias(app: &App, caller: &Caller, alias: &str) -> Result<()> {
    caller.admin()?;
    let alias = fold(alias.trim());
    app.store.write(move |tx| models::remove_alias(tx, &alias)).await
}

/// Which model an agent gets whose header says `wanted`.
pub(crate) async fn in_use(app: &App, wanted: Option<&str>) -> Result<Option<ModelInUse>> {
    let Catalogue { models, aliases, .. } = catalogue(app).await?;
    Ok(resolve(wanted, &models, &aliases))
}

pub(crate) async fn choose(app: &App, wanted: Option<&str>) -> Result<Connection> {
    let Catalogue { models, connections, aliases } = catalogue(app).await?;
    let chosen = resolve(wanted, &models, &aliases).map(|it| it.id);
    let found = models.iter().zip(connections).find(|(model, _)| Some(model.id) == chosen);
    Ok(found.ok_or(Refusal::NoModel)?.1)
}

pub(crate) fn failed(error: model::Error) -> Refusal {
    Refusal::ModelFailed(error.to_string())
}

async fn find(app: &App, id: ModelId) -> Result<(Model, Connection)> {
    let Catalogue { models, connections, .. } = catalogue(app).await?;
    let found = models.into_iter().zip(connections).find(|(model, _)| model.id == id);
    found.ok_or(Refusal::NotFound("model"))
}

struct Catalogue {
    /// The command line's model, then the saved ones. Unless an admin chose, the first is the default.
    models: Vec<Model>,
    /// One for each model.
    connections: Vec<Connection>,
    /// Those that lead to one of the models.
    aliases: Vec<ModelAlias>,
}

async fn catalogue(app: &App) -> Result<Catalogue> {
    let read = app.store.read(|db| {
        Ok((models::list(db)?, settings::get(db, settings::DEFAULT_MODEL)?, models::aliases(db)?))
    });
    let (saved, chosen, aliases) = read.await?;
    let saved =
        saved.into_iter().map(|Saved { id, name, api, url, sealed_key, context_tokens }| {
            let key = sealed_key.and_then(|sealed| app.vault.unseal(&sealed));
            (id, Connection { endpoint: Endpoint { api, url, key }, name, context_tokens })
        });
    let all: Vec<_> =
        app.flag_model.iter().map(|it| (ModelId::FROM_FLAGS, it.clone())).chain(saved).collect();
    let default = all.iter().position(|(id, _)| Some(id.to_string()) == chosen).unwrap_or(0);
    let describe = |(position, (id, connection)): (usize, (ModelId, Connection))| {
        let model = Model {
            id,
            name: connection.name.clone(),
            api: connection.endpoint.api,
            url: Some(connection.endpoint.url.clone()),
            has_key: connection.endpoint.key.is_some(),
            is_default: position == default,
            from_flags: id == ModelId::FROM_FLAGS,
            context_tokens: connection.context_tokens.unwrap_or(USUAL_WINDOW),
        };
        (model, connection)
    };
    let (models, connections): (Vec<_>, _) = all.into_iter().enumerate().map(describe).unzip();
    let named = |(alias, model_id)| {
        let model_name = models.iter().find(|model| model.id == model_id)?.name.clone();
        Some(ModelAlias { alias, model_id, model_name })
    };
    let aliases = aliases.into_iter().filter_map(named).collect();
    Ok(Catalogue { models, connections, aliases })
}
