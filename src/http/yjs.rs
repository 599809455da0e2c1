use actix_web::{
    HttpResponse, get, post,
    web::{Data, Json, Path, Payload, Query},
};
use domain::{document::Document, id::DocumentId, limits::CRDT_STATE};
use services::{App, documents::yjs};

use super::{
    ApiResult,
    api::Api,
    auth::Auth,
    body::{self, File},
    documents::Destination,
};

pub fn routes(api: &mut Api) {
    api.service(export_yjs).service(import_yjs);
}

/// The document's whole Yjs state, as `Y.encodeStateAsUpdate` gives it.
#[utoipa::path(responses((status = 200, body = File, content_type = "application/octet-stream")))]
#[get("/documents/{id}/yjs")]
async fn export_yjs(app: Data<App>, caller: Auth, id: Path<DocumentId>) -> ApiResult<HttpResponse> {
    let state = yjs::export(&app, &caller, *id).await?;
    Ok(HttpResponse::Ok().content_type("application/octet-stream").body(state))
}

/// Merges a Yjs update into the document at `path`, which is created if there is none.
#[utoipa::path(
    params(Destination),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, body = Document))
)]
#[post("/import/yjs")]
async fn import_yjs(
    app: Data<App>,
    caller: Auth,
    to: Query<Destination>,
    update: Payload,
) -> ApiResult<Json<Document>> {
    let update = body::bytes(update, CRDT_STATE, app.limits.crdt_state).await?;
    Ok(Json(yjs::import(&app, &caller, &to.path, update.into()).await?))
}
