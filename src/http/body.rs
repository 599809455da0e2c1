//! Reading requests, and saying what is wrong with one.

use std::future::{Ready, ready};

use actix_web::{
    FromRequest, HttpRequest, dev,
    error::{JsonPayloadError, PayloadError},
    web::{self, JsonConfig, PathConfig, QueryConfig},
};
use bytes::Bytes;
use domain::{Refusal, limits::Limits};
use services::App;
use utoipa::{IntoParams, ToSchema};

use super::{ApiResult, Problem};

pub fn configure(config: &mut web::ServiceConfig, limits: Limits) {
    let refuse = |refusal: Refusal| Problem::from(refusal).into();
    let limit = limits.json_body;
    let json = JsonConfig::default().limit(limit).content_type_required(false);
    let json = json.error_handler(move |error, _| {
        refuse(match error {
            JsonPayloadError::Overflow { .. } | JsonPayloadError::OverflowKnownLength { .. } => {
                Refusal::TooLarge { what: "The JSON body", limit }
            }
            JsonPayloadError::Deserialize(cause)
                if cause.to_string().starts_with("invalid unicode") =>
            {
                Refusal::NotUtf8(cause.column())
            }
            JsonPayloadError::Deserialize(cause) => {
                Refusal::invalid(format!("The JSON body is wrong: {cause}."))
            }
            JsonPayloadError::Payload(PayloadError::Io(cause)) => Refusal::invalid(cause),
            other => Refusal::invalid(other),
        })
    });
    config
        .app_data(json)
        .app_data(
            QueryConfig::default().error_handler(move |error, _| refuse(Refusal::invalid(error))),
        )
        .app_data(
            PathConfig::default().error_handler(move |_, _| refuse(Refusal::NotFound("thing"))),
        );
}

/// Describes a body of raw bytes.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct File(#[expect(dead_code, reason = "only its schema is used")] Vec<u8>);

pub async fn bytes(
    payload: web::Payload,
    what: &'static str,
    limit: usize,
) -> domain::Result<Bytes> {
    let read =
        payload.to_bytes_limited(limit).await.map_err(|_| Refusal::TooLarge { what, limit })?;
    read.map_err(Refusal::invalid)
}

/// A body of Markdown, with every byte kept. It may be over the Markdown limit, since a write that
/// shrinks an oversized document is allowed.
pub async fn markdown(app: &App, payload: web::Payload) -> ApiResult<String> {
    let bytes = bytes(payload, "The body", app.limits.markdown.max(app.limits.json_body)).await?;
    Ok(str::from_utf8(&bytes).map_err(Refusal::from)?.to_owned())
}

#[derive(IntoParams)]
#[into_params(names("Idempotency-Key"), parameter_in = Header)]
pub struct Key(
    /// The same key with the same body returns the first result.
    pub String,
);

impl FromRequest for Key {
    type Error = Problem;
    type Future = Ready<ApiResult<Self>>;

    fn from_request(request: &HttpRequest, _: &mut dev::Payload) -> Self::Future {
        let key = request.headers().get("idempotency-key").and_then(|value| value.to_str().ok());
        let missing = || Refusal::invalid("This request needs an Idempotency-Key header.").into();
        ready(key.map(|key| Self(key.to_owned())).ok_or_else(missing))
    }
}
