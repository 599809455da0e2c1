//! Context items: what a thread carries into each of its turns, besides its messages.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Timestamp, named_enum};

named_enum! {
    #[derive(strum::VariantNames)]
    pub enum ContextKind {
        File,
        Agent,
        Task,
        Deal,
        Meeting,
        #[serde(rename = "email_thread")]
        #[strum(serialize = "email_thread")]
        EmailThread,
        #[serde(rename = "slack_thread")]
        #[strum(serialize = "slack_thread")]
        SlackThread,
        #[serde(rename = "linkedin_chat")]
        #[strum(serialize = "linkedin_chat")]
        LinkedinChat,
        #[serde(rename = "whatsapp_chat")]
        #[strum(serialize = "whatsapp_chat")]
        WhatsappChat,
    }
}

named_enum! {
    pub enum AddedBy { User, Agent }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContextItem {
    pub kind: ContextKind,
    /// The id of the document, the agent, the task or the deal, or an activity's `threadId`.
    pub id: String,
    /// Its name when it was added.
    pub label: String,
    pub added_by: AddedBy,
    pub added_at: Timestamp,
}

impl ContextItem {
    pub(crate) fn is(&self, kind: ContextKind, id: &str) -> bool {
        self.kind == kind && self.id.eq_ignore_ascii_case(id)
    }
}
