//! Gives each request an id, which its answer and every log line that it causes carry.

use std::time::Instant;

use actix_web::{
    Error,
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    error::{ErrorBadRequest, InternalError},
    http::{
        StatusCode,
        header::{HeaderName, HeaderValue},
    },
    middleware::Next,
    web::Data,
};
use services::App;
use tracing::Instrument;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub async fn observe(
    app: Data<App>,
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> Result<ServiceResponse<impl MessageBody>, Error> {
    let id = proxys_id(&request).unwrap_or_else(|| uuid::Uuid::now_v7().to_string());
    let (header, start) = (HeaderValue::from_str(&id).map_err(ErrorBadRequest)?, Instant::now());
    // At this level so that it is there whatever is being logged.
    let span = tracing::error_span!("request", request_id = id, method = %request.method());
    let outcome = next.call(request).instrument(span.clone()).await;

    // Only the route's pattern is logged, because a path or a query can hold a token.
    let note = |status: StatusCode, route: &dyn Fn() -> Option<String>| {
        app.metrics.response(status.as_u16());
        let (code, ms) = (status.as_u16(), start.elapsed().as_secs_f64() * 1000.0);
        match status.is_server_error() {
            true => tracing::warn!(parent: &span, route = route(), status = code, ms, "failed"),
            false => tracing::debug!(parent: &span, route = route(), status = code, ms, "answered"),
        }
    };
    match outcome {
        Ok(mut response) => {
            note(response.status(), &|| response.request().match_pattern());
            response.headers_mut().insert(REQUEST_ID, header);
            Ok(response)
        }
        Err(error) => {
            let mut response = error.error_response();
            note(response.status(), &|| None);
            response.headers_mut().insert(REQUEST_ID, header);
            Err(InternalError::from_response(error, response).into())
        }
    }
}

/// An id that came with the request is kept, if it is safe in a log.
fn proxys_id(request: &ServiceRequest) -> Option<String> {
    let id = request.headers().get(REQUEST_ID)?.to_str().ok()?;
    let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    (is_plain && (1..=64).contains(&id.len())).then(|| id.into())
}
