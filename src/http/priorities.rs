use actix_web::{
    HttpResponse, delete, get,
    http::header::ContentType,
    patch, post, put,
    web::{Data, Json, Path, Query},
};
use domain::{
    id::{LinkId, PriorityId},
    priority::{Priority, PriorityEdit, PriorityList},
};
use serde::Deserialize;
use services::{
    App,
    priorities::{
        self, NewOrder, NewPriority,
        links::{self, NewLink},
    },
};
use utoipa::IntoParams;

use super::{ApiResult, api::Api, auth::Auth, body::Key, no_content};

pub fn routes(api: &mut Api) {
    api.service(list_priorities)
        .service(create_priority)
        .service(order_priorities)
        .service(get_priority)
        .service(edit_priority)
        .service(delete_priority)
        .service(add_link)
        .service(remove_link);
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct Expected {
    /// The Priority's revision, as it was read.
    expected_revision: i32,
}

/// All of the caller's Priorities, in their order.
#[utoipa::path(responses((status = 200, body = PriorityList)))]
#[get("/chief-of-staff/priorities")]
async fn list_priorities(app: Data<App>, caller: Auth) -> ApiResult<HttpResponse> {
    let list = priorities::list(&app, &caller).await?;
    Ok(HttpResponse::Ok().content_type(ContentType::json()).body(list.to_json()))
}

/// Adds a Priority at the end.
#[utoipa::path(params(Key), responses((status = 200, body = Priority)))]
#[post("/chief-of-staff/priorities")]
async fn create_priority(
    app: Data<App>,
    caller: Auth,
    key: Key,
    Json(new): Json<NewPriority>,
) -> ApiResult<Json<Priority>> {
    Ok(Json(priorities::create(&app, &caller, new, &key.0).await?))
}

/// Sets the order of all the caller's Priorities.
#[utoipa::path(responses((status = 200, body = PriorityList)))]
#[put("/chief-of-staff/priorities/order")]
async fn order_priorities(
    app: Data<App>,
    caller: Auth,
    Json(new): Json<NewOrder>,
) -> ApiResult<Json<PriorityList>> {
    Ok(Json(priorities::rearrange(&app, &caller, new).await?))
}

/// One Priority.
#[utoipa::path(responses((status = 200, body = Priority)))]
#[get("/chief-of-staff/priorities/{priorityId}")]
async fn get_priority(
    app: Data<App>,
    caller: Auth,
    id: Path<PriorityId>,
) -> ApiResult<Json<Priority>> {
    Ok(Json(priorities::get(&app, &caller, *id).await?))
}

/// Changes a Priority's outcome, notes, state or checklist.
#[utoipa::path(responses((status = 200, body = Priority)))]
#[patch("/chief-of-staff/priorities/{priorityId}")]
async fn edit_priority(
    app: Data<App>,
    caller: Auth,
    id: Path<PriorityId>,
    Json(edit): Json<PriorityEdit>,
) -> ApiResult<Json<Priority>> {
    Ok(Json(priorities::edit(&app, &caller, *id, edit).await?))
}

/// Deletes a Priority. What it linked to is not touched.
#[utoipa::path(params(Expected), responses((status = 204)))]
#[delete("/chief-of-staff/priorities/{priorityId}")]
async fn delete_priority(
    app: Data<App>,
    caller: Auth,
    id: Path<PriorityId>,
    Query(read): Query<Expected>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(priorities::delete(&app, &caller, *id, read.expected_revision).await?))
}

/// Links a Priority to a run, a conversation, an issue, a pull request or an artifact.
#[utoipa::path(responses((status = 200, body = Priority)))]
#[post("/chief-of-staff/priorities/{priorityId}/links")]
async fn add_link(
    app: Data<App>,
    caller: Auth,
    id: Path<PriorityId>,
    Json(new): Json<NewLink>,
) -> ApiResult<Json<Priority>> {
    Ok(Json(links::add(&app, &caller, *id, new).await?))
}

/// Removes a link, also one to a project that the caller can no longer read.
#[utoipa::path(params(Expected), responses((status = 200, body = Priority)))]
#[delete("/chief-of-staff/priorities/{priorityId}/links/{linkId}")]
async fn remove_link(
    app: Data<App>,
    caller: Auth,
    at: Path<(PriorityId, LinkId)>,
    Query(read): Query<Expected>,
) -> ApiResult<Json<Priority>> {
    Ok(Json(links::remove(&app, &caller, *at, read.expected_revision).await?))
}
