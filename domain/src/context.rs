//! Context items: what a thread carries into each of its turns, besides its messages.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Refusal, Result, Timestamp, named_enum, thread::Thread};

const MOST_ITEMS: usize = 20;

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
    fn is(&self, kind: ContextKind, id: &str) -> bool {
        self.kind == kind && self.id.eq_ignore_ascii_case(id)
    }
}

impl Thread {
    /// Adding an item again changes nothing, and neither does adding the bound agent.
    pub fn attach(mut self, item: ContextItem) -> Result<Self> {
        let is_bound = self.agent_id.is_some_and(|it| item.is(ContextKind::Agent, &it.to_string()));
        if is_bound || self.context.iter().any(|it| it.is(item.kind, &item.id)) {
            return Ok(self);
        }
        if self.context.len() >= MOST_ITEMS {
            let full =
                format!("A chat holds at most {MOST_ITEMS} context items. Remove one first.");
            return Err(Refusal::invalid(full));
        }
        self.context.push(item);
        Ok(self)
    }

    pub fn detach(mut self, kind: ContextKind, id: &str) -> Self {
        self.context.retain(|it| !it.is(kind, id));
        self
    }
}
