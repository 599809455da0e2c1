use actix_web::{
    get, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    document::Written,
    history::{Revision, RevisionDetail},
    id::{DocumentId, RevisionId},
    page::{Page, Paging},
};
use services::{App, documents::history};

use super::{ApiResult, api::Api, auth::Auth};

pub fn routes(api: &mut Api) {
    api.service(list_revisions).service(get_revision).service(restore_revision).service(undo_turn);
}

/// A document's revisions, newest first.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Revision>)))]
#[get("/documents/{id}/history")]
async fn list_revisions(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Revision>>> {
    Ok(Json(history::list(&app, &caller, *id, paging).await?))
}

/// A revision's Markdown, and what it changed.
#[utoipa::path(responses((status = 200, body = RevisionDetail)))]
#[get("/documents/{id}/history/{revisionId}")]
async fn get_revision(
    app: Data<App>,
    caller: Auth,
    ids: Path<(DocumentId, RevisionId)>,
) -> ApiResult<Json<RevisionDetail>> {
    Ok(Json(history::get(&app, &caller, ids.0, ids.1).await?))
}

/// Brings a revision's text back, as a new edit.
#[utoipa::path(responses((status = 200, body = Written)))]
#[post("/documents/{id}/history/{revisionId}/restore")]
async fn restore_revision(
    app: Data<App>,
    caller: Auth,
    ids: Path<(DocumentId, RevisionId)>,
) -> ApiResult<Json<Written>> {
    Ok(Json(history::restore(&app, &caller, ids.0, ids.1).await?))
}

/// Takes back the agent turn that made this revision, and keeps what was written since.
#[utoipa::path(responses((status = 200, body = Written)))]
#[post("/documents/{id}/history/{revisionId}/undo")]
async fn undo_turn(
    app: Data<App>,
    caller: Auth,
    ids: Path<(DocumentId, RevisionId)>,
) -> ApiResult<Json<Written>> {
    Ok(Json(history::undo(&app, &caller, ids.0, ids.1).await?))
}
