use actix_web::{
    get, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    gate::{Answer, Gate, Verdict},
    id::GateId,
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{App, gates, runs::RunRef};
use utoipa::IntoParams;

use super::{
    ApiResult,
    api::Api,
    auth::{Auth, RunAuth},
};

pub fn routes(api: &mut Api) {
    api.service(list_gates)
        .service(get_gate)
        .service(approve_gate)
        .service(reject_gate)
        .service(answer_gate);
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct GateRef {
    request_id: GateId,
}

/// A run's gates, oldest first.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Gate>)))]
#[get("/projects/{projectId}/runs/{runId}/gates")]
async fn list_gates(
    app: Data<App>,
    caller: RunAuth,
    at: Path<RunRef>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Gate>>> {
    Ok(Json(gates::list(&app, &caller, *at, paging).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Waiting {
    /// Seconds to wait for the gate to close, of which at most 60 count.
    wait: Option<u64>,
}

/// One gate. A read with an external run's token, or by its creator with `wait`, renews its lease.
#[utoipa::path(params(Waiting), responses((status = 200, body = Gate)))]
#[get("/projects/{projectId}/runs/{runId}/gates/{requestId}")]
async fn get_gate(
    app: Data<App>,
    caller: RunAuth,
    at: Path<RunRef>,
    gate: Path<GateRef>,
    waiting: Query<Waiting>,
) -> ApiResult<Json<Gate>> {
    Ok(Json(gates::get(&app, &caller, *at, gate.request_id, waiting.wait).await?))
}

/// Approves a request.
#[utoipa::path(responses((status = 200, body = Gate)))]
#[post("/projects/{projectId}/runs/{runId}/gates/{requestId}/approve")]
async fn approve_gate(
    app: Data<App>,
    caller: Auth,
    at: Path<RunRef>,
    gate: Path<GateRef>,
    Json(answer): Json<Answer>,
) -> ApiResult<Json<Gate>> {
    Ok(Json(gates::decide(&app, &caller, *at, gate.request_id, Verdict::Approve, answer).await?))
}

/// Rejects a request, or declines a question.
#[utoipa::path(responses((status = 200, body = Gate)))]
#[post("/projects/{projectId}/runs/{runId}/gates/{requestId}/reject")]
async fn reject_gate(
    app: Data<App>,
    caller: Auth,
    at: Path<RunRef>,
    gate: Path<GateRef>,
    Json(answer): Json<Answer>,
) -> ApiResult<Json<Gate>> {
    Ok(Json(gates::decide(&app, &caller, *at, gate.request_id, Verdict::Reject, answer).await?))
}

/// Answers a question with `text`.
#[utoipa::path(responses((status = 200, body = Gate)))]
#[post("/projects/{projectId}/runs/{runId}/gates/{requestId}/answer")]
async fn answer_gate(
    app: Data<App>,
    caller: Auth,
    at: Path<RunRef>,
    gate: Path<GateRef>,
    Json(answer): Json<Answer>,
) -> ApiResult<Json<Gate>> {
    Ok(Json(gates::decide(&app, &caller, *at, gate.request_id, Verdict::Answer, answer).await?))
}
