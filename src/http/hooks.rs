//! Webhooks that come in. The secret in the URL is their only credential.

use actix_web::{
    HttpRequest, HttpResponse, post, put,
    web::{Data, Json, Path, Payload},
};
use domain::{Refusal, id::TriggerId};
use serde::{Deserialize, Serialize};
use services::{
    App,
    playbooks::hooks::{self, Delivery},
};
use utoipa::ToSchema;

use super::{ApiResult, Site, Throttle, api::Api, auth::Auth, body};

pub fn routes(api: &mut Api) {
    api.service(issue_webhook_address);
}

#[derive(Deserialize, ToSchema)]
struct WebhookOptions {
    /// Whether calls must be signed.
    signed: bool,
}

#[derive(Serialize, ToSchema)]
struct WebhookAddress {
    url: String,
    secret: Option<String>,
}

/// Gives a webhook trigger a new URL, which is shown only now.
#[utoipa::path(responses((status = 200, body = WebhookAddress)))]
#[put("/triggers/{id}/webhook")]
async fn issue_webhook_address(
    app: Data<App>,
    site: Data<Site>,
    caller: Auth,
    id: Path<TriggerId>,
    request: HttpRequest,
    Json(options): Json<WebhookOptions>,
) -> ApiResult<Json<WebhookAddress>> {
    let secrets = hooks::issue(&app, &caller, *id, options.signed).await?;
    let url = format!("{}/hooks/{}", site.origin(&request), secrets.token);
    Ok(Json(WebhookAddress { url, secret: secrets.signing }))
}

#[post("/hooks/{token}")]
pub async fn receive(
    app: Data<App>,
    token: Path<String>,
    request: HttpRequest,
    payload: Payload,
) -> ApiResult<HttpResponse> {
    Throttle::token(&request, &token)?;
    let header = |name| Some(request.headers().get(name)?.to_str().ok()?.to_owned());
    let body = body::bytes(payload, "A webhook's body", app.limits.chat_message).await?;
    let delivery = Delivery {
        id: ["webhook-id", "idempotency-key", "x-github-delivery"].into_iter().find_map(header),
        timestamp: header("webhook-timestamp").and_then(|seconds| seconds.parse().ok()),
        signature: header("webhook-signature"),
        body: str::from_utf8(&body).map_err(Refusal::from)?.to_owned(),
    };
    let is_new = hooks::receive(&app, &token, delivery).await?;
    Ok(HttpResponse::Accepted().json(serde_json::json!({ "duplicate": !is_new })))
}
