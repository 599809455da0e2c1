//! What a change to an agent's header may not do.

use super::{Header, HeaderProblem, Value, entries, parse, set, validate_default_file, value};
use crate::{
    Refusal, Result,
    grant::{Grant, Grants},
    id::AgentId,
};

const AGENT_ID: &str = "agent_id";

/// `after` with its `agent_id` put right, if the change from `before` set or repeated the key.
///
/// The stored id is the only one in force. So the key is never added, and one that came with an
/// imported file is left as it was written.
pub fn pin(before: &str, after: &str, agent: AgentId) -> Option<String> {
    let written = values(after, AGENT_ID);
    if written.is_empty() || written == values(before, AGENT_ID) {
        return None;
    }
    Some(set(after, AGENT_ID, &Value::Text(agent.to_string()))).filter(|pinned| pinned != after)
}

/// Refuses a header that a tool may not write. `before` is `None` for a new agent, whose grants
/// in force are cut down to its creator's instead.
pub fn verify(before: Option<&str>, after: &str) -> Result<()> {
    let declared = Grants::declared(&Ok(parse(after)?));
    let changed = |key| {
        let earlier = values(before.unwrap_or_default(), key);
        values(after, key).into_iter().find(|value| !earlier.contains(value))
    };
    if changed(AGENT_ID).is_some() {
        return Err(Refusal::invalid("The server sets `agent_id`. Do not add it or change it."));
    }
    if let Some(path) = changed("default_file").flatten() {
        validate_default_file(&path).map_err(Refusal::invalid)?;
    }
    if before.is_some_and(|before| !Grants::declared(&parse(before)).include(&declared)) {
        return Err(Refusal::Forbidden(
            "This would widen the agent's grants, which only a person can do, in Connections. A \
             missing key inherits everything, so keep `files`, `boards` and `mcp_servers` as they are.",
        ));
    }
    Ok(())
}

fn values(header: &str, key: &str) -> Vec<Option<String>> {
    entries::split(header).iter().filter(|entry| entry.is_named(key)).map(value::text).collect()
}

impl Grants {
    /// What a header asks for. A broken one asks for nothing.
    pub fn declared(header: &Result<Header, HeaderProblem>) -> Self {
        let Ok(Header { files, boards, mcp_servers, .. }) = header else { return Self::NOTHING };
        let read = |items: &Option<Vec<String>>| {
            Some(items.as_ref()?.iter().map(|item| Grant::parse(item)).collect())
        };
        Self { files: read(files), boards: read(boards), mcp_servers: read(mcp_servers) }
    }
}
