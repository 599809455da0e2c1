//! The `document` tool: the document services, called by an agent.

use actors::document::{ToolWrite, Write};
use domain::{
    Refusal, Result,
    access::Permission,
    document::{Change, Document, Entry, Patch, Text, Version},
    grant::Grants,
    id::{CallId, DocumentId},
    page::{Page, Paging},
    path::{DocPath, DocumentType},
    prompt::revived,
    turn::{Outcome, ToolCall},
};
use outbound::model::Tool;
use schema::{
    calls::{self, Known},
    texts, turns,
};
use serde::Deserialize;
use serde_json::json;

use super::{Acting, Intent, Step, arguments};
use crate::documents::{self, Seed};

pub const NAME: &str = "document";

pub fn definition() -> Tool {
    let text = |description| json!({ "type": "string", "description": description });
    Tool {
        name: NAME.into(),
        description: "List, search, read and change live Markdown documents. `edit` replaces one exact, \
            unique piece of text. `append` adds to the end. `write` creates a document, or replaces one \
            that you have read; what people typed since your read is kept."
            .into(),
        parameters: json!({
            "type": "object",
            "properties": {
                "action": { "type": "string", "enum": ["list", "search", "read", "write", "edit", "append"] },
                "id": text("The document's id. Give this or `path`."),
                "path": text("The document's path, such as user/notes.md. For `list`, a prefix."),
                "markdown": text("For `write`, the whole text. For `append`, the text to add."),
                "find": text("For `edit`, the text to replace."),
                "replace": text("For `edit`, the new text."),
                "query": text("For `search`, the words to find."),
                "cursor": text("For `list`, `search` and `read`, to go on from the last result."),
            },
            "required": ["action"],
        }),
    }
}

/// A client of `/mcp` is told versions, and can name the one that it holds.
pub fn for_clients() -> Tool {
    let mut tool = definition();
    tool.parameters["properties"]["base"] = json!({
        "type": "string",
        "description": "For `write`, the `version` that came with the text that you changed.",
    });
    tool
}

#[derive(Deserialize)]
struct Based {
    base: Option<Version>,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Action {
    List {},
    Search { query: String },
    Read {},
    Write { markdown: String },
    Edit { find: String, replace: String },
    Append { markdown: String },
}

#[derive(Deserialize)]
struct Place {
    id: Option<String>,
    path: Option<String>,
    cursor: Option<String>,
}

pub enum Target {
    Existing(Entry),
    New(DocPath),
}

impl Target {
    pub fn path(&self) -> &DocPath {
        match self {
            Self::Existing(entry) => &entry.path,
            Self::New(path) => path,
        }
    }
}

pub enum Content {
    Whole(String),
    Patch(Patch),
}

/// A write that the agent's access allows, though a person may have to approve it first.
pub struct Writing {
    pub call: CallId,
    pub target: Target,
    pub content: Content,
    pub known: Known,
}

pub async fn intent(acting: &Acting, call: &ToolCall) -> Result<Intent> {
    let (Acting { app, caller, .. }, place) = (acting, arguments::<Place>(call)?);
    let cursor = place.cursor.clone().filter(|cursor| !cursor.is_empty());
    let meant = |text: String| if acting.is_client() { text } else { revived(&text) };
    let content = match arguments(call)? {
        Action::List {} => {
            let (prefix, paging) =
                (place.path.unwrap_or_default(), Paging { cursor, page_size: None });
            return Ok(listing(documents::list(app, caller, &prefix, paging).await?.map(named)));
        }
        Action::Search { query } => {
            let page =
                documents::search(app, caller, query, Paging { cursor, page_size: Some(20) })
                    .await?;
            return Ok(listing(page.map(|hit| {
                let snippet: String = hit.snippet.into_iter().map(|part| part.text).collect();
                format!("{}: {}", named(hit.document), snippet.replace('\n', " "))
            })));
        }
        Action::Read {} => {
            let Target::Existing(entry) = locate(acting, place, Permission::Read).await? else {
                return Err(Refusal::NotFound("document"));
            };
            let from = cursor.and_then(|cursor| cursor.parse().ok()).unwrap_or(0);
            let text = documents::read(app, caller, entry.id).await?;
            return Ok(Intent::Answered(shown(acting, entry.id, text, from)));
        }
        Action::Write { markdown } => Content::Whole(meant(markdown)),
        Action::Edit { find, replace } => {
            Content::Patch(Patch::Edit { find: meant(find), replace: meant(replace) })
        }
        Action::Append { markdown } => Content::Patch(Patch::Append(meant(markdown))),
    };
    writing(acting, call, locate(acting, place, Permission::Write).await?, content).await
}

pub async fn writing(
    Acting { app, is_sole_reader, .. }: &Acting,
    call: &ToolCall,
    target: Target,
    content: Content,
) -> Result<Intent> {
    let base = arguments::<Based>(call)?.base.filter(|base| !base.to_string().is_empty());
    let known = match &target {
        Target::New(_) => Known::default(),
        _ if base.is_some() => Known { at_reply: base.clone(), latest: base },
        _ if !is_sole_reader && matches!(content, Content::Whole(_)) => {
            return Err(Refusal::invalid("Read this document, and give its `version` as `base`."));
        }
        _ if !is_sole_reader => Known::default(),
        Target::Existing(entry) => {
            let (call, id) = (call.clone(), entry.id);
            app.store.read(move |db| calls::known(db, &call, id)).await?
        }
    };
    Ok(Intent::Write(Box::new(Writing { call: call.id, target, content, known })))
}

async fn locate(
    acting @ Acting { app, caller, .. }: &Acting,
    place: Place,
    need: Permission,
) -> Result<Target> {
    // Models fill the argument that they do not use with an empty string.
    if let Some(id) = place.id.filter(|id| !id.is_empty()) {
        let id = id.parse().map_err(|_| Refusal::NotFound("document"))?;
        return documents::entry(app, caller, id, need).await.map(Target::Existing);
    }
    let path = place.path.ok_or_else(|| Refusal::invalid("Give the document's `id` or `path`."))?;
    at(acting, DocPath::parse(&path, caller.id())?, need).await
}

pub async fn at(
    Acting { app, caller, .. }: &Acting,
    path: DocPath,
    need: Permission,
) -> Result<Target> {
    caller.path(&path, need)?;
    let wanted = path.clone();
    match app.store.read(move |db| schema::documents::at(db, &wanted)).await? {
        Some(entry) => caller.document(&entry, need).map(|_| Target::Existing(entry)),
        None => Ok(Target::New(path)),
    }
}

fn named(Document { path, id, agent_id, .. }: Document) -> String {
    let agent = agent_id.map(|agent| format!(", agent id {agent}")).unwrap_or_default();
    format!("{path} (id {id}{agent})")
}

fn listing(Page { items, next_cursor }: Page<String>) -> Intent {
    let lines = if items.is_empty() { "No documents.".into() } else { items.join("\n") };
    let more = next_cursor.map(|cursor| format!("\nThere are more, with this cursor: {cursor}"));
    Intent::Answered(Outcome::done(lines + &more.unwrap_or_default()))
}

/// Shows the model a text from the byte `from` on, as far as its context has room. Only a text
/// that it sees whole becomes the base of its next write.
pub fn shown(
    acting: &Acting,
    id: DocumentId,
    Text { version, markdown }: Text,
    from: usize,
) -> Outcome {
    let std::ops::Range { start: from, end: until } = acting.fitting(&markdown, from);
    let note = match markdown.len() {
        0 => "[The document is empty.]".into(),
        length if until == length => String::new(),
        _ => format!(
            "\n[There is more: `read` it with the cursor {until}. A document that you have read in \
             parts can be changed with `edit` and `append` only.]"
        ),
    };
    let seen = (until - from == markdown.len()).then_some(version);
    Outcome { document: Some(id), seen, ..Outcome::done(markdown[from..until].to_owned() + &note) }
}

/// Refuses a malformed agent. The document's actor does the same to the text that it has merged.
pub fn verify(path: &DocPath, before: Option<&str>, after: &str) -> Result<()> {
    match path.document_type() {
        DocumentType::Agent => actors::agent::verify(before, after),
        _ => Ok(()),
    }
}

/// Tells the model of an overlap, with the text to try again on.
pub async fn report_conflict(
    acting: &Acting,
    call: CallId,
    id: DocumentId,
    current: Text,
) -> Result<Step> {
    let mut outcome = shown(acting, id, current, 0);
    outcome.state = domain::turn::CallState::Failed;
    outcome.result.insert_str(
        0,
        "merge_conflict: nothing was written, because someone changed the same words since you read \
         the document. Redo your change on its current text, which follows.\n\n",
    );
    acting.finish(call, outcome).await
}

impl Writing {
    pub fn base(&self) -> Result<Version> {
        let unread = || Refusal::invalid("Read this document before you replace it.");
        self.known.at_reply.clone().ok_or_else(unread)
    }

    pub async fn perform(self, acting: &Acting) -> Result<Step> {
        let base = self.base();
        match (self.target, self.content) {
            (Target::Existing(entry), Content::Whole(markdown)) => {
                change(acting, self.call, entry.id, Change::Replace { base: base?, markdown }).await
            }
            (Target::Existing(entry), Content::Patch(patch)) => {
                let patch = Change::Patch { patch, known: self.known.latest };
                change(acting, self.call, entry.id, patch).await
            }
            (Target::New(path), Content::Whole(markdown)) => {
                create(acting, self.call, path, markdown).await
            }
            (Target::New(path), Content::Patch(append @ Patch::Append(_))) => {
                create(acting, self.call, path, append.apply("")?).await
            }
            (Target::New(_), Content::Patch(Patch::Edit { .. })) => {
                Err(Refusal::NotFound("document"))
            }
        }
    }
}

pub async fn change(acting: &Acting, call: CallId, id: DocumentId, change: Change) -> Result<Step> {
    let tool = Some(ToolWrite { turn: acting.turn, call });
    let write = Write { change, author: acting.author(), consent: false, once: None, tool };
    match documents::submit(&acting.app, &acting.caller, id, write).await {
        Err(Refusal::MergeConflict { current, version }) => {
            report_conflict(acting, call, id, Text { version, markdown: current }).await
        }
        written => written.map(|_| Step::Finished),
    }
}

pub async fn create(
    acting: &Acting,
    call: CallId,
    path: DocPath,
    markdown: String,
) -> Result<Step> {
    let (Acting { app, caller, .. }, author, turn) = (acting, acting.author(), acting.turn);
    caller.path(&path, Permission::Write)?;
    verify(&path, None, &markdown)?;
    // Nobody has granted a client anything that it could hand on to an agent.
    let most_grants = if acting.is_client() { Grants::NOTHING } else { caller.grants() };
    let seed = Seed::new(app, markdown).await?.within(most_grants);
    let created = app.store.write(move |tx| {
        let (entry, revision) = seed.plant(tx, path, author, Some(turn))?;
        let markdown = texts::current(tx, entry.id)?.markdown;
        turns::capture(tx, turn, entry.id, markdown)?;
        calls::finish(tx, call, Outcome::saved(entry.id, Some(entry.version), Some(revision)))
    });
    created.await.map(|()| Step::Finished)
}
