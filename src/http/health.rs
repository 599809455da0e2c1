use actix_web::{
    Error, HttpResponse,
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    get,
    middleware::{Next, from_fn},
    web::{Data, ServiceConfig},
};
use services::{App, metrics};

use super::{
    ApiResult, Problem,
    auth::{Auth, identify},
};

pub fn routes(config: &mut ServiceConfig) {
    config.service(alive).service(ready).service(report);
}

#[get("/healthz")]
pub async fn alive() -> &'static str {
    "ok"
}

#[get("/readyz")]
async fn ready(app: Data<App>) -> ApiResult<&'static str> {
    Ok(app.check_ready().await.map(|()| "ok")?)
}

#[get("/metrics", wrap = "from_fn(identify)")]
async fn report(app: Data<App>, caller: Auth) -> ApiResult<HttpResponse> {
    let report = metrics::report(&app, &caller).await?;
    Ok(HttpResponse::Ok().content_type(metrics::CONTENT_TYPE).body(report))
}

/// Before the body is read, since it would stay in memory for as long as the disk hangs.
pub async fn refuse_changes_while_stalled(
    app: Data<App>,
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> Result<ServiceResponse<impl MessageBody>, Error> {
    if !request.method().is_safe() {
        app.check_not_stalled().map_err(Problem::from)?;
    }
    next.call(request).await
}
