//! The MCP server at `/mcp`. Each request stands alone: `rmcp` is given a handler made for it,
//! and answers with one JSON body, so nothing ties a client to the node that it first reached.

mod handler;

use std::sync::Arc;

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    http::{StatusCode, header},
    web::{self, Data},
};
use bytes::Bytes;
use domain::Refusal;
use handler::{Handler, SESSION};
use http_body_util::{BodyExt, Full};
use rmcp::transport::{
    StreamableHttpServerConfig, StreamableHttpService,
    streamable_http_server::session::never::NeverSessionManager,
};
use services::{App, accounts};

use crate::http::{ApiResult, Problem, Site, Throttle, bearer, read_body};

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/mcp", web::to(serve));
}

async fn serve(
    app: Data<App>,
    site: Data<Site>,
    request: HttpRequest,
    payload: web::Payload,
) -> ApiResult<HttpResponse> {
    site.check_origin(&request)?;
    let Some(token) = bearer(&request) else { return Ok(challenge()) };
    Throttle::token(&request, &token)?;
    let caller = match accounts::authenticate(&app, &token).await {
        Err(Refusal::Unauthenticated) => return Ok(challenge()),
        caller => caller?,
    };
    caller.in_person()?;
    let body = read_body(payload, "The JSON body", app.limits.json_body).await?;

    let session = request.headers().get(SESSION).and_then(|value| value.to_str().ok());
    let handler = Handler::new(App::clone(&app), caller, session);
    // Hosts have been checked already, against the public URL.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(app.limits.json_body);
    let (each, sessions) = (handler.clone(), Arc::new(NeverSessionManager::default()));
    let service = StreamableHttpService::new(move || Ok(each.clone()), sessions, config);
    let (head, body) = service.handle(translated(&request, body)?).await.into_parts();

    let mut response =
        HttpResponse::build(StatusCode::from_u16(head.status.as_u16()).unwrap_or_default());
    for (name, value) in &head.headers {
        response.append_header((name.as_str(), value.as_bytes()));
    }
    if let Some(session) = handler.new_session() {
        response.insert_header((SESSION, session));
    }
    let Ok(body) = body.collect().await;
    Ok(response.insert_header((header::CACHE_CONTROL, "no-store")).body(body.to_bytes()))
}

/// actix-web and `rmcp` use different versions of the `http` crate. The token stays behind.
fn translated(request: &HttpRequest, body: Bytes) -> ApiResult<http::Request<Full<Bytes>>> {
    let head = http::Request::builder().method(request.method().as_str()).uri(request.path());
    let headers = request.headers().iter().filter(|(name, _)| *name != header::AUTHORIZATION);
    let head =
        headers.fold(head, |head, (name, value)| head.header(name.as_str(), value.as_bytes()));
    Ok(head.body(Full::new(body)).map_err(Refusal::invalid)?)
}

fn challenge() -> HttpResponse {
    let mut response = Problem::from(Refusal::Unauthenticated).error_response();
    let scheme = header::HeaderValue::from_static("Bearer");
    response.headers_mut().insert(header::WWW_AUTHENTICATE, scheme);
    response
}
