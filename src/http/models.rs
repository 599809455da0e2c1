use actix_web::{
    HttpResponse, delete, get, post, put,
    web::{Data, Json, Path, Query},
};
use domain::{
    id::ModelId,
    model::{Model, ModelAlias},
    page::{Page, Paging},
};
use serde::{Deserialize, Serialize};
use services::{
    App,
    connection::{Connection, Endpoint},
    models::{self, ModelTest},
};
use utoipa::ToSchema;

use super::{ApiResult, api::Api, auth::Auth, no_content};

pub fn routes(api: &mut Api) {
    api.service(list_models)
        .service(add_model)
        .service(remove_model)
        .service(set_default_model)
        .service(discover_models)
        .service(test_model)
        .service(test_saved_model)
        .service(list_aliases)
        .service(set_alias)
        .service(remove_alias);
}

/// The connected models.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Model>)))]
#[get("/models")]
async fn list_models(
    app: Data<App>,
    caller: Auth,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Model>>> {
    Ok(Json(models::list(&app, &caller, paging).await?))
}

/// Connects a model. Its key is stored encrypted, and never returned. For admins.
#[utoipa::path(responses((status = 200, body = Model)))]
#[post("/models")]
async fn add_model(
    app: Data<App>,
    caller: Auth,
    Json(body): Json<Connection>,
) -> ApiResult<Json<Model>> {
    Ok(Json(models::add(&app, &caller, body).await?))
}

/// Disconnects a model. For admins.
#[utoipa::path(responses((status = 204)))]
#[delete("/models/{id}")]
async fn remove_model(app: Data<App>, caller: Auth, id: Path<ModelId>) -> ApiResult<HttpResponse> {
    Ok(no_content(models::remove(&app, &caller, *id).await?))
}

/// Chooses the model for agents that name none that is connected. For admins.
#[utoipa::path(responses((status = 204)))]
#[put("/models/{id}/default")]
async fn set_default_model(
    app: Data<App>,
    caller: Auth,
    id: Path<ModelId>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(models::set_default(&app, &caller, *id).await?))
}

#[derive(Serialize, ToSchema)]
struct ModelNames {
    names: Vec<String>,
}

/// Lists the models that a server offers. For admins.
#[utoipa::path(responses((status = 200, body = ModelNames)))]
#[post("/models/discover")]
async fn discover_models(
    app: Data<App>,
    caller: Auth,
    Json(body): Json<Endpoint>,
) -> ApiResult<Json<ModelNames>> {
    Ok(Json(ModelNames { names: models::discover(&app, &caller, body).await? }))
}

/// Checks that a model answers and can call a tool. For admins.
#[utoipa::path(responses((status = 200, body = ModelTest)))]
#[post("/models/test")]
async fn test_model(
    app: Data<App>,
    caller: Auth,
    Json(body): Json<Connection>,
) -> ApiResult<Json<ModelTest>> {
    Ok(Json(models::test(&app, &caller, body).await?))
}

/// Runs that check on a connected model. For admins.
#[utoipa::path(responses((status = 200, body = ModelTest)))]
#[post("/models/{id}/test")]
async fn test_saved_model(
    app: Data<App>,
    caller: Auth,
    id: Path<ModelId>,
) -> ApiResult<Json<ModelTest>> {
    Ok(Json(models::test_saved(&app, &caller, *id).await?))
}

/// The names that agents' headers can use for a model, besides its own.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<ModelAlias>)))]
#[get("/model-aliases")]
async fn list_aliases(
    app: Data<App>,
    caller: Auth,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<ModelAlias>>> {
    Ok(Json(models::aliases(&app, &caller, paging).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct AliasTarget {
    model_id: ModelId,
}

/// Points an alias at a model. For admins.
#[utoipa::path(responses((status = 200, body = ModelAlias)))]
#[put("/model-aliases/{alias}")]
async fn set_alias(
    app: Data<App>,
    caller: Auth,
    alias: Path<String>,
    body: Json<AliasTarget>,
) -> ApiResult<Json<ModelAlias>> {
    Ok(Json(models::set_alias(&app, &caller, &alias, body.model_id).await?))
}

/// Removes an alias. For admins.
#[utoipa::path(responses((status = 204)))]
#[delete("/model-aliases/{alias}")]
async fn remove_alias(
    app: Data<App>,
    caller: Auth,
    alias: Path<String>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(models::remove_alias(&app, &caller, &alias).await?))
}
