//! The Sources form. It writes the playbook's Markdown through the document's actor, as any other
//! writer does, so what it changes merges with typing and is in force at once.

use std::collections::HashMap;

use actors::{agent::header_of, playbook::outline};
use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    agent::Agent,
    document::{Change, Entry, Text},
    header::{self, Value},
    id::{AgentId, DocumentId, ProjectId, TriggerId},
    limits::label,
    once::Once,
    path::fold,
    playbook::{self, Block, Draft, Outline, Source, Trigger, editing::Editor},
};
use schema::{approvals, playbooks, triggers};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::editable;
use crate::{App, agents, documents, sources};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct TriggerFields {
    pub trigger: Trigger,
    /// What its runs are told.
    pub prose: Option<String>,
    pub stage: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewTrigger {
    #[serde(flatten)]
    pub fields: TriggerFields,
    /// Lets the agent write in its `unapprovedWrites` from now on.
    pub approve_writes: Option<bool>,
    /// For an organisation playbook that has no project yet.
    pub project_id: Option<ProjectId>,
}

/// Adds a block to the agent's own playbook.
pub async fn add(
    app: &App,
    caller: &Caller,
    id: AgentId,
    new: NewTrigger,
    key: &str,
) -> Result<Source> {
    let once = Once::new(caller.id(), key, &("trigger", id, &new))?;
    let agent = agents::current(app, caller, id).await?;
    new.fields.trigger.checked()?;
    let mut sheet = Sheet::open(app, caller, own_playbook(app, caller, &agent).await?).await?;
    let block = sheet.block(new.fields, vec![agent.document.id])?;
    if sheet.entry.path.steers_everyone() {
        sheet.seat_in(caller, new.project_id, &block)?;
    }
    let markdown = sheet.edit(app, &block, |editor| editor.add(&block)).await?;
    let source = sheet.save(app, caller, markdown, block, Some(once)).await?;

    if new.approve_writes == Some(true) {
        let by = caller.clone();
        let approved = app.store.write(move |tx| {
            let (_, seat) = playbooks::in_force(tx, &sheet.entry)?;
            for write in sources::unapproved_writes(tx, &agent, sheet.entry.path.scope(), seat)? {
                write.project_id.map(|it| by.project(it, Permission::Write)).transpose()?;
                approvals::grant(tx, &write, seat.member, &by.me.name)?;
            }
            Ok(())
        });
        approved.await?;
    }
    Ok(source)
}

pub async fn change(
    app: &App,
    caller: &Caller,
    id: TriggerId,
    fields: TriggerFields,
) -> Result<Source> {
    let (sheet, draft) = Sheet::of_trigger(app, caller, id).await?;
    let block = sheet.block(fields, draft.agents.clone())?;
    let markdown = sheet.edit(app, &block, |editor| editor.replace(&draft, &block)).await?;
    sheet.save(app, caller, markdown, block, None).await
}

/// Removes the block, or with `agent` only its references, unless they are all that it has.
pub async fn remove(
    app: &App,
    caller: &Caller,
    id: TriggerId,
    agent: Option<AgentId>,
) -> Result<()> {
    let (sheet, draft) = Sheet::of_trigger(app, caller, id).await?;
    let mut rest = None;
    if let Some(agent) = agent {
        let document = agents::current(app, caller, agent).await?.document.id;
        let mut block = draft.block().ok_or(Refusal::PlaybookChanged)?;
        block.agents.retain(|it| *it != document);
        rest = Some(block).filter(|block| !block.agents.is_empty());
    }
    let markdown = match rest {
        Some(block) => sheet.edit(app, &block, |editor| editor.replace(&draft, &block)).await?,
        None => sheet.editor(&|_| String::new()).remove(&draft),
    };
    sheet.write(app, caller, markdown, None).await
}

async fn own_playbook(app: &App, caller: &Caller, agent: &Agent) -> Result<Entry> {
    let path = agent.playbook_path()?;
    let wanted = path.clone();
    let id = match app.store.read(move |db| schema::documents::at(db, &wanted)).await? {
        Some(entry) => entry.id,
        None => {
            documents::create(app, caller, &path.to_string(), playbook::STARTER.into()).await?.id
        }
    };
    documents::entry(app, caller, id, Permission::Write).await
}

/// A playbook's text as the form found it.
struct Sheet {
    entry: Entry,
    text: Text,
    outline: Outline,
}

impl Sheet {
    async fn open(app: &App, caller: &Caller, entry: Entry) -> Result<Self> {
        let text = documents::read(app, caller, entry.id).await?;
        Ok(Self { entry, outline: outline(&text.markdown), text })
    }

    async fn of_trigger(app: &App, caller: &Caller, id: TriggerId) -> Result<(Self, Draft)> {
        let (_, entry) = editable(app, caller, id).await?;
        let sheet = Self::open(app, caller, entry.clone()).await?;
        let (rules, _) = app.store.read(move |db| playbooks::in_force(db, &entry)).await?;
        let draft = rules.draft_of(id, &sheet.outline).cloned().ok_or(Refusal::PlaybookChanged)?;
        Ok((sheet, draft))
    }

    fn block(&self, fields: TriggerFields, agents: Vec<DocumentId>) -> Result<Block> {
        let stage = fields.stage.filter(|it| !it.trim().is_empty());
        let stage = stage.map(|name| label("A stage", &name)).transpose()?.map(|name| {
            let known = self.outline.stages.iter().find(|it| fold(&it.name) == fold(&name));
            known.map_or(name, |it| it.name.clone())
        });
        let prose = fields.prose.unwrap_or_default().trim().replace("\r\n", "\n");
        Ok(Block { stage, trigger: fields.trigger.checked()?, prose, agents })
    }

    fn seat_in(
        &mut self,
        caller: &Caller,
        project: Option<ProjectId>,
        block: &Block,
    ) -> Result<()> {
        if self.outline.settings.as_ref().is_none_or(|it| it.project.is_some()) {
            return Ok(());
        }
        let Some(project) = project else {
            let refusal = Refusal::invalid("Choose the project that this playbook's runs are in.");
            return block.is_about_deals().then_some(()).ok_or(refusal);
        };
        caller.project(project, Permission::Write)?;
        let markdown = &mut self.text.markdown;
        let header = header::set(header_of(markdown), "project", &Value::Text(project.to_string()));
        *markdown = markdoc::with_header(markdown, &header);
        self.outline = outline(markdown);
        Ok(())
    }

    fn editor<'a>(&'a self, name: &'a dyn Fn(DocumentId) -> String) -> Editor<'a> {
        Editor { markdown: &self.text.markdown, outline: &self.outline, name }
    }

    /// The text after `change`, which must read back with `block` in it.
    async fn edit(
        &self,
        app: &App,
        block: &Block,
        change: impl FnOnce(Editor) -> String,
    ) -> Result<String> {
        let (agents, scope) = (block.agents.clone(), self.entry.path.scope());
        let named =
            move |db: &mut schema::Db, it| Ok((it, sources::reference(db, scope, it)?.name));
        let read = move |db: &mut schema::Db| agents.into_iter().map(|it| named(db, it)).collect();
        let names: HashMap<_, _> = app.store.read(read).await?;
        let markdown = change(self.editor(&|agent| names[&agent].clone()));
        let after = outline(&markdown);
        if after.drafts.iter().any(|draft| draft.block().as_ref() == Some(block)) {
            return Ok(markdown);
        }
        let new = after.mistakes_since(&self.outline).map(|it| it.message.clone()).next();
        Err(Refusal::invalid(new.unwrap_or_else(|| {
            "A block's text cannot hold `When:` or `Stage:` headings, or references.".into()
        })))
    }

    async fn write(
        &self,
        app: &App,
        caller: &Caller,
        markdown: String,
        once: Option<Once>,
    ) -> Result<()> {
        let change = Change::Replace { base: self.text.version.clone(), markdown };
        documents::write(app, caller, self.entry.id, change, once).await.map(drop)
    }

    async fn save(
        &self,
        app: &App,
        caller: &Caller,
        markdown: String,
        block: Block,
        once: Option<Once>,
    ) -> Result<Source> {
        self.write(app, caller, markdown, once).await?;
        let (id, reader, now) = (self.entry.id, caller.clone(), app.store.clock.now());
        let shown = app.store.read(move |db| {
            let saved = triggers::of_playbook(db, id)?.into_iter().rfind(|it| it.block == block);
            sources::show(db, &reader, Vec::from_iter(saved), now)
        });
        shown.await?.pop().ok_or(Refusal::PlaybookChanged)
    }
}
