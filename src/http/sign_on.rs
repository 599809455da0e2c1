use actix_web::{
    HttpRequest, HttpResponse,
    cookie::{Cookie, time::Duration},
    delete, get, post, put,
    web::{Data, Json, Path},
};
use domain::{digest, id::UserId};
use serde::{Deserialize, Serialize};
use services::{
    App,
    accounts::sso::{
        self, NewProvider, SignInMethods, SignOnSettings,
        attempts::{self, Begun, Finished, NewAttempt},
    },
};
use utoipa::ToSchema;

use super::{
    API, ApiResult, Site, Throttle,
    api::Api,
    auth::{Auth, set_cookie},
    no_content,
};

pub fn routes(api: &mut Api) {
    api.service(get_sign_on)
        .service(set_up_sign_on)
        .service(turn_off_sign_on)
        .service(begin_sign_on)
        .service(finish_sign_on)
        .service(get_sign_in_methods)
        .service(unlink_identity);
}

/// The OpenID Connect provider. For admins.
#[utoipa::path(responses((status = 200, body = SignOnSettings)))]
#[get("/sso")]
async fn get_sign_on(
    app: Data<App>,
    site: Data<Site>,
    caller: Auth,
    request: HttpRequest,
) -> ApiResult<Json<SignOnSettings>> {
    Ok(Json(sso::settings(&app, &caller, &site.origin(&request)).await?))
}

/// Sets the provider, after checking that it answers. For admins.
#[utoipa::path(responses((status = 200, body = SignOnSettings)))]
#[put("/sso")]
async fn set_up_sign_on(
    app: Data<App>,
    site: Data<Site>,
    caller: Auth,
    request: HttpRequest,
    Json(provider): Json<NewProvider>,
) -> ApiResult<Json<SignOnSettings>> {
    Ok(Json(sso::set_up(&app, &caller, &site.origin(&request), provider).await?))
}

/// Turns single sign-on off. For admins.
#[utoipa::path(responses((status = 204)))]
#[delete("/sso")]
async fn turn_off_sign_on(app: Data<App>, caller: Auth) -> ApiResult<HttpResponse> {
    Ok(no_content(sso::turn_off(&app, &caller).await?))
}

/// Where the browser goes next.
#[derive(Serialize, ToSchema)]
struct Onward {
    url: String,
}

/// Begins a trip to the provider, and sets the cookie that it needs.
#[utoipa::path(security(()), responses((status = 200, body = Onward)))]
#[post("/sso/attempts")]
async fn begin_sign_on(
    app: Data<App>,
    site: Data<Site>,
    caller: Option<Auth>,
    request: HttpRequest,
    Json(new): Json<NewAttempt>,
) -> ApiResult<HttpResponse> {
    Throttle::sign_on(&request)?;
    let Begun { url, state, sealed } =
        attempts::begin(&app, caller.as_deref(), &site.origin(&request), new).await?;
    let cookie = attempt_cookie(&site, &request, &state, sealed);
    Ok(HttpResponse::Ok().cookie(cookie).json(Onward { url }))
}

#[derive(Deserialize, ToSchema)]
struct ProviderAnswer {
    state: String,
    code: String,
}

/// Takes the provider's answer, and signs in or links.
#[utoipa::path(security(()), responses((status = 200, body = Onward)))]
#[post("/sso/logins")]
async fn finish_sign_on(
    app: Data<App>,
    site: Data<Site>,
    caller: Option<Auth>,
    request: HttpRequest,
    Json(ProviderAnswer { state, code }): Json<ProviderAnswer>,
) -> ApiResult<HttpResponse> {
    Throttle::sign_on(&request)?;
    let mut spent = attempt_cookie(&site, &request, &state, String::new());
    spent.make_removal();
    let sealed = request.cookie(spent.name()).map(|cookie| cookie.value().to_owned());
    let (caller, origin) = (caller.as_deref(), site.origin(&request));
    let Finished { login, return_to } =
        attempts::finish(&app, caller, &origin, sealed, &state, code).await?;
    let mut response = HttpResponse::Ok();
    if let Some(login) = login {
        response.cookie(set_cookie(&site, &request, Some(login.secret)));
    }
    Ok(response.cookie(spent).json(Onward { url: return_to }))
}

/// Named after its attempt, so that several tabs can each be at the provider.
fn attempt_cookie(
    site: &Site,
    request: &HttpRequest,
    state: &str,
    sealed: String,
) -> Cookie<'static> {
    let mut cookie = set_cookie(site, request, Some(sealed));
    cookie.set_name(format!("crewroom_sso_{}", &digest(state)[..12]));
    cookie.set_path(format!("{API}/sso/logins"));
    cookie.set_max_age(Duration::seconds(attempts::LIFETIME.as_secs()));
    cookie
}

/// How the caller can sign in.
#[utoipa::path(responses((status = 200, body = SignInMethods)))]
#[get("/me/sign-in")]
async fn get_sign_in_methods(app: Data<App>, caller: Auth) -> ApiResult<Json<SignInMethods>> {
    Ok(Json(sso::methods(&app, &caller).await?))
}

/// Unlinks the caller from the provider. An admin can unlink another, which signs them out.
#[utoipa::path(responses((status = 204)))]
#[delete("/members/{userId}/identity")]
async fn unlink_identity(
    app: Data<App>,
    caller: Auth,
    id: Path<UserId>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(sso::unlink(&app, &caller, *id).await?))
}
