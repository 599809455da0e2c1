use actix_web::{
    get,
    web::{Data, Json, Path, Query},
};
use domain::{
    id::{AgentId, ProjectId},
    run::{Period, RunDays},
};
use services::{App, runs::days};

use super::{ApiResult, api::Api, auth::Auth};

pub fn routes(api: &mut Api) {
    api.service(get_project_run_days).service(get_agent_run_days);
}

/// Counts the project's runs that the caller may see, and their tokens, day by day.
#[utoipa::path(params(Period), responses((status = 200, body = RunDays)))]
#[get("/projects/{projectId}/run-days")]
async fn get_project_run_days(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Query(period): Query<Period>,
) -> ApiResult<Json<RunDays>> {
    Ok(Json(days::of_project(&app, &caller, *project, period).await?))
}

/// Counts the agent's runs that the caller may see, and their tokens, day by day.
#[utoipa::path(params(Period), responses((status = 200, body = RunDays)))]
#[get("/agents/{agentId}/run-days")]
async fn get_agent_run_days(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
    Query(period): Query<Period>,
) -> ApiResult<Json<RunDays>> {
    Ok(Json(days::of_agent(&app, &caller, *id, period).await?))
}
