use actix_web::{
    HttpRequest, HttpResponse, delete, get, post, put,
    web::{Data, Json},
};
use domain::account::Me;
use serde::{Deserialize, Serialize};
use services::{
    App,
    accounts::{
        self, Login,
        links::{self, LinkInfo},
        sso,
    },
    home::epoch,
};
use utoipa::ToSchema;

use super::{
    ApiResult, Site, Throttle,
    api::Api,
    auth::{Auth, cookie, set_cookie},
    no_content,
};

pub fn routes(api: &mut Api) {
    api.service(get_status)
        .service(get_me)
        .service(sign_in)
        .service(sign_out)
        .service(change_password)
        .service(inspect_link)
        .service(redeem_link);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Status {
    needs_setup: bool,
    /// The name of the single sign-on provider.
    provider: Option<String>,
    /// Changes when the server is restored from a backup.
    epoch: String,
}

/// What the sign-in page needs to know.
#[utoipa::path(security(()), responses((status = 200, body = Status)))]
#[get("/status")]
async fn get_status(app: Data<App>) -> ApiResult<Json<Status>> {
    let needs_setup = accounts::needs_setup(&app).await?;
    Ok(Json(Status {
        needs_setup,
        provider: sso::provider_name(&app).await?,
        epoch: epoch::current(&app).await?,
    }))
}

/// The caller.
#[utoipa::path(responses((status = 200, body = Me)))]
#[get("/me")]
async fn get_me(caller: Auth) -> ApiResult<Json<Me>> {
    Ok(Json(caller.me.clone()))
}

#[derive(Deserialize, ToSchema)]
struct Credentials {
    name: String,
    password: String,
}

/// Signs in, and sets the login cookie.
#[utoipa::path(security(()), responses((status = 200, body = Me)))]
#[post("/logins")]
async fn sign_in(
    app: Data<App>,
    site: Data<Site>,
    request: HttpRequest,
    Json(body): Json<Credentials>,
) -> ApiResult<HttpResponse> {
    Throttle::password(&request, &body.name)?;
    Ok(signed_in(&site, &request, accounts::sign_in(&app, body.name, body.password).await?))
}

/// Ends the cookie's login, and closes its sockets.
#[utoipa::path(responses((status = 204)))]
#[delete("/logins/current")]
async fn sign_out(
    app: Data<App>,
    site: Data<Site>,
    _caller: Auth,
    request: HttpRequest,
) -> ApiResult<HttpResponse> {
    if let Some(login) = cookie(&site, &request)? {
        accounts::sign_out(&app, login).await?;
    }
    Ok(HttpResponse::NoContent().cookie(set_cookie(&site, &request, None)).finish())
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PasswordChange {
    current_password: String,
    new_password: String,
}

/// Changes the caller's password, and ends their other logins.
#[utoipa::path(responses((status = 204)))]
#[put("/me/password")]
async fn change_password(
    app: Data<App>,
    caller: Auth,
    request: HttpRequest,
    Json(body): Json<PasswordChange>,
) -> ApiResult<HttpResponse> {
    Throttle::password(&request, &caller.me.name)?;
    let changed =
        accounts::change_password(&app, &caller, body.current_password, body.new_password);
    Ok(no_content(changed.await?))
}

#[derive(Deserialize, ToSchema)]
struct LinkSecret {
    secret: String,
}

/// What a one-time link does, if it still works.
#[utoipa::path(security(()), responses((status = 200, body = LinkInfo)))]
#[post("/links/inspect")]
async fn inspect_link(app: Data<App>, Json(body): Json<LinkSecret>) -> ApiResult<Json<LinkInfo>> {
    Ok(Json(links::inspect(&app, body.secret).await?))
}

#[derive(Deserialize, ToSchema)]
struct Redemption {
    secret: String,
    name: Option<String>,
    password: String,
}

/// Uses a one-time link, and signs in.
#[utoipa::path(security(()), responses((status = 200, body = Me)))]
#[post("/links/redeem")]
async fn redeem_link(
    app: Data<App>,
    site: Data<Site>,
    request: HttpRequest,
    Json(body): Json<Redemption>,
) -> ApiResult<HttpResponse> {
    let login = links::redeem(&app, body.secret, body.name, body.password).await?;
    Ok(signed_in(&site, &request, login))
}

fn signed_in(site: &Site, request: &HttpRequest, login: Login) -> HttpResponse {
    HttpResponse::Ok().cookie(set_cookie(site, request, Some(login.secret))).json(login.me)
}
