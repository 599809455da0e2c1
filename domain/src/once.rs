use serde::{Deserialize, Serialize};

use crate::{Result, digest, id::UserId, limits::label};

/// A request that must take effect once, however often it is sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Once {
    pub user: UserId,
    pub key: String,
    /// Tells a repeat from a different request that reuses the key.
    pub fingerprint: String,
}

impl Once {
    pub fn new(user: UserId, key: &str, request: &impl Serialize) -> Result<Self> {
        let fingerprint = digest(serde_json::json!(request).to_string());
        Ok(Self { user, key: label("The Idempotency-Key", key)?, fingerprint })
    }
}
