//! Downloads a calendar from an allowed host.

use reqwest::header::ACCEPT;

use crate::{
    hosts::Allowed,
    http::{self, Error},
};

pub struct Client(reqwest::Client);

impl Client {
    pub fn new() -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Self(http::client()?.timeout(http::TIMEOUT).build()?))
    }

    /// Stops reading once it has more than `limit` bytes.
    pub async fn download(&self, from: &Allowed, limit: usize) -> Result<Vec<u8>, Error> {
        let request = self.0.get(from.url().clone()).header(ACCEPT, "text/calendar, */*");
        http::body(http::send(request).await?, limit).await
    }
}
