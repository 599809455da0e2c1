use actix_web::{
    HttpResponse, delete, get, post,
    web::{Data, Json, Path, Payload, Query},
};
use domain::{
    agent::{AgentDetail, AgentSummary, folder::AgentOutputs, memory::AgentMemory},
    id::AgentId,
    page::{Page, Paging},
    run::Run,
};
use serde::Deserialize;
use services::{
    App,
    agents::{
        self,
        creating::{self, NewAgent, Publication},
        files,
    },
};
use utoipa::{IntoParams, ToSchema};

use super::{
    ApiResult,
    api::Api,
    auth::Auth,
    body::{self, File},
    no_content,
};

pub fn routes(api: &mut Api) {
    api.service(create_agent)
        .service(import_agent)
        .service(list_agents)
        .service(get_agent)
        .service(delete_agent)
        .service(duplicate_agent)
        .service(publish_agent)
        .service(get_outputs)
        .service(get_memory)
        .service(list_agent_runs);
}

/// Creates an agent of the caller's own.
#[utoipa::path(responses((status = 200, body = AgentSummary)))]
#[post("/agents")]
async fn create_agent(
    app: Data<App>,
    caller: Auth,
    Json(body): Json<NewAgent>,
) -> ApiResult<Json<AgentSummary>> {
    Ok(Json(creating::create(&app, &caller, body).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FileName {
    name: Option<String>,
}

/// Creates an agent from a file's bytes.
#[utoipa::path(
    params(FileName),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, body = AgentSummary))
)]
#[post("/agents/import")]
async fn import_agent(
    app: Data<App>,
    caller: Auth,
    Query(FileName { name }): Query<FileName>,
    file: Payload,
) -> ApiResult<Json<AgentSummary>> {
    let markdown = Some(body::markdown(&app, file).await?);
    Ok(Json(
        creating::create(&app, &caller, NewAgent { name, markdown, ..Default::default() }).await?,
    ))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct AgentFilter {
    /// Also list the organisation agents that have the file name of one of the caller's own.
    include_shadowed: Option<bool>,
}

/// The organisation's agents and the caller's own.
#[utoipa::path(params(AgentFilter, Paging), responses((status = 200, body = Page<AgentSummary>)))]
#[get("/agents")]
async fn list_agents(
    app: Data<App>,
    caller: Auth,
    filter: Query<AgentFilter>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<AgentSummary>>> {
    Ok(Json(agents::list(&app, &caller, filter.include_shadowed.unwrap_or(false), paging).await?))
}

/// One agent, with its parsed header.
#[utoipa::path(responses((status = 200, body = AgentDetail)))]
#[get("/agents/{agentId}")]
async fn get_agent(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
) -> ApiResult<Json<AgentDetail>> {
    Ok(Json(agents::get(&app, &caller, *id).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct Deletion {
    /// Also its folder, in the scope of its document.
    with_files: Option<bool>,
}

/// Moves an agent to the trash.
#[utoipa::path(params(Deletion), responses((status = 204)))]
#[delete("/agents/{agentId}")]
async fn delete_agent(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
    how: Query<Deletion>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(creating::delete(&app, &caller, *id, how.with_files.unwrap_or(false)).await?))
}

#[derive(Deserialize, ToSchema)]
struct Duplication {
    name: Option<String>,
}

/// Makes the caller a copy of an agent, with its `config/`.
#[utoipa::path(responses((status = 200, body = AgentSummary)))]
#[post("/agents/{agentId}/duplicate")]
async fn duplicate_agent(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
    Json(body): Json<Duplication>,
) -> ApiResult<Json<AgentSummary>> {
    Ok(Json(creating::duplicate(&app, &caller, *id, body.name).await?))
}

/// Makes an organisation agent of one of the caller's own. Its memory, outputs and history stay behind.
#[utoipa::path(responses((status = 200, body = AgentSummary)))]
#[post("/agents/{agentId}/publish")]
async fn publish_agent(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
    Json(body): Json<Publication>,
) -> ApiResult<Json<AgentSummary>> {
    Ok(Json(creating::publish(&app, &caller, *id, body).await?))
}

/// The agent's files that the caller can read, by namespace.
#[utoipa::path(responses((status = 200, body = AgentOutputs)))]
#[get("/agents/{agentId}/outputs")]
async fn get_outputs(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
) -> ApiResult<Json<AgentOutputs>> {
    Ok(Json(files::outputs(&app, &caller, *id).await?))
}

/// The files of what the agent has learnt in the caller's private runs, with their sizes.
#[utoipa::path(responses((status = 200, body = AgentMemory)))]
#[get("/agents/{agentId}/memory")]
async fn get_memory(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
) -> ApiResult<Json<AgentMemory>> {
    Ok(Json(files::memory(&app, &caller, *id).await?))
}

/// The agent's runs that the caller may see, newest first.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Run>)))]
#[get("/agents/{agentId}/runs")]
async fn list_agent_runs(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Run>>> {
    Ok(Json(agents::runs(&app, &caller, *id, paging).await?))
}
