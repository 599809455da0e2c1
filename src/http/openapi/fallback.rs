use std::sync::LazyLock;

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    dev::ResourceDef,
    http::{StatusCode, header},
};
use domain::Refusal;

use super::{describe, fields};
use crate::http::{API, Problem};

/// Each path of the API with its methods, fixed paths ahead of those that have parameters.
static ROUTES: LazyLock<Vec<(ResourceDef, String)>> = LazyLock::new(|| {
    let (mut api, mut routes) = (describe(), Vec::new());
    for (path, item) in fields(&mut api["paths"]) {
        let own = fields(item).filter(|(_, operation)| operation.get("servers").is_none());
        let methods: Vec<_> = own.map(|(method, _)| method.to_uppercase()).collect();
        if !methods.is_empty() {
            routes.push((ResourceDef::new(format!("{API}{path}")), methods.join(", ")));
        }
    }
    routes.sort_by_key(|(route, _)| route.pattern().map(|path| path.matches('{').count()));
    routes
});

/// Answers a request that no handler took: 405 if its path has other methods, and otherwise 404.
pub async fn no_such_route(request: HttpRequest) -> HttpResponse {
    let Some((_, methods)) = ROUTES.iter().find(|(route, _)| route.is_match(request.path())) else {
        return Problem::from(Refusal::NotFound("route")).error_response();
    };
    let detail = format!("This route takes {methods}.");
    let problem = Problem::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", detail);
    let mut response = problem.error_response();
    if let Ok(methods) = methods.parse() {
        response.headers_mut().insert(header::ALLOW, methods);
    }
    response
}
