//! `remember`: adds a line to the agent's memory, in the scope of the run.

use domain::{
    Refusal, Result,
    agent::{folder, memory::MemoryKind},
    document::Patch,
    limits::within,
    turn::ToolCall,
};
use outbound::model::Tool;
use serde::Deserialize;
use serde_json::json;

use super::{
    Acting, Intent, arguments,
    document::{self, Content},
};

pub const NAME: &str = "remember";
const LONGEST: usize = 2048;

pub fn definition() -> Tool {
    Tool {
        name: NAME.into(),
        description:
            "Keep one short fact for your later chats: a correction of something that you got \
            wrong, a preference about how to work, or a note. Long material belongs in config/. To \
            change or forget a fact, edit the file under memory/."
                .into(),
        parameters: json!({
            "type": "object",
            "properties": {
                "kind": { "type": "string", "enum": MemoryKind::ALL },
                "text": { "type": "string", "description": "A sentence that makes sense by itself." },
            },
            "required": ["kind", "text"],
        }),
    }
}

#[derive(Deserialize)]
struct Fact {
    kind: MemoryKind,
    text: String,
}

pub async fn intent(acting: &Acting, call: &ToolCall) -> Result<Intent> {
    let agent = acting.agent.as_ref().filter(|agent| agent.remembers());
    let agent = agent.ok_or(Refusal::Forbidden("You have no memory, so nothing was kept."))?;
    let Fact { kind, text } = arguments(call)?;
    within("A fact", text.len(), LONGEST)?;
    let words: Vec<_> = text.split_whitespace().collect();
    if words.is_empty() {
        return Err(Refusal::invalid("Say what to remember."));
    }
    let path = folder::path(acting.caller.home(), agent.id, &kind.relative_path())?;
    let target = document::at(acting, path, domain::access::Permission::Write).await?;
    document::writing(acting, call, target, Content::Patch(Patch::Append(words.join(" ")))).await
}
