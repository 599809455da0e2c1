use actix_web::{
    get,
    web::{Data, Json, Path, Query},
};
use domain::{
    id::{MessageId, ThreadId},
    thread::Message,
};
use serde::Deserialize;
use services::{
    App,
    transcript::{self, EarlierMessages},
};
use utoipa::IntoParams;

use super::{ApiResult, api::Api, auth::RunAuth};

pub fn routes(api: &mut Api) {
    api.service(get_message).service(list_earlier_messages);
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MessageRef {
    id: ThreadId,
    message_id: MessageId,
}

/// One message.
#[utoipa::path(responses((status = 200, body = Message)))]
#[get("/threads/{id}/messages/{messageId}")]
async fn get_message(
    app: Data<App>,
    caller: RunAuth,
    at: Path<MessageRef>,
) -> ApiResult<Json<Message>> {
    Ok(Json(transcript::message(&app, &caller, at.id, at.message_id).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct Amount {
    #[param(minimum = 1, maximum = 100)]
    page_size: Option<usize>,
}

/// The messages just before this one.
#[utoipa::path(params(Amount), responses((status = 200, body = EarlierMessages)))]
#[get("/threads/{id}/messages/{messageId}/earlier")]
async fn list_earlier_messages(
    app: Data<App>,
    caller: RunAuth,
    at: Path<MessageRef>,
    amount: Query<Amount>,
) -> ApiResult<Json<EarlierMessages>> {
    Ok(Json(transcript::earlier(&app, &caller, at.id, at.message_id, amount.page_size).await?))
}
