use actix_web::{
    get, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    access::Permission,
    id::ProjectId,
    page::{Page, Paging},
    run::{Command, Run, RunTree},
    thread::{Receipt, Speaker},
};
use serde::Deserialize;
use services::{
    App,
    accounts::tokens::{self, NewToken},
    runs::{self, NewRun, RunFilter, RunRef},
};
use utoipa::{IntoParams, ToSchema};

use super::{
    ApiResult,
    api::Api,
    auth::{Auth, RunAuth},
    body::Key,
};

pub fn routes(api: &mut Api) {
    api.service(create_run)
        .service(list_runs)
        .service(find_runs)
        .service(get_run)
        .service(start_run)
        .service(cancel_run)
        .service(complete_run)
        .service(message_run)
        .service(get_run_tree)
        .service(create_run_token);
}

/// Creates a run. A built-in one holds its first message until it is started.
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

/// The project's runs that the caller may see, the most recently changed first.
#[utoipa::path(params(RunFilter, Paging), responses((status = 200, body = Page<Run>)))]
#[get("/projects/{projectId}/runs")]
async fn list_runs(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Query(filter): Query<RunFilter>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Run>>> {
    Ok(Json(runs::list(&app, &caller, *project, filter, paging).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TitleSearch {
    /// Words that the title must all hold. Each may be only the start of one.
    q: String,
}

/// Finds runs by their title, in all the caller's projects, newest first.
#[utoipa::path(params(TitleSearch, Paging), responses((status = 200, body = Page<Run>)))]
#[get("/runs")]
async fn find_runs(
    app: Data<App>,
    caller: Auth,
    Query(search): Query<TitleSearch>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Run>>> {
    Ok(Json(runs::find(&app, &caller, search.q, paging).await?))
}

/// One run.
#[utoipa::path(responses((status = 200, body = Run)))]
#[get("/projects/{projectId}/runs/{runId}")]
async fn get_run(app: Data<App>, caller: RunAuth, at: Path<RunRef>) -> ApiResult<Json<Run>> {
    Ok(Json(runs::get(&app, &caller, *at, Permission::Read).await?))
}

/// Starts a run, once.
#[utoipa::path(responses((status = 200, body = Run)))]
#[post("/projects/{projectId}/runs/{runId}/start")]
async fn start_run(app: Data<App>, caller: RunAuth, at: Path<RunRef>) -> ApiResult<Json<Run>> {
    Ok(Json(runs::command(&app, &caller, *at, Command::Start).await?))
}

/// Cancels a run, with its turns and gates.
#[utoipa::path(responses((status = 200, body = Run)))]
#[post("/projects/{projectId}/runs/{runId}/cancel")]
async fn cancel_run(app: Data<App>, caller: RunAuth, at: Path<RunRef>) -> ApiResult<Json<Run>> {
    Ok(Json(runs::command(&app, &caller, *at, Command::Cancel).await?))
}

/// Marks a run as done.
#[utoipa::path(responses((status = 200, body = Run)))]
#[post("/projects/{projectId}/runs/{runId}/complete")]
async fn complete_run(app: Data<App>, caller: RunAuth, at: Path<RunRef>) -> ApiResult<Json<Run>> {
    Ok(Json(runs::command(&app, &caller, *at, Command::Complete).await?))
}

#[derive(Deserialize, ToSchema)]
struct RunMessage {
    text: String,
    /// `assistant` is for an external run's program, and the only role of that run's token.
    role: Option<Speaker>,
}

/// Posts to the run's root thread. This reopens a built-in run that has ended, except with its token.
#[utoipa::path(params(Key), responses((status = 200, body = Receipt)))]
#[post("/projects/{projectId}/runs/{runId}/messages")]
async fn message_run(
    app: Data<App>,
    caller: RunAuth,
    at: Path<RunRef>,
    key: Key,
    Json(draft): Json<RunMessage>,
) -> ApiResult<Json<Receipt>> {
    Ok(Json(runs::post(&app, &caller, *at, draft.text, draft.role, &key.0).await?))
}

/// A run's threads, and the tokens that they have used.
#[utoipa::path(responses((status = 200, body = RunTree)))]
#[get("/projects/{projectId}/runs/{runId}/tree")]
async fn get_run_tree(
    app: Data<App>,
    caller: RunAuth,
    at: Path<RunRef>,
) -> ApiResult<Json<RunTree>> {
    Ok(Json(runs::tree(&app, &caller, *at).await?))
}

/// Makes a token that is good for this run alone, for 30 days. It cannot answer gates.
#[utoipa::path(responses((status = 200, body = NewToken)))]
#[post("/projects/{projectId}/runs/{runId}/token")]
async fn create_run_token(
    app: Data<App>,
    caller: Auth,
    at: Path<RunRef>,
) -> ApiResult<Json<NewToken>> {
    Ok(Json(tokens::for_run(&app, &caller, *at).await?))
}
