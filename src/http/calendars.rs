use actix_web::{
    HttpResponse, delete, get, post,
    web::{Data, Json, Path, Payload, Query},
};
use domain::{
    deal::meeting::{Calendar, LARGEST_CALENDAR, Meeting},
    id::{DealId, ProjectId},
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{
    App,
    deals::{
        self,
        calendars::{self, CalendarOptions, CalendarRef},
    },
};
use utoipa::ToSchema;

use super::{
    ApiResult,
    api::Api,
    auth::Auth,
    body::{self, File},
    no_content,
};

pub fn routes(api: &mut Api) {
    api.service(list_deal_meetings)
        .service(list_meetings)
        .service(list_calendars)
        .service(subscribe_to_calendar)
        .service(import_calendar)
        .service(refresh_calendar)
        .service(delete_calendar);
}

#[derive(Deserialize, ToSchema)]
struct NewCalendar {
    /// `https://`, `http://` or `webcal://`.
    url: String,
    #[serde(flatten)]
    options: CalendarOptions,
}

/// The deal's meetings that have not ended, soonest first.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Meeting>)))]
#[get("/deals/{dealId}/meetings")]
async fn list_deal_meetings(
    app: Data<App>,
    caller: Auth,
    id: Path<DealId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Meeting>>> {
    Ok(Json(deals::meetings(&app, &caller, id.project(), Some(*id), paging).await?))
}

/// The meetings of all the project's deals that have not ended, soonest first.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Meeting>)))]
#[get("/projects/{projectId}/meetings")]
async fn list_meetings(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Meeting>>> {
    Ok(Json(deals::meetings(&app, &caller, *project, None, paging).await?))
}

/// The calendars that the project's meetings come from.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Calendar>)))]
#[get("/projects/{projectId}/calendars")]
async fn list_calendars(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Calendar>>> {
    Ok(Json(calendars::list(&app, &caller, *project, paging).await?))
}

/// Subscribes to a calendar on an allowed host. It is read every 15 minutes.
#[utoipa::path(responses((status = 200, body = Calendar)))]
#[post("/projects/{projectId}/calendars")]
async fn subscribe_to_calendar(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Json(new): Json<NewCalendar>,
) -> ApiResult<Json<Calendar>> {
    Ok(Json(calendars::subscribe(&app, &caller, *project, &new.url, new.options).await?))
}

/// Imports an `.ics` file, in place of the caller's earlier one of that name.
#[utoipa::path(
    params(CalendarOptions),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, body = Calendar))
)]
#[post("/projects/{projectId}/calendars/import")]
async fn import_calendar(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Query(options): Query<CalendarOptions>,
    file: Payload,
) -> ApiResult<Json<Calendar>> {
    let file = body::bytes(file, "The calendar", LARGEST_CALENDAR).await?;
    Ok(Json(calendars::import(&app, &caller, *project, &file, options).await?))
}

/// Reads a calendar again now. Its `problem` says how that went.
#[utoipa::path(responses((status = 200, body = Calendar)))]
#[post("/projects/{projectId}/calendars/{calendarId}/refresh")]
async fn refresh_calendar(
    app: Data<App>,
    caller: Auth,
    at: Path<CalendarRef>,
) -> ApiResult<Json<Calendar>> {
    Ok(Json(calendars::refresh(&app, &caller, *at).await?))
}

/// Removes a calendar, and the meetings that only it had.
#[utoipa::path(responses((status = 204)))]
#[delete("/projects/{projectId}/calendars/{calendarId}")]
async fn delete_calendar(
    app: Data<App>,
    caller: Auth,
    at: Path<CalendarRef>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(calendars::delete(&app, &caller, *at).await?))
}
