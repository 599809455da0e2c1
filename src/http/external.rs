//! What an external run's program reports.

use actix_web::{
    post,
    web::{Data, Json, Path},
};
use domain::{gate::Gate, run::Run};
use serde::Deserialize;
use services::{
    App,
    runs::{
        RunRef,
        external::{self, NewGate},
    },
};
use utoipa::ToSchema;

use super::{ApiResult, api::Api, auth::RunAuth, body::Key};

pub fn routes(api: &mut Api) {
    api.service(open_gate).service(renew_lease).service(fail_run);
}

/// Opens a gate in an external run.
#[utoipa::path(params(Key), responses((status = 200, body = Gate)))]
#[post("/projects/{projectId}/runs/{runId}/gates")]
async fn open_gate(
    app: Data<App>,
    caller: RunAuth,
    at: Path<RunRef>,
    key: Key,
    Json(new): Json<NewGate>,
) -> ApiResult<Json<Gate>> {
    Ok(Json(external::open_gate(&app, &caller, *at, new, &key.0).await?))
}

/// Renews an external run's lease.
#[utoipa::path(responses((status = 200, body = Run)))]
#[post("/projects/{projectId}/runs/{runId}/heartbeat")]
async fn renew_lease(app: Data<App>, caller: RunAuth, at: Path<RunRef>) -> ApiResult<Json<Run>> {
    Ok(Json(external::heartbeat(&app, &caller, *at).await?))
}

#[derive(Deserialize, ToSchema)]
struct Cause {
    detail: String,
}

/// Ends an external run as failed.
#[utoipa::path(responses((status = 200, body = Run)))]
#[post("/projects/{projectId}/runs/{runId}/fail")]
async fn fail_run(
    app: Data<App>,
    caller: RunAuth,
    at: Path<RunRef>,
    Json(cause): Json<Cause>,
) -> ApiResult<Json<Run>> {
    Ok(Json(external::fail(&app, &caller, *at, cause.detail).await?))
}
