//! The three WebSocket endpoints. Each is an async function from incoming frames to an outbox;
//! only [`socket`] and [`transport`] know the WebSocket library.

mod connection;
mod door;
mod hocuspocus;
mod live;
mod room;
mod socket;
mod sync;
mod threads;
mod transport;

use actix_web::{HttpRequest, web};
pub use connection::Connection;
use domain::Refusal;
use door::in_turn;
use serde::Deserialize;
use services::{App, accounts::Watch, home::epoch};
pub use threads::Threads;

use crate::http::{self, ApiResult, Site, Throttle};

pub fn routes(config: &mut web::ServiceConfig) {
    config.service(sync::connect).service(hocuspocus::connect).service(live::connect);
}

#[derive(Deserialize)]
struct Params {
    token: Option<String>,
    /// The version of the editor schema that the client has.
    schema: Option<u32>,
    /// The epoch that the client's copies of documents come from.
    epoch: Option<String>,
}

impl Params {
    /// The token in the URL or the header, or else the login in the cookie.
    fn secret(&self, site: &Site, request: &HttpRequest) -> ApiResult<String> {
        match self.token.clone().or_else(|| http::bearer(request)) {
            Some(token) => Ok(token),
            None => Ok(http::cookie(site, request)?.ok_or(Refusal::Unauthenticated)?),
        }
    }

    /// Asked before the login, which a restore ends too, so that a tab learns the real cause.
    async fn check_epoch(&self, app: &App) -> domain::Result<()> {
        in_turn(epoch::check(app, self.epoch.as_deref())).await
    }

    /// Done before the upgrade, because accepting and then closing resets a client's backoff.
    async fn sign_in(&self, app: &App, site: &Site, request: &HttpRequest) -> ApiResult<Watch> {
        self.check_epoch(app).await?;
        let secret = self.secret(site, request)?;
        Throttle::token(request, &secret)?;
        Ok(in_turn(Watch::open(app, secret)).await?)
    }
}
