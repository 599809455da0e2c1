//! Who is calling: a bearer token, or the web app's cookie.

use std::{
    future::{Ready, ready},
    ops::Deref,
};

use actix_web::{
    Error, FromRequest, HttpMessage, HttpRequest,
    body::MessageBody,
    cookie::{Cookie, SameSite, time::Duration},
    dev::{Payload, ServiceRequest, ServiceResponse},
    http::header,
    middleware::Next,
    web::Data,
};
use domain::{Refusal, access::Caller};
use services::{
    App,
    accounts::{self, tokens::LOGIN_LIFETIME},
};

use super::{ApiResult, Problem, Site, Throttle};

const COOKIE: &str = "crewroom_login";

/// The caller. A handler that takes one answers 403 to a run's token and 401 to anybody else,
/// before reading their body.
pub type Auth = Authenticated<false>;

/// For a route about one run or its threads, which that run's token may also call.
pub type RunAuth = Authenticated<true>;

pub struct Authenticated<const RUN_TOKENS: bool>(Caller);

pub fn bearer(request: &HttpRequest) -> Option<String> {
    let (scheme, token) =
        request.headers().get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim().to_owned())
}

/// The login in the request's cookie. Refused, cookie or not, if another site's page is asking.
pub fn cookie(site: &Site, request: &HttpRequest) -> ApiResult<Option<String>> {
    site.check_origin(request)?;
    Ok(request.cookie(COOKIE).map(|cookie| cookie.value().to_owned()))
}

/// The cookie that carries a login or, with `None`, removes it.
pub fn set_cookie(site: &Site, request: &HttpRequest, login: Option<String>) -> Cookie<'static> {
    let lifetime = if login.is_some() { LOGIN_LIFETIME.as_secs() } else { 0 };
    Cookie::build(COOKIE, login.unwrap_or_default())
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(site.is_https(request))
        .max_age(Duration::seconds(lifetime))
        .finish()
}

pub async fn identify(
    app: Data<App>,
    site: Data<Site>,
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> Result<ServiceResponse<impl MessageBody>, Error> {
    let secret = match bearer(request.request()) {
        None => cookie(&site, request.request())?,
        token => token,
    };
    if let Some(secret) = secret {
        let caller: ApiResult<Caller> = match Throttle::token(request.request(), &secret) {
            Ok(()) => accounts::authenticate(&app, &secret).await.map_err(Problem::from),
            Err(too_many) => Err(too_many),
        };
        request.extensions_mut().insert(caller);
    }
    next.call(request).await
}

impl<const RUN_TOKENS: bool> FromRequest for Authenticated<RUN_TOKENS> {
    type Error = Problem;
    type Future = Ready<ApiResult<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let caller = request.extensions_mut().remove::<ApiResult<Caller>>();
        ready(caller.unwrap_or_else(|| Err(Refusal::Unauthenticated.into())).and_then(|caller| {
            if !RUN_TOKENS {
                caller.in_person()?;
            }
            Ok(Self(caller))
        }))
    }
}

impl<const RUN_TOKENS: bool> Deref for Authenticated<RUN_TOKENS> {
    type Target = Caller;

    fn deref(&self) -> &Caller {
        &self.0
    }
}
