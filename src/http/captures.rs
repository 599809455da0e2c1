use actix_web::{
    HttpResponse, get, post,
    web::{Data, Json, Path, Payload, Query},
};
use domain::{
    capture::{Capture, Manifest},
    id::CaptureId,
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{
    App,
    captures::{self, CaptureFilter, NewCapture},
    runs::RunRef,
};

use super::{
    ApiResult,
    api::Api,
    auth::RunAuth,
    body::{self, File, Key},
};

pub fn routes(api: &mut Api) {
    api.service(list_captures)
        .service(upload_capture)
        .service(get_capture)
        .service(get_captured_file);
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CaptureRef {
    capture_id: CaptureId,
    #[serde(default)]
    path: String,
}

/// A run's captures, newest first.
#[utoipa::path(params(CaptureFilter, Paging), responses((status = 200, body = Page<Capture>)))]
#[get("/projects/{projectId}/runs/{runId}/captures")]
async fn list_captures(
    app: Data<App>,
    caller: RunAuth,
    at: Path<RunRef>,
    Query(filter): Query<CaptureFilter>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Capture>>> {
    Ok(Json(captures::list(&app, &caller, *at, filter, paging).await?))
}

/// Saves files as a capture of an external run.
#[utoipa::path(params(Key), request_body = NewCapture, responses((status = 200, body = Capture)))]
#[post("/projects/{projectId}/runs/{runId}/captures")]
async fn upload_capture(
    app: Data<App>,
    caller: RunAuth,
    at: Path<RunRef>,
    key: Key,
    json: Payload,
) -> ApiResult<Json<Capture>> {
    // Twice the files' bytes leaves room for Base64 or escapes, and for their paths.
    let json = body::bytes(json, "The body", app.limits.capture.saturating_mul(2));
    Ok(Json(captures::upload(&app, &caller, *at, json, &key.0).await?))
}

/// A capture, with each file's size and SHA-256.
#[utoipa::path(responses((status = 200, body = Manifest)))]
#[get("/projects/{projectId}/runs/{runId}/captures/{captureId}")]
async fn get_capture(
    app: Data<App>,
    caller: RunAuth,
    at: Path<RunRef>,
    capture: Path<CaptureRef>,
) -> ApiResult<Json<Manifest>> {
    Ok(Json(captures::manifest(&app, &caller, *at, capture.capture_id).await?))
}

/// A file's bytes. Whatever they are, a browser only downloads them.
#[utoipa::path(responses((status = 200, body = File, content_type = "application/octet-stream")))]
#[get("/projects/{projectId}/runs/{runId}/captures/{captureId}/files/{path:.*}")]
async fn get_captured_file(
    app: Data<App>,
    caller: RunAuth,
    at: Path<RunRef>,
    file: Path<CaptureRef>,
) -> ApiResult<HttpResponse> {
    let CaptureRef { capture_id, path } = file.into_inner();
    Ok(HttpResponse::Ok()
        .content_type("application/octet-stream")
        .insert_header(("content-disposition", "attachment"))
        .insert_header(("content-security-policy", "default-src 'none'; sandbox"))
        .body(captures::file(&app, &caller, *at, capture_id, path).await?))
}
