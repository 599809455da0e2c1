//! Writes that wait for a person: those that would reach a wider audience than the run's own, and
//! those to a document that is set to "agents must ask". One gate covers all such writes of a step.

use std::collections::BTreeMap;

use actors::document::check_size;
use domain::{
    Refusal, Result, diff,
    document::Text,
    gate::{Ask, Gate, GateState, HeldChange, Remember},
    id::{CallId, DocumentId},
    path::fold,
};
use schema::{approvals, gates, texts};

use super::{
    Acting, Step,
    document::{Content, Target, Writing, report_conflict, verify},
};
use crate::{blocking, documents};

pub async fn is_needed(acting: &Acting, write: &Writing) -> Result<bool> {
    let path = write.target.path();
    let must_ask = matches!(&write.target, Target::Existing(entry) if entry.agents_must_ask);
    if !must_ask && !acting.caller.widens_audience(path.scope()) {
        return Ok(false);
    }
    Ok(!is_approved(acting, path.to_string(), must_ask).await?)
}

/// Whether an earlier approval, for this chat or for always, covers a write to `path`.
pub async fn is_approved(acting: &Acting, path: String, must_ask: bool) -> Result<bool> {
    let (run, thread, home) = (acting.run.id, acting.thread, acting.caller.home());
    // An approval of a whole folder does not override what someone set on one document.
    let agent = acting.agent.as_ref().map(|agent| agent.id).filter(|_| !must_ask);
    let is_approved = acting.app.store.read(move |db| {
        let covers = |gate: &Gate| {
            (gate.thread_id, gate.state) == (thread, GateState::Approved)
                && (gate.remember == Remember::Chat
                    || (gate.remember == Remember::Always && agent.is_none()))
                && gate.ask.changes.iter().any(|change| fold(&change.path) == fold(&path))
        };
        Ok(gates::of_run(db, run)?.iter().any(covers)
            || agent.map_or(Ok(false), |agent| approvals::cover(db, agent, home, &path))?)
    });
    is_approved.await
}

/// The held writes of one step, tried out on copies so that the gate can show their effect.
#[derive(Default)]
pub struct Review {
    calls: Vec<CallId>,
    drafts: BTreeMap<String, Draft>,
}

#[derive(Clone)]
struct Draft {
    path: String,
    document: Option<DocumentId>,
    before: Text,
    after: String,
}

impl Review {
    /// A write that could not be applied fails now, and troubles nobody.
    pub async fn hold(&mut self, acting: &Acting, write: Writing) -> Result<Step> {
        let key = write.target.path().key();
        let mut draft = match self.drafts.get(&key) {
            Some(draft) => draft.clone(),
            None => Draft::of(acting, &write.target).await?,
        };
        let (base, current) = (write.base(), draft.after.clone());
        draft.after = match (write.content, draft.document) {
            (Content::Patch(patch), _) => patch.apply(&current)?,
            (Content::Whole(markdown), None) => markdown,
            (Content::Whole(markdown), Some(id)) => {
                let base = base?;
                let merged = acting.app.store.read(move |db| {
                    Ok(markdoc::merge(&texts::get(db, id, &base)?, &current, &markdown).ok())
                });
                match merged.await? {
                    Some(merged) => merged,
                    None => return report_conflict(acting, write.call, id, draft.before).await,
                }
            }
        };
        check_size(&acting.app.limits, &draft.after, &draft.before.markdown)?;
        verify(write.target.path(), draft.document.map(|_| &*draft.before.markdown), &draft.after)?;
        self.drafts.insert(key, draft);
        self.calls.push(write.call);
        Ok(Step::Waiting)
    }

    pub async fn into_ask(self, acting: &Acting) -> Result<Option<(Vec<CallId>, Ask)>> {
        let subject = match &self.drafts.values().collect::<Vec<_>>()[..] {
            [] => return Ok(None),
            [only] => {
                let verb = if only.document.is_some() { "change" } else { "create" };
                format!("{verb} {}", only.path.rsplit('/').next().unwrap_or_default())
            }
            several => format!("change {} documents", several.len()),
        };
        let prompt = format!("{} wants to {subject}.", acting.agent_name());
        let change = |draft: Draft| HeldChange {
            diff: diff::between(&draft.before.markdown, &draft.after),
            path: draft.path,
            document_id: draft.document,
        };
        let changes =
            blocking(move || Ok::<_, Refusal>(self.drafts.into_values().map(change).collect()))
                .await?;
        Ok(Some((self.calls, Ask::approval(prompt, changes))))
    }
}

impl Draft {
    async fn of(Acting { app, caller, .. }: &Acting, target: &Target) -> Result<Self> {
        let (document, before) = match target {
            Target::Existing(entry) => {
                (Some(entry.id), documents::read(app, caller, entry.id).await?)
            }
            Target::New(_) => (None, String::new().into()),
        };
        Ok(Self {
            path: target.path().to_string(),
            document,
            after: before.markdown.clone(),
            before,
        })
    }
}
