use actix_web::{
    HttpResponse, delete, get, patch, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    account::{Member, PendingInvitation},
    id::UserId,
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{
    App,
    accounts::{
        self,
        links::{self, Invitation},
        members::{self, MemberChange},
    },
};
use utoipa::ToSchema;

use super::{ApiResult, api::Api, auth::Auth, no_content};

pub fn routes(api: &mut Api) {
    api.service(list_members)
        .service(change_member)
        .service(reset_password)
        .service(list_invitations)
        .service(invite)
        .service(revoke_invitation);
}

/// Everyone in the organisation, by name.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Member>)))]
#[get("/members")]
async fn list_members(
    app: Data<App>,
    caller: Auth,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Member>>> {
    Ok(Json(accounts::list(&app, &caller, paging).await?))
}

/// Changes a member's role, or deactivates or reactivates them. For admins.
#[utoipa::path(responses((status = 200, body = Member)))]
#[patch("/members/{userId}")]
async fn change_member(
    app: Data<App>,
    caller: Auth,
    id: Path<UserId>,
    Json(change): Json<MemberChange>,
) -> ApiResult<Json<Member>> {
    Ok(Json(members::change(&app, &caller, *id, change).await?))
}

/// Makes a link at which a member sets a new password, in place of any earlier one. For admins.
#[utoipa::path(responses((status = 200, body = Invitation)))]
#[post("/members/{userId}/password-link")]
async fn reset_password(
    app: Data<App>,
    caller: Auth,
    id: Path<UserId>,
) -> ApiResult<Json<Invitation>> {
    Ok(Json(links::reset_password(&app, &caller, *id).await?))
}

/// The invitations that still work, oldest first. For admins.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<PendingInvitation>)))]
#[get("/invitations")]
async fn list_invitations(
    app: Data<App>,
    caller: Auth,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<PendingInvitation>>> {
    Ok(Json(links::invitations(&app, &caller, paging).await?))
}

#[derive(Deserialize, ToSchema)]
struct NewInvitation {
    admin: Option<bool>,
    /// Whom it is meant for, to tell it from others in the list.
    note: Option<String>,
}

/// Makes a link with which one person can join. For admins.
#[utoipa::path(responses((status = 200, body = Invitation)))]
#[post("/invitations")]
async fn invite(
    app: Data<App>,
    caller: Auth,
    Json(NewInvitation { admin, note }): Json<NewInvitation>,
) -> ApiResult<Json<Invitation>> {
    Ok(Json(links::invite(&app, &caller, admin.unwrap_or(false), note).await?))
}

/// Stops an invitation from working. For admins.
#[utoipa::path(responses((status = 204)))]
#[delete("/invitations/{invitationId}")]
async fn revoke_invitation(
    app: Data<App>,
    caller: Auth,
    id: Path<String>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(links::revoke_invitation(&app, &caller, id.into_inner()).await?))
}
