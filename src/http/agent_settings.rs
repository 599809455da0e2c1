use actix_web::{
    HttpResponse, delete, get, patch, put,
    web::{Data, Json, Path, Query},
};
use domain::{
    agent::{AgentDetail, StandingApproval},
    header::HeaderChanges,
    id::{AgentId, ApprovalId, DocumentId, UserId},
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{
    App,
    agents::settings::{self, DefaultFile},
    documents::editors::{self, Editors},
};
use utoipa::ToSchema;

use super::{ApiResult, api::Api, auth::Auth, no_content};

pub fn routes(api: &mut Api) {
    api.service(change_header)
        .service(set_default_file)
        .service(list_approvals)
        .service(revoke_approval)
        .service(get_editors)
        .service(set_editors);
}

/// Sets and removes keys of the header. Each list of grants that is sent comes into force.
#[utoipa::path(responses((status = 200, body = AgentDetail)))]
#[patch("/agents/{agentId}/header")]
async fn change_header(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
    Json(changes): Json<HeaderChanges>,
) -> ApiResult<Json<AgentDetail>> {
    Ok(Json(settings::change_header(&app, &caller, *id, changes).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct NewDefaultFile {
    /// A path inside the agent's folder, `none`, or null for `overview`.
    default_file: Option<String>,
}

/// Chooses the file that opens with the agent. It need not exist yet.
#[utoipa::path(responses((status = 200, body = DefaultFile)))]
#[put("/agents/{agentId}/default-file")]
async fn set_default_file(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
    body: Json<NewDefaultFile>,
) -> ApiResult<Json<DefaultFile>> {
    Ok(Json(settings::set_default_file(&app, &caller, *id, body.default_file.as_deref()).await?))
}

/// The folders in which the agent writes without asking.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<StandingApproval>)))]
#[get("/agents/{agentId}/approvals")]
async fn list_approvals(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<StandingApproval>>> {
    Ok(Json(settings::approvals(&app, &caller, *id, paging).await?))
}

/// Makes the agent ask again before it writes in that folder.
#[utoipa::path(responses((status = 204)))]
#[delete("/agents/{agentId}/approvals/{id}")]
async fn revoke_approval(
    app: Data<App>,
    caller: Auth,
    ids: Path<(AgentId, ApprovalId)>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(settings::revoke(&app, &caller, ids.0, ids.1).await?))
}

/// Who may change an organisation agent or playbook, besides the admins.
#[utoipa::path(responses((status = 200, body = Editors)))]
#[get("/documents/{id}/editors")]
async fn get_editors(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
) -> ApiResult<Json<Editors>> {
    Ok(Json(editors::get(&app, &caller, *id).await?))
}

#[derive(Deserialize, ToSchema)]
struct NewEditors {
    editors: Vec<UserId>,
}

/// Names the editors. For the publisher and admins.
#[utoipa::path(responses((status = 200, body = Editors)))]
#[put("/documents/{id}/editors")]
async fn set_editors(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
    Json(body): Json<NewEditors>,
) -> ApiResult<Json<Editors>> {
    Ok(Json(editors::set(&app, &caller, *id, body.editors).await?))
}
