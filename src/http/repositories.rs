use actix_web::{
    HttpResponse, delete, get, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    id::ProjectId,
    page::{Page, Paging},
    repository::{ConnectedRepository, Record, RecordKind, RecordPage},
    run::Run,
};
use services::{
    App,
    repositories::{
        self, NewRepository, NextSync, RepositoryRef,
        records::{self, OpenedPullRequest, RecordFilter, RecordRef},
    },
    runs::RunRef,
};

use super::{
    ApiResult,
    api::Api,
    auth::{Auth, RunAuth},
    no_content,
};

pub fn routes(api: &mut Api) {
    api.service(list_repositories)
        .service(connect_repository)
        .service(sync_repository)
        .service(disconnect_repository)
        .service(list_issues)
        .service(get_issue)
        .service(list_pull_requests)
        .service(get_pull_request)
        .service(record_pull_request);
}

/// The project's GitHub repositories, and how their syncs stand.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<ConnectedRepository>)))]
#[get("/projects/{projectId}/repositories")]
async fn list_repositories(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<ConnectedRepository>>> {
    Ok(Json(repositories::list(&app, &caller, *project, paging).await?))
}

/// Connects a repository, or replaces its token.
#[utoipa::path(responses((status = 200, body = ConnectedRepository)))]
#[post("/projects/{projectId}/repositories")]
async fn connect_repository(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Json(new): Json<NewRepository>,
) -> ApiResult<Json<ConnectedRepository>> {
    Ok(Json(repositories::connect(&app, &caller, *project, new).await?))
}

/// Has a repository synced as soon as its rate limit allows.
#[utoipa::path(responses((status = 200, body = NextSync)))]
#[post("/projects/{projectId}/repositories/{repositoryId}/sync")]
async fn sync_repository(
    app: Data<App>,
    caller: Auth,
    at: Path<RepositoryRef>,
) -> ApiResult<Json<NextSync>> {
    Ok(Json(repositories::sync_now(&app, &caller, *at).await?))
}

/// Removes a repository, its token and its records.
#[utoipa::path(responses((status = 204)))]
#[delete("/projects/{projectId}/repositories/{repositoryId}")]
async fn disconnect_repository(
    app: Data<App>,
    caller: Auth,
    at: Path<RepositoryRef>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(repositories::disconnect(&app, &caller, *at).await?))
}

/// The project's stored issues, the most recently updated first.
#[utoipa::path(params(RecordFilter, Paging), responses((status = 200, body = RecordPage)))]
#[get("/projects/{projectId}/issues")]
async fn list_issues(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Query(filter): Query<RecordFilter>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<RecordPage>> {
    Ok(Json(records::list(&app, &caller, *project, RecordKind::Issue, filter, paging).await?))
}

/// A stored issue.
#[utoipa::path(responses((status = 200, body = Record)))]
#[get("/projects/{projectId}/issues/{owner}/{name}/{number}")]
async fn get_issue(app: Data<App>, caller: Auth, at: Path<RecordRef>) -> ApiResult<Json<Record>> {
    Ok(Json(records::get(&app, &caller, at.into_inner(), RecordKind::Issue).await?))
}

/// The project's stored pull requests, the most recently updated first.
#[utoipa::path(params(RecordFilter, Paging), responses((status = 200, body = RecordPage)))]
#[get("/projects/{projectId}/pull-requests")]
async fn list_pull_requests(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Query(filter): Query<RecordFilter>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<RecordPage>> {
    Ok(Json(records::list(&app, &caller, *project, RecordKind::PullRequest, filter, paging).await?))
}

/// A stored pull request.
#[utoipa::path(responses((status = 200, body = Record)))]
#[get("/projects/{projectId}/pull-requests/{owner}/{name}/{number}")]
async fn get_pull_request(
    app: Data<App>,
    caller: Auth,
    at: Path<RecordRef>,
) -> ApiResult<Json<Record>> {
    Ok(Json(records::get(&app, &caller, at.into_inner(), RecordKind::PullRequest).await?))
}

/// Records a pull request that the run opened. It may be repeated.
#[utoipa::path(responses((status = 200, body = Run)))]
#[post("/projects/{projectId}/runs/{runId}/pull-requests")]
async fn record_pull_request(
    app: Data<App>,
    caller: RunAuth,
    at: Path<RunRef>,
    Json(new): Json<OpenedPullRequest>,
) -> ApiResult<Json<Run>> {
    Ok(Json(records::report(&app, &caller, *at, new).await?))
}
