use actix_web::{
    HttpResponse, delete, get, post, put,
    web::{Data, Json, Path, Query},
};
use domain::{
    id::WebhookId,
    page::{Page, Paging},
    webhook::Webhook,
};
use serde::Deserialize;
use services::{
    App,
    webhooks::{self, AllowedHosts, NewWebhook},
};
use utoipa::ToSchema;

use super::{ApiResult, api::Api, auth::Auth, no_content};

pub fn routes(api: &mut Api) {
    api.service(get_allowed_hosts)
        .service(set_allowed_hosts)
        .service(list_webhooks)
        .service(create_webhook)
        .service(delete_webhook)
        .service(test_webhook);
}

/// The hosts that webhooks may call.
#[utoipa::path(responses((status = 200, body = AllowedHosts)))]
#[get("/allowed-hosts")]
async fn get_allowed_hosts(app: Data<App>, caller: Auth) -> ApiResult<Json<AllowedHosts>> {
    Ok(Json(webhooks::allowed_hosts(&app, &caller).await?))
}

/// Replaces the hosts that webhooks may call. For admins.
#[utoipa::path(responses((status = 200, body = AllowedHosts)))]
#[put("/allowed-hosts")]
async fn set_allowed_hosts(
    app: Data<App>,
    caller: Auth,
    Json(list): Json<AllowedHosts>,
) -> ApiResult<Json<AllowedHosts>> {
    Ok(Json(webhooks::allow_hosts(&app, &caller, list).await?))
}

/// The caller's webhooks.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Webhook>)))]
#[get("/webhooks")]
async fn list_webhooks(
    app: Data<App>,
    caller: Auth,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Webhook>>> {
    Ok(Json(webhooks::list(&app, &caller, paging).await?))
}

#[derive(Deserialize, ToSchema)]
struct WebhookUrl {
    url: String,
}

/// Adds a webhook, which is called whenever a gate that the caller can answer opens.
#[utoipa::path(responses((status = 200, body = NewWebhook)))]
#[post("/webhooks")]
async fn create_webhook(
    app: Data<App>,
    caller: Auth,
    body: Json<WebhookUrl>,
) -> ApiResult<Json<NewWebhook>> {
    Ok(Json(webhooks::create(&app, &caller, &body.url).await?))
}

/// Deletes a webhook, and its calls that are still queued.
#[utoipa::path(responses((status = 204)))]
#[delete("/webhooks/{id}")]
async fn delete_webhook(
    app: Data<App>,
    caller: Auth,
    id: Path<WebhookId>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(webhooks::delete(&app, &caller, *id).await?))
}

/// Calls a webhook now.
#[utoipa::path(responses((status = 200, body = Webhook)))]
#[post("/webhooks/{id}/test")]
async fn test_webhook(
    app: Data<App>,
    caller: Auth,
    id: Path<WebhookId>,
) -> ApiResult<Json<Webhook>> {
    Ok(Json(webhooks::test(&app, &caller, *id).await?))
}
