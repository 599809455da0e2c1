//! Calls a webhook, signed as the Standard Webhooks specification says.

use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::header::CONTENT_TYPE;
use ring::hmac;

use crate::{
    hosts::Allowed,
    http::{self, Error, TIMEOUT},
};

const SECRET_PREFIX: &str = "whsec_";

pub struct Client(reqwest::Client);

pub struct Call<'a> {
    /// The same in every attempt, so that a receiver can tell a repeat.
    pub id: String,
    /// Seconds since the Unix epoch.
    pub timestamp: i64,
    pub body: String,
    pub secret: &'a str,
}

pub fn secret(key: [u8; 32]) -> String {
    format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(key))
}

impl Client {
    pub fn new() -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Self(http::client()?.timeout(TIMEOUT).build()?))
    }

    pub async fn call(&self, to: &Allowed, call: Call<'_>) -> Result<(), Error> {
        let request = self.0.post(to.url().clone());
        let signed = request
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-id", &call.id)
            .header("webhook-timestamp", call.timestamp)
            .header("webhook-signature", call.signature())
            .body(call.body);
        http::send(signed).await.map(drop)
    }
}

impl Call<'_> {
    pub fn signature(&self) -> String {
        let Self { id, timestamp, body, secret } = self;
        let key = BASE64_STANDARD.decode(secret.trim_start_matches(SECRET_PREFIX));
        let key = hmac::Key::new(hmac::HMAC_SHA256, &key.unwrap_or_default());
        let tag = hmac::sign(&key, format!("{id}.{timestamp}.{body}").as_bytes());
        format!("v1,{}", BASE64_STANDARD.encode(tag))
    }
}
