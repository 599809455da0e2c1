//! Members, their credentials and their projects.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Timestamp,
    id::{ProjectId, RunId, TokenId, UserId},
    named_enum,
};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Member {
    pub id: UserId,
    pub name: String,
    pub admin: bool,
    /// A deactivated member keeps their name and their work, and can do nothing.
    pub active: bool,
    /// Whether they can use single sign-on.
    pub linked: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Me {
    pub id: UserId,
    pub name: String,
    pub admin: bool,
    pub personal_project_id: ProjectId,
}

named_enum! {
    /// A login is a browser's cookie, and expires. An API token lasts until it is revoked. A run's
    /// token expires, and is good for that run alone.
    pub enum TokenKind { Login, Api, Run }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Token {
    pub id: TokenId,
    pub name: String,
    /// The one run that a run's token is good for.
    pub run_id: Option<RunId>,
    pub created_at: Timestamp,
}

named_enum! {
    /// What a one-time link does: create the first admin, create a member, or set a password.
    pub enum LinkKind { Setup, Invitation, Password }
}

#[derive(Clone, Debug)]
pub struct Link {
    pub kind: LinkKind,
    /// Whose password it sets.
    pub user: Option<UserId>,
    /// Whether the member that it creates is an admin.
    pub admin: bool,
    pub expires_at: Timestamp,
    /// The admin who made it, unless the server or a command did.
    pub created_by: Option<UserId>,
    pub note: Option<String>,
}

/// An invitation that still works. Its link was shown only when it was made.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PendingInvitation {
    pub id: String,
    pub admin: bool,
    pub note: Option<String>,
    pub created_by: Option<UserId>,
    pub expires_at: Timestamp,
}

named_enum! {
    /// Each role may do all that the ones before it may.
    pub enum Role { Viewer, Contributor, Owner }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Project {
    pub id: ProjectId,
    pub name: String,
    pub personal: bool,
    pub role: Role,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProjectMember {
    pub user_id: UserId,
    pub name: String,
    pub role: Role,
}
