use actix_web::{
    get,
    web::{Data, ServiceConfig},
};
use domain::Refusal;
use services::App;

use super::ApiResult;

pub fn routes(config: &mut ServiceConfig) {
    config.service(alive).service(ready);
}

#[get("/healthz")]
async fn alive() -> &'static str {
    "ok"
}

#[get("/readyz")]
async fn ready(app: Data<App>) -> ApiResult<&'static str> {
    Ok(app.is_ready().await.then_some("ok").ok_or(Refusal::Unavailable)?)
}
