use actix_web::{
    HttpResponse, get, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    gate::{Answer, Gate, Notification, Verdict},
    id::{GateId, ProjectId},
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{App, gates, runs::RunRef};
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{ApiResult, auth::Auth, no_content};

pub fn routes(api: &mut ServiceConfig) {
    api.service(list_gates)
        .service(get_gate)
        .service(approve_gate)
        .service(reject_gate)
        .service(answer_gate)
        .service(list_notifications)
        .service(dismiss_notification);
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
    caller: Auth,
    at: Path<RunRef>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Gate>>> {
    Ok(Json(gates::list(&app, &caller, *at, paging).await?))
}

/// One gate.
#[utoipa::path(responses((status = 200, body = Gate)))]
#[get("/projects/{projectId}/runs/{runId}/gates/{requestId}")]
async fn get_gate(
    app: Data<App>,
    caller: Auth,
    at: Path<RunRef>,
    gate: Path<GateRef>,
) -> ApiResult<Json<Gate>> {
    Ok(Json(gates::get(&app, &caller, *at, gate.request_id).await?))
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

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct NotificationFilter {
    project_id: Option<ProjectId>,
    include_dismissed: Option<bool>,
}

/// The pending gates that the caller can answer, newest first.
#[utoipa::path(
    params(NotificationFilter, Paging),
    responses((status = 200, body = Page<Notification>))
)]
#[get("/notifications")]
async fn list_notifications(
    app: Data<App>,
    caller: Auth,
    filter: Query<NotificationFilter>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Notification>>> {
    let dismissed = filter.include_dismissed.unwrap_or(false);
    Ok(Json(gates::notifications(&app, &caller, filter.project_id, dismissed, paging).await?))
}

/// Hides a notification from the caller's bell. Its gate still waits.
#[utoipa::path(responses((status = 204)))]
#[post("/notifications/{id}/dismiss")]
async fn dismiss_notification(
    app: Data<App>,
    caller: Auth,
    id: Path<GateId>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(gates::dismiss(&app, &caller, *id).await?))
}
