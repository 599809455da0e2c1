//! Refusals that the description promises, and that actix and serde would not make by themselves.

use std::{io, sync::LazyLock};

use actix_web::{
    Error, HttpMessage, HttpRequest, HttpResponse, ResponseError,
    body::MessageBody,
    dev::{Payload, ResourceDef, ServiceRequest, ServiceResponse},
    error::PayloadError,
    http::{StatusCode, header},
    middleware::Next,
};
use domain::Refusal;
use futures_util::StreamExt;

use super::{describe, fields};
use crate::http::{API, Problem};

struct Route {
    path: ResourceDef,
    /// Each with whether its body is JSON.
    methods: Vec<(String, bool)>,
}

fn route(path: &str) -> Option<&'static Route> {
    static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(|| {
        let (mut api, mut routes) = (describe(), Vec::new());
        for (path, item) in fields(&mut api["paths"]) {
            let is_outside = fields(item).any(|(_, operation)| operation.get("servers").is_some());
            let path = if is_outside { path.clone() } else { format!("{API}{path}") };
            let methods = fields(item).map(|(method, operation)| {
                let json = operation.pointer("/requestBody/content/application~1json");
                (method.to_uppercase(), json.is_some())
            });
            routes.push(Route { methods: methods.collect(), path: path.into() });
        }
        // A fixed word goes ahead of a parameter in its place.
        routes.sort_by_key(|route| route.path.pattern().map(|path| path.matches('{').count()));
        routes
    });
    ROUTES.iter().find(|route| route.path.is_match(path))
}

pub async fn no_such_route(request: HttpRequest) -> HttpResponse {
    let not_found = || Problem::from(Refusal::NotFound("route")).error_response();
    wrong_method(&request).unwrap_or_else(not_found)
}

/// The answer to a request that no handler took, if its path is a route's.
pub fn wrong_method(request: &HttpRequest) -> Option<HttpResponse> {
    let methods = route(request.path())?.methods.iter().map(|(method, _)| &**method);
    let methods = methods.collect::<Vec<_>>().join(", ");
    let detail = format!("This route takes {methods}.");
    let problem = Problem::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", detail);
    let mut response = problem.error_response();
    response.headers_mut().insert(header::ALLOW, methods.parse().ok()?);
    Some(response)
}

/// Serde would read a list as a struct's fields in order, so that `[null]` cleared the first.
pub async fn refuse_json_lists(
    mut request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> Result<ServiceResponse<impl MessageBody>, Error> {
    if !request.method().is_safe() {
        let (method, uri, mut first) = (request.method().clone(), request.uri().clone(), None);
        let takes_json = move || {
            route(uri.path()).is_some_and(|it| it.methods.contains(&(method.to_string(), true)))
        };
        let checked = request.take_payload().map(move |chunk| {
            let chunk = chunk?;
            if first.is_none() {
                first = chunk.trim_ascii_start().first().copied();
                if first == Some(b'[') && takes_json() {
                    let cause = io::Error::other("The JSON body is wrong: it must be an object.");
                    return Err(PayloadError::Io(cause));
                }
            }
            Ok(chunk)
        });
        request.set_payload(Payload::Stream { payload: checked.boxed_local() });
    }
    next.call(request).await
}
