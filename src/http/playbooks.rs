use actix_web::{
    get, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    agent::AgentSummary,
    document::Version,
    id::DocumentId,
    page::{Page, Paging},
    playbook::PlaybookStatus,
    starter::Starter,
};
use serde::Deserialize;
use services::{
    App,
    playbooks::{self, starters},
};
use utoipa::ToSchema;

use super::{ApiResult, api::Api, auth::Auth};

pub fn routes(api: &mut Api) {
    api.service(get_playbook)
        .service(apply_playbook)
        .service(list_starters)
        .service(install_starter);
}

/// A playbook's mistakes, and what of it is in force.
#[utoipa::path(responses((status = 200, body = PlaybookStatus)))]
#[get("/playbooks/{documentId}")]
async fn get_playbook(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
) -> ApiResult<Json<PlaybookStatus>> {
    Ok(Json(playbooks::status(&app, &caller, *id).await?))
}

#[derive(Deserialize, ToSchema)]
struct ApplyPlaybook {
    /// The text that was checked.
    version: Version,
}

/// Brings typed changes into force.
#[utoipa::path(responses((status = 200, body = PlaybookStatus)))]
#[post("/playbooks/{documentId}/apply")]
async fn apply_playbook(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
    Json(body): Json<ApplyPlaybook>,
) -> ApiResult<Json<PlaybookStatus>> {
    Ok(Json(playbooks::apply(&app, &caller, *id, body.version).await?))
}

/// The agents that come with Crewroom.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Starter>)))]
#[get("/starters")]
async fn list_starters(_: Auth, Query(paging): Query<Paging>) -> ApiResult<Json<Page<Starter>>> {
    Ok(Json(paging.slice(starters::list(), |starter| starter.id.into())?))
}

#[derive(Deserialize, ToSchema)]
struct InstallStarter {
    /// For its schedule. UTC by default.
    timezone: Option<String>,
}

/// Makes the caller a copy of a starter agent, with its templates and its trigger.
#[utoipa::path(responses((status = 200, body = AgentSummary)))]
#[post("/starters/{id}/install")]
async fn install_starter(
    app: Data<App>,
    caller: Auth,
    id: Path<String>,
    Json(body): Json<InstallStarter>,
) -> ApiResult<Json<AgentSummary>> {
    Ok(Json(starters::install(&app, &caller, &id, body.timezone).await?))
}
