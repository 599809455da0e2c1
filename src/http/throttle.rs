//! Slows down the guessing of passwords, floods of the single sign-on provider, and runaway scripts.

use std::{hash::Hash, net::IpAddr, num::NonZeroU32};

use actix_web::{HttpRequest, web::Data};
use domain::{digest, path::fold};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};

use super::{ApiResult, Problem};

const SIGN_INS_A_MINUTE: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// Generous, since a whole office may share an address.
const SIGN_ON_STEPS_A_MINUTE: NonZeroU32 = NonZeroU32::new(300).unwrap();

/// A server that has none limits nothing.
pub struct Throttle {
    names: DefaultKeyedRateLimiter<String>,
    addresses: DefaultKeyedRateLimiter<Option<IpAddr>>,
    tokens: DefaultKeyedRateLimiter<String>,
    proxies: Vec<IpAddr>,
}

impl Throttle {
    pub fn new(requests_a_minute: NonZeroU32, proxies: Vec<IpAddr>) -> Self {
        Self {
            names: RateLimiter::keyed(Quota::per_minute(SIGN_INS_A_MINUTE)),
            addresses: RateLimiter::keyed(Quota::per_minute(SIGN_ON_STEPS_A_MINUTE)),
            tokens: RateLimiter::keyed(Quota::per_minute(requests_a_minute)),
            proxies,
        }
    }

    /// Counts by the name that is tried, so that guessing from many addresses gains nothing.
    pub fn password(request: &HttpRequest, name: &str) -> ApiResult<()> {
        Self::of(request).map_or(Ok(()), |throttle| {
            spend(&throttle.names, &digest(fold(name.trim())), "attempts to sign in with this name")
        })
    }

    /// Both halves of a single sign-on count, since each makes requests to the provider.
    pub fn sign_on(request: &HttpRequest) -> ApiResult<()> {
        Self::of(request).map_or(Ok(()), |throttle| {
            let address = throttle.client(request).map(network);
            spend(&throttle.addresses, &address, "attempts to sign in from this address")
        })
    }

    /// Asked before the token is looked up, so that a refusal costs the database nothing.
    pub fn token(request: &HttpRequest, secret: &str) -> ApiResult<()> {
        Self::of(request).map_or(Ok(()), |throttle| throttle.count(secret))
    }

    /// The same, for a token that arrives on an open socket.
    pub fn count(&self, secret: &str) -> ApiResult<()> {
        spend(&self.tokens, &digest(secret), "requests with this token (--max-requests)")
    }

    fn of(request: &HttpRequest) -> Option<&Data<Self>> {
        request.app_data()
    }

    /// Each proxy appends the address that it saw, and whatever comes before may be made up.
    fn client(&self, request: &HttpRequest) -> Option<IpAddr> {
        let lines = request.headers().get_all("x-forwarded-for");
        let hops = lines.flat_map(|line| line.to_str().unwrap_or_default().split(','));
        let mut hops = hops.map(|hop| hop.trim().parse::<IpAddr>()).collect::<Vec<_>>();
        let mut client = request.peer_addr()?.ip().to_canonical();
        while self.proxies.contains(&client)
            && let Some(Ok(hop)) = hops.pop()
        {
            client = hop.to_canonical();
        }
        Some(client)
    }
}

/// Whoever has one IPv6 address has its whole /64.
fn network(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
        IpAddr::V4(_) => address,
    }
}

fn spend<K: Clone + Eq + Hash>(
    limiter: &DefaultKeyedRateLimiter<K>,
    key: &K,
    what: &str,
) -> ApiResult<()> {
    limiter.retain_recent();
    limiter.check_key(key).map_err(|refusal| {
        let seconds = refusal.wait_time_from(limiter.clock().now()).as_secs() + 1;
        Problem::too_many(what, seconds.try_into().unwrap_or(u16::MAX))
    })
}
