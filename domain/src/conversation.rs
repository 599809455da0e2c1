//! A conversation is a member's private bookmark for a run that they started. It owns nothing.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Timestamp,
    access::{Caller, Permission},
    id::ConversationId,
    run::RunStatus,
};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Conversation {
    #[serde(rename = "conversationId")]
    pub id: ConversationId,
    pub created_at: Timestamp,
    #[serde(flatten)]
    pub access: ConversationAccess,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "access", rename_all = "snake_case")]
pub enum ConversationAccess {
    Available(RunStatus),
    /// The member can no longer read its project.
    Unavailable,
}

impl Conversation {
    pub fn seen_by(owner: &Caller, id: ConversationId, at: Timestamp, run: RunStatus) -> Self {
        let access = match owner.project(run.project_id, Permission::Read) {
            Ok(_) => ConversationAccess::Available(run),
            Err(_) => ConversationAccess::Unavailable,
        };
        Self { id, created_at: at, access }
    }
}
