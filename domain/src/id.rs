//! One id type per noun, so that they cannot be mixed up.

use serde::{Deserialize, Serialize};
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{RefOr, Schema},
};
use uuid::Uuid;

use crate::{Refusal, Timestamp};

macro_rules! ids {
    ($($name:ident),* $(,)?) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(Serialize, Deserialize, ToSchema)]
        pub struct $name(Uuid);

        impl $name {
            /// A new id. It sorts after those made before it.
            pub fn generate() -> Self {
                Self(Uuid::now_v7())
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        impl std::str::FromStr for $name {
            type Err = uuid::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    )*};
}

ids!(ActivityId, CalendarId, MeetingId);
ids!(AgentId, ApprovalId, CallId, DocumentId, GateId, ImageId, MessageId, ModelId);
ids!(ProjectId, RevisionId, RunId, ThreadId, TokenId, TurnId, UserId);
ids!(CaptureId, ConversationId, LinkId, PriorityId, RepositoryId);
ids!(FiringId, TriggerId);
ids!(DeliveryId, NotificationId, TaskId, WebhookId);

/// A gate's notification has the gate's id.
impl From<GateId> for NotificationId {
    fn from(gate: GateId) -> Self {
        Self(gate.0)
    }
}

impl ModelId {
    /// The model that is given on the command line, which has no row to take an id from.
    pub const FROM_FLAGS: Self = Self(Uuid::nil());
}

/// Spelt `{project}-{number}`. Since it names its project, who may read a deal or a path under
/// `deal/{id}/` is decided without a lookup, and all of a project's deals share one prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct DealId(ProjectId, u64);

impl DealId {
    /// The number is the time, so that a deleted deal's is never used again.
    pub fn new(project: ProjectId, now: Timestamp) -> Self {
        Self(project, now.as_millisecond().unsigned_abs())
    }

    pub fn next(self) -> Self {
        Self(self.0, self.1 + 1)
    }

    pub fn project(self) -> ProjectId {
        self.0
    }
}

impl std::fmt::Display for DealId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}-{:x}", self.0, self.1)
    }
}

impl std::str::FromStr for DealId {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let parts = text.rsplit_once('-').and_then(|(project, number)| {
            Some(Self(project.parse().ok()?, u64::from_str_radix(number, 16).ok()?))
        });
        parts.ok_or(Refusal::NotFound("deal"))
    }
}

impl TryFrom<String> for DealId {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self, Refusal> {
        text.parse()
    }
}

impl From<DealId> for String {
    fn from(id: DealId) -> Self {
        id.to_string()
    }
}

impl PartialSchema for DealId {
    fn schema() -> RefOr<Schema> {
        String::schema()
    }
}

impl ToSchema for DealId {}

impl UserId {
    /// For reading a path when it does not matter whose `user/` is.
    pub(crate) const NOBODY: Self = Self(Uuid::nil());
}
