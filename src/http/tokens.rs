use actix_web::{
    HttpResponse, delete, get, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    account::Token,
    id::TokenId,
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{
    App,
    accounts::tokens::{self, NewToken},
};
use utoipa::ToSchema;

use super::{ApiResult, api::Api, auth::Auth, no_content};

pub fn routes(api: &mut Api) {
    api.service(list_tokens).service(create_token).service(revoke_token);
}

/// The caller's API tokens and runs' tokens.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Token>)))]
#[get("/tokens")]
async fn list_tokens(
    app: Data<App>,
    caller: Auth,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Token>>> {
    Ok(Json(tokens::list(&app, &caller, paging).await?))
}

#[derive(Deserialize, ToSchema)]
struct TokenName {
    name: String,
}

/// Makes an API token. Only its hash is kept.
#[utoipa::path(responses((status = 200, body = NewToken)))]
#[post("/tokens")]
async fn create_token(
    app: Data<App>,
    caller: Auth,
    body: Json<TokenName>,
) -> ApiResult<Json<NewToken>> {
    Ok(Json(tokens::create(&app, &caller, &body.name).await?))
}

/// Revokes a token, and closes its sockets.
#[utoipa::path(responses((status = 204)))]
#[delete("/tokens/{id}")]
async fn revoke_token(app: Data<App>, caller: Auth, id: Path<TokenId>) -> ApiResult<HttpResponse> {
    Ok(no_content(tokens::revoke(&app, &caller, *id).await?))
}
