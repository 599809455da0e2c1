use actix_web::{
    HttpResponse, get, post, put,
    web::{Data, Json, Path, Payload, Query},
};
use domain::{
    document::{Change, Document, Patch, SearchHit, Version, Written},
    id::DocumentId,
    once::Once,
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{App, documents};
use utoipa::{IntoParams, ToSchema};

use super::{
    ApiResult,
    api::Api,
    auth::Auth,
    body::{self, File, Key},
};

pub fn routes(api: &mut Api) {
    api.service(create_document)
        .service(import_document)
        .service(list_documents)
        .service(search_documents)
        .service(get_document)
        .service(read_markdown)
        .service(write_markdown)
        .service(edit_document);
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewDocument {
    path: String,
    markdown: Option<String>,
}

/// Creates a document.
#[utoipa::path(responses((status = 200, body = Document)))]
#[post("/documents")]
async fn create_document(
    app: Data<App>,
    caller: Auth,
    Json(body): Json<NewDocument>,
) -> ApiResult<Json<Document>> {
    Ok(Json(documents::create(&app, &caller, &body.path, body.markdown.unwrap_or_default()).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Destination {
    pub path: String,
}

/// Creates a document from a Markdown file's bytes.
#[utoipa::path(
    params(Destination),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, body = Document))
)]
#[post("/documents/import")]
async fn import_document(
    app: Data<App>,
    caller: Auth,
    to: Query<Destination>,
    file: Payload,
) -> ApiResult<Json<Document>> {
    Ok(Json(documents::create(&app, &caller, &to.path, body::markdown(&app, file).await?).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Prefix {
    /// Only documents whose path starts with this.
    pub prefix: Option<String>,
}

/// The documents that the caller can read, by path.
#[utoipa::path(params(Prefix, Paging), responses((status = 200, body = Page<Document>)))]
#[get("/documents")]
async fn list_documents(
    app: Data<App>,
    caller: Auth,
    filter: Query<Prefix>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Document>>> {
    Ok(Json(
        documents::list(&app, &caller, filter.prefix.as_deref().unwrap_or_default(), paging)
            .await?,
    ))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Search {
    q: String,
}

/// The documents that hold every word of `q`, best first.
#[utoipa::path(params(Search, Paging), responses((status = 200, body = Page<SearchHit>)))]
#[get("/search")]
async fn search_documents(
    app: Data<App>,
    caller: Auth,
    Query(search): Query<Search>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<SearchHit>>> {
    Ok(Json(documents::search(&app, &caller, search.q, paging).await?))
}

/// One document.
#[utoipa::path(responses((status = 200, body = Document)))]
#[get("/documents/{id}")]
async fn get_document(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
) -> ApiResult<Json<Document>> {
    Ok(Json(documents::get(&app, &caller, *id).await?))
}

/// The document's Markdown, with its version as the `ETag`.
#[utoipa::path(responses((status = 200, body = String, content_type = "text/markdown")))]
#[get("/documents/{id}/markdown")]
async fn read_markdown(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
) -> ApiResult<HttpResponse> {
    let text = documents::read(&app, &caller, *id).await?;
    Ok(HttpResponse::Ok()
        .content_type("text/markdown; charset=utf-8")
        .insert_header(("etag", format!("\"{}\"", text.version)))
        .body(text.markdown))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Base {
    /// An `ETag` without its quotes, or a `version` that a write returned.
    base: Version,
}

/// Applies the difference between `base` and the body, keeping what others changed since.
#[utoipa::path(
    params(Base, ("Idempotency-Key" = Option<String>, Header)),
    request_body(content = String, content_type = "text/markdown"),
    responses((status = 200, body = Written))
)]
#[put("/documents/{id}/markdown")]
async fn write_markdown(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
    Query(Base { base }): Query<Base>,
    key: Option<Key>,
    text: Payload,
) -> ApiResult<Json<Written>> {
    let markdown = body::markdown(&app, text).await?;
    let once = key
        .map(|key| Once::new(caller.id(), &key.0, &("write", *id, &base, Version::of(&markdown))))
        .transpose()?;
    Ok(Json(documents::write(&app, &caller, *id, Change::Replace { base, markdown }, once).await?))
}

#[derive(Deserialize, ToSchema)]
struct Edit {
    find: String,
    replace: String,
    /// The version that you hold. The result then names that text with the edit made, and is a
    /// safe base. Without it, the result names the whole document, others' typing included.
    base: Option<Version>,
}

/// Replaces the one occurrence of `find`.
#[utoipa::path(
    params(("Idempotency-Key" = Option<String>, Header)),
    responses((status = 200, body = Written))
)]
#[post("/documents/{id}/edits")]
async fn edit_document(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
    key: Option<Key>,
    Json(Edit { find, replace, base }): Json<Edit>,
) -> ApiResult<Json<Written>> {
    let once = key
        .map(|key| Once::new(caller.id(), &key.0, &("edit", *id, &find, &replace)))
        .transpose()?;
    let change = Change::Patch { patch: Patch::Edit { find, replace }, known: base };
    Ok(Json(documents::write(&app, &caller, *id, change, once).await?))
}
