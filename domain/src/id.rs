//! One id type per noun, so that they cannot be mixed up.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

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

ids!(AgentId, ApprovalId, CallId, DocumentId, GateId, ImageId, MessageId, ModelId);
ids!(ProjectId, RevisionId, RunId, ThreadId, TokenId, TurnId, UserId);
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
