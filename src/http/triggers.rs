use actix_web::{
    HttpResponse, delete, get, post, put,
    web::{Data, Json, Path, Query},
};
use domain::{
    id::{AgentId, TriggerId},
    page::{Page, Paging},
    playbook::{AgentSources, Firing, Source, Trigger, TriggerPreview},
};
use serde::Deserialize;
use services::{
    App,
    firings::{self, RunNow},
    playbooks::{
        self,
        form::{self, NewTrigger, TriggerFields},
    },
};
use utoipa::IntoParams;

use super::{ApiResult, api::Api, auth::Auth, body::Key, no_content};

pub fn routes(api: &mut Api) {
    api.service(get_sources)
        .service(preview_trigger)
        .service(add_trigger)
        .service(change_trigger)
        .service(remove_trigger)
        .service(run_now)
        .service(list_firings);
}

/// The triggers and the agents that make an agent run.
#[utoipa::path(responses((status = 200, body = AgentSources)))]
#[get("/agents/{agentId}/sources")]
async fn get_sources(
    app: Data<App>,
    caller: Auth,
    agent: Path<AgentId>,
) -> ApiResult<Json<AgentSources>> {
    Ok(Json(playbooks::sources_of(&app, &caller, *agent).await?))
}

/// A trigger in plain words, with its next times.
#[utoipa::path(responses((status = 200, body = TriggerPreview)))]
#[post("/triggers/preview")]
async fn preview_trigger(
    app: Data<App>,
    _: Auth,
    Json(trigger): Json<Trigger>,
) -> ApiResult<Json<TriggerPreview>> {
    Ok(Json(playbooks::preview(&app, &trigger)?))
}

/// Adds a block for the agent to its playbook.
#[utoipa::path(params(Key), responses((status = 200, body = Source)))]
#[post("/agents/{agentId}/triggers")]
async fn add_trigger(
    app: Data<App>,
    caller: Auth,
    agent: Path<AgentId>,
    key: Key,
    Json(new): Json<NewTrigger>,
) -> ApiResult<Json<Source>> {
    Ok(Json(form::add(&app, &caller, *agent, new, &key.0).await?))
}

/// Changes a block's trigger, text or stage.
#[utoipa::path(responses((status = 200, body = Source)))]
#[put("/triggers/{id}")]
async fn change_trigger(
    app: Data<App>,
    caller: Auth,
    id: Path<TriggerId>,
    Json(fields): Json<TriggerFields>,
) -> ApiResult<Json<Source>> {
    Ok(Json(form::change(&app, &caller, *id, fields).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
struct Only {
    /// Removes only this agent, and the block if it has no other.
    agent_id: Option<AgentId>,
}

/// Removes a block from its playbook.
#[utoipa::path(params(Only), responses((status = 204)))]
#[delete("/triggers/{id}")]
async fn remove_trigger(
    app: Data<App>,
    caller: Auth,
    id: Path<TriggerId>,
    Query(only): Query<Only>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(form::remove(&app, &caller, *id, only.agent_id).await?))
}

/// Fires an agent by hand. Its run starts at once, unless others are ahead in its queue.
#[utoipa::path(params(Key), responses((status = 200, body = Firing)))]
#[post("/agents/{agentId}/run")]
async fn run_now(
    app: Data<App>,
    caller: Auth,
    agent: Path<AgentId>,
    key: Key,
    Json(how): Json<RunNow>,
) -> ApiResult<Json<Firing>> {
    Ok(Json(firings::run_now(&app, &caller, *agent, how, &key.0).await?))
}

/// The times that an agent was fired, and what came of each, newest first.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Firing>)))]
#[get("/agents/{agentId}/firings")]
async fn list_firings(
    app: Data<App>,
    caller: Auth,
    agent: Path<AgentId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Firing>>> {
    Ok(Json(firings::list(&app, &caller, *agent, paging).await?))
}
