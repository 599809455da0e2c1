//! `manage_context`: what the thread carries into its later model calls.

use domain::{
    Result,
    context::{AddedBy, ContextKind},
    thread::Thread,
    turn::{Outcome, ToolCall},
};
use outbound::model::Tool;
use schema::{calls, threads};
use serde::Deserialize;
use serde_json::json;
use strum::VariantNames;

use super::{Acting, Intent, arguments};
use crate::context;

pub const NAME: &str = "manage_context";

pub fn definition() -> Tool {
    Tool {
        name: NAME.into(),
        description:
            "Attach something to this chat, so that you see it as it is on every turn. Or \
            remove it, or list what is attached."
                .into(),
        parameters: json!({
            "type": "object",
            "properties": {
                "action": { "type": "string", "enum": ["add", "remove", "list"] },
                "kind": { "type": "string", "enum": ContextKind::VARIANTS },
                "id": { "type": "string", "description": "For a file, the document's id. For an agent, its agent id. For a channel thread, the id of its first activity. For a task, its id." },
            },
            "required": ["action"],
        }),
    }
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Action {
    Add { kind: ContextKind, id: String },
    Remove { kind: ContextKind, id: String },
    List {},
}

pub async fn intent(acting: &Acting, call: &ToolCall) -> Result<Intent> {
    let (Acting { app, caller, thread, .. }, call_id) = (acting, call.id);
    let (thread, action) = (*thread, arguments(call)?);
    let added = match &action {
        Action::Add { kind, id } => {
            Some(context::item(app, caller, *kind, id, AddedBy::Agent).await?)
        }
        _ => None,
    };
    let done = app.store.write(move |tx| {
        let thread = match (action, added) {
            (_, Some(item)) => threads::amend(tx, thread, |it| it.attach(item))?,
            (Action::Remove { kind, id }, _) => {
                threads::amend(tx, thread, |it| Ok(it.detach(kind, &id)))?
            }
            _ => threads::get(tx, thread)?,
        };
        calls::finish(tx, call_id, Outcome::done(listing(&thread)))
    });
    done.await.map(|()| Intent::Done)
}

fn listing(thread: &Thread) -> String {
    let heading = format!("Attached to this chat ({}):", thread.context.len());
    let lines =
        thread.context.iter().map(|it| format!("\n{} {} (id {})", it.kind, it.label, it.id));
    heading + &lines.collect::<String>()
}
