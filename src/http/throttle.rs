//! Slows down the guessing of passwords.

use std::num::NonZeroU32;

use actix_web::http::StatusCode;
use domain::{digest, path::fold};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::{ApiResult, Problem};

const SIGN_INS_A_MINUTE: NonZeroU32 = NonZeroU32::new(10).unwrap();

/// Counts by the name that is tried, since behind a proxy every attempt has the same address.
pub struct Throttle(Option<DefaultKeyedRateLimiter<String>>);

impl Throttle {
    pub fn new(on: bool) -> Self {
        Self(on.then(|| RateLimiter::keyed(Quota::per_minute(SIGN_INS_A_MINUTE))))
    }

    pub fn sign_in(&self, name: &str) -> ApiResult<()> {
        let Some(attempts) = &self.0 else { return Ok(()) };
        attempts.retain_recent();
        attempts.check_key(&digest(fold(name.trim()))).map_err(|_| {
            let detail =
                "There have been too many attempts to sign in with this name. Wait a minute.";
            Problem::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail.into())
        })
    }
}
