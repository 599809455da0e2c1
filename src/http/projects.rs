use actix_web::{
    HttpResponse, delete, get, post, put,
    web::{Data, Json, Path, Query},
};
use domain::{
    account::{Project, ProjectMember, Role},
    id::{ProjectId, UserId},
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{App, projects};
use utoipa::ToSchema;

use super::{ApiResult, api::Api, auth::Auth, no_content};

pub fn routes(api: &mut Api) {
    api.service(list_projects)
        .service(create_project)
        .service(list_project_members)
        .service(set_role)
        .service(remove_member);
}

/// The caller's projects, the personal one first.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Project>)))]
#[get("/projects")]
async fn list_projects(
    app: Data<App>,
    caller: Auth,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Project>>> {
    Ok(Json(projects::list(&app, &caller, paging).await?))
}

#[derive(Deserialize, ToSchema)]
struct NewProject {
    name: String,
}

/// Creates a project, with the caller as its owner.
#[utoipa::path(responses((status = 200, body = Project)))]
#[post("/projects")]
async fn create_project(
    app: Data<App>,
    caller: Auth,
    body: Json<NewProject>,
) -> ApiResult<Json<Project>> {
    Ok(Json(projects::create(&app, &caller, &body.name).await?))
}

/// A project's members, by name.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<ProjectMember>)))]
#[get("/projects/{projectId}/members")]
async fn list_project_members(
    app: Data<App>,
    caller: Auth,
    id: Path<ProjectId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<ProjectMember>>> {
    Ok(Json(projects::members(&app, &caller, *id, paging).await?))
}

#[derive(Deserialize, ToSchema)]
struct NewRole {
    role: Role,
}

/// Adds a member, or changes their role. For owners.
#[utoipa::path(responses((status = 204)))]
#[put("/projects/{projectId}/members/{userId}")]
async fn set_role(
    app: Data<App>,
    caller: Auth,
    ids: Path<(ProjectId, UserId)>,
    body: Json<NewRole>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(projects::set_role(&app, &caller, ids.0, ids.1, Some(body.role)).await?))
}

/// Removes a member. For owners, and for anyone who is leaving.
#[utoipa::path(responses((status = 204)))]
#[delete("/projects/{projectId}/members/{userId}")]
async fn remove_member(
    app: Data<App>,
    caller: Auth,
    ids: Path<(ProjectId, UserId)>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(projects::set_role(&app, &caller, ids.0, ids.1, None).await?))
}
