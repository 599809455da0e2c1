use actix_web::{
    get, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    access::Permission,
    id::ProjectId,
    page::{Page, Paging},
    run::{Command, Run, RunState},
    thread::Receipt,
};
use serde::Deserialize;
use services::{
    App,
    runs::{self, NewRun, RunRef},
};
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{ApiResult, auth::Auth, body::Key, threads::Draft};

pub fn routes(api: &mut ServiceConfig) {
    api.service(create_run)
        .service(list_runs)
        .service(get_run)
        .service(start_run)
        .service(cancel_run)
        .service(complete_run)
        .service(message_run);
}

/// Creates a run, which holds its first message until it is started.
#[utoipa::path(params(Key), responses((status = 200, body = Run)))]
#[post("/projects/{projectId}/runs")]
async fn create_run(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    key: Key,
    Json(body): Json<NewRun>,
) -> ApiResult<Json<Run>> {
    Ok(Json(runs::create(&app, &caller, *project, body, &key.0).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct RunFilter {
    state: Option<RunState>,
}

/// The project's runs that the caller may see, newest first.
#[utoipa::path(params(RunFilter, Paging), responses((status = 200, body = Page<Run>)))]
#[get("/projects/{projectId}/runs")]
async fn list_runs(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    filter: Query<RunFilter>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Run>>> {
    Ok(Json(runs::list(&app, &caller, *project, filter.state, paging).await?))
}

/// One run.
#[utoipa::path(responses((status = 200, body = Run)))]
#[get("/projects/{projectId}/runs/{runId}")]
async fn get_run(app: Data<App>, caller: Auth, at: Path<RunRef>) -> ApiResult<Json<Run>> {
    Ok(Json(runs::get(&app, &caller, *at, Permission::Read).await?))
}

/// Starts a run, once.
#[utoipa::path(responses((status = 200, body = Run)))]
#[post("/projects/{projectId}/runs/{runId}/start")]
async fn start_run(app: Data<App>, caller: Auth, at: Path<RunRef>) -> ApiResult<Json<Run>> {
    Ok(Json(runs::command(&app, &caller, *at, Command::Start).await?))
}

/// Cancels a run, with its turns and gates.
#[utoipa::path(responses((status = 200, body = Run)))]
#[post("/projects/{projectId}/runs/{runId}/cancel")]
async fn cancel_run(app: Data<App>, caller: Auth, at: Path<RunRef>) -> ApiResult<Json<Run>> {
    Ok(Json(runs::command(&app, &caller, *at, Command::Cancel).await?))
}

/// Marks a run as done.
#[utoipa::path(responses((status = 200, body = Run)))]
#[post("/projects/{projectId}/runs/{runId}/complete")]
async fn complete_run(app: Data<App>, caller: Auth, at: Path<RunRef>) -> ApiResult<Json<Run>> {
    Ok(Json(runs::command(&app, &caller, *at, Command::Complete).await?))
}

/// Posts to the run's root thread. This reopens a run that has ended.
#[utoipa::path(params(Key), responses((status = 200, body = Receipt)))]
#[post("/projects/{projectId}/runs/{runId}/messages")]
async fn message_run(
    app: Data<App>,
    caller: Auth,
    at: Path<RunRef>,
    key: Key,
    Json(draft): Json<Draft>,
) -> ApiResult<Json<Receipt>> {
    Ok(Json(runs::post(&app, &caller, *at, draft.text, &key.0).await?))
}
