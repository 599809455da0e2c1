use actix_web::{
    HttpResponse, delete, get, patch, post,
    web::{Data, Json, Path, Payload, Query},
};
use domain::{
    document::Document,
    id::{DocumentId, ImageId},
    page::{Page, Paging},
};
use serde::{Deserialize, Serialize};
use services::{
    App,
    documents::{self, export, files, images},
};
use utoipa::ToSchema;

use super::{
    ApiResult,
    api::Api,
    auth::Auth,
    body::{self, File},
    documents::Prefix,
    no_content,
};

pub fn routes(api: &mut Api) {
    api.service(change_document)
        .service(trash_document)
        .service(move_folder)
        .service(trash_folder)
        .service(list_trash)
        .service(restore_document)
        .service(purge_document)
        .service(export_documents)
        .service(upload_image)
        .service(get_image);
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct DocumentChanges {
    path: Option<String>,
    agents_must_ask: Option<bool>,
}

/// Renames, moves or configures a document. In another scope it gets a new id, and no history.
#[utoipa::path(responses((status = 200, body = Document)))]
#[patch("/documents/{id}")]
async fn change_document(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
    body: Json<DocumentChanges>,
) -> ApiResult<Json<Document>> {
    let mut document = match &body.path {
        Some(path) => files::relocate(&app, &caller, *id, path).await?,
        None => documents::get(&app, &caller, *id).await?,
    };
    if let Some(ask) = body.agents_must_ask {
        document = files::set_agents_must_ask(&app, &caller, document.id, ask).await?;
    }
    Ok(Json(document))
}

/// Moves a document to the trash.
#[utoipa::path(responses((status = 204)))]
#[delete("/documents/{id}")]
async fn trash_document(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(files::trash(&app, &caller, *id).await?))
}

#[derive(Serialize, ToSchema)]
struct Count {
    count: usize,
}

#[derive(Deserialize, ToSchema)]
struct FolderMove {
    from: String,
    to: String,
}

/// Moves every document of a folder, or none.
#[utoipa::path(responses((status = 200, body = Count)))]
#[post("/folders/move")]
async fn move_folder(
    app: Data<App>,
    caller: Auth,
    body: Json<FolderMove>,
) -> ApiResult<Json<Count>> {
    Ok(Json(Count { count: files::relocate_folder(&app, &caller, &body.from, &body.to).await? }))
}

#[derive(Deserialize, ToSchema)]
struct FolderPath {
    path: String,
}

/// Moves every document of a folder to the trash.
#[utoipa::path(responses((status = 200, body = Count)))]
#[post("/folders/delete")]
async fn trash_folder(
    app: Data<App>,
    caller: Auth,
    body: Json<FolderPath>,
) -> ApiResult<Json<Count>> {
    Ok(Json(Count { count: files::trash_folder(&app, &caller, &body.path).await? }))
}

/// The documents in the trash that the caller can read.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Document>)))]
#[get("/trash")]
async fn list_trash(
    app: Data<App>,
    caller: Auth,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Document>>> {
    Ok(Json(files::list_trash(&app, &caller, paging).await?))
}

#[derive(Deserialize, ToSchema)]
struct Restoration {
    path: Option<String>,
}

/// Brings a document back, to where it was or to `path`.
#[utoipa::path(responses((status = 200, body = Document)))]
#[post("/trash/{id}/restore")]
async fn restore_document(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
    body: Json<Restoration>,
) -> ApiResult<Json<Document>> {
    Ok(Json(files::restore(&app, &caller, *id, body.path.as_deref()).await?))
}

/// Deletes a document for good, with its history and images.
#[utoipa::path(responses((status = 204)))]
#[delete("/trash/{id}")]
async fn purge_document(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(files::purge(&app, &caller, *id).await?))
}

/// The documents as a zip of Markdown files, with their images.
#[utoipa::path(
    params(Prefix),
    responses((status = 200, body = File, content_type = "application/zip"))
)]
#[get("/export")]
async fn export_documents(
    app: Data<App>,
    caller: Auth,
    filter: Query<Prefix>,
) -> ApiResult<HttpResponse> {
    let zip = export::zip(&app, &caller, filter.prefix.as_deref().unwrap_or_default()).await?;
    Ok(HttpResponse::Ok()
        .content_type("application/zip")
        .insert_header(("content-disposition", "attachment; filename=\"crewroom.zip\""))
        .body(zip))
}

#[derive(Serialize, ToSchema)]
struct Image {
    url: String,
}

/// Stores a PNG, JPEG, GIF or WebP image, for whoever may read the document.
#[utoipa::path(
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, body = Image))
)]
#[post("/documents/{id}/images")]
async fn upload_image(
    app: Data<App>,
    caller: Auth,
    id: Path<DocumentId>,
    file: Payload,
) -> ApiResult<Json<Image>> {
    let bytes = body::bytes(file, "The image", app.limits.image).await?;
    Ok(Json(Image { url: images::url(images::upload(&app, &caller, *id, bytes.into()).await?) }))
}

/// An uploaded image.
#[utoipa::path(responses((status = 200, body = File, content_type = "image/*")))]
#[get("/images/{id}")]
async fn get_image(app: Data<App>, caller: Auth, id: Path<ImageId>) -> ApiResult<HttpResponse> {
    let image = images::get(&app, &caller, *id).await?;
    Ok(HttpResponse::Ok()
        .content_type(image.media_type)
        .insert_header(("cache-control", "private, max-age=3600"))
        .body(image.bytes))
}
