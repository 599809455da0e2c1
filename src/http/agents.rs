use actix_web::{
    get, post,
    web::{Data, Json, Path, Payload, Query},
};
use domain::{
    agent::{AgentDetail, AgentSummary},
    id::AgentId,
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{
    App,
    agents::{self, NewAgent},
};
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{
    ApiResult,
    auth::Auth,
    body::{self, File},
};

pub fn routes(api: &mut ServiceConfig) {
    api.service(create_agent).service(import_agent).service(list_agents).service(get_agent);
}

/// Creates an agent of the caller's own.
#[utoipa::path(responses((status = 200, body = AgentSummary)))]
#[post("/agents")]
async fn create_agent(
    app: Data<App>,
    caller: Auth,
    Json(body): Json<NewAgent>,
) -> ApiResult<Json<AgentSummary>> {
    Ok(Json(agents::create(&app, &caller, body).await?))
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
        agents::create(&app, &caller, NewAgent { name, markdown, ..Default::default() }).await?,
    ))
}

/// The organisation's agents and the caller's own.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<AgentSummary>)))]
#[get("/agents")]
async fn list_agents(
    app: Data<App>,
    caller: Auth,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<AgentSummary>>> {
    Ok(Json(agents::list(&app, &caller, paging).await?))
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
