//! Slows down the guessing of passwords, and strangers who would flood the single sign-on provider.

use std::{net::IpAddr, num::NonZeroU32};

use actix_web::{HttpRequest, http::StatusCode};
use domain::{digest, path::fold};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::{ApiResult, Problem};

const SIGN_INS_A_MINUTE: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// Generous, since behind a proxy everyone shares it.
const SIGN_ON_STEPS_A_MINUTE: NonZeroU32 = NonZeroU32::new(300).unwrap();

pub struct Throttle {
    names: Option<DefaultKeyedRateLimiter<String>>,
    addresses: Option<DefaultKeyedRateLimiter<Option<IpAddr>>>,
}

impl Throttle {
    pub fn new(on: bool) -> Self {
        Self {
            names: on.then(|| RateLimiter::keyed(Quota::per_minute(SIGN_INS_A_MINUTE))),
            addresses: on.then(|| RateLimiter::keyed(Quota::per_minute(SIGN_ON_STEPS_A_MINUTE))),
        }
    }

    /// Counts by the name that is tried, since behind a proxy every attempt has the same address.
    pub fn sign_in(&self, name: &str) -> ApiResult<()> {
        let Some(attempts) = &self.names else { return Ok(()) };
        attempts.retain_recent();
        attempts.check_key(&digest(fold(name.trim()))).map_err(|_| too_many("with this name"))
    }

    /// Both halves of a single sign-on count, since each makes requests to the provider.
    pub fn sign_on(&self, request: &HttpRequest) -> ApiResult<()> {
        let Some(attempts) = &self.addresses else { return Ok(()) };
        attempts.retain_recent();
        let address = request.peer_addr().map(|peer| peer.ip());
        attempts.check_key(&address).map_err(|_| too_many("from this address"))
    }
}

fn too_many(how: &str) -> Problem {
    let detail = format!("There have been too many attempts to sign in {how}. Wait a minute.");
    Problem::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail)
}
