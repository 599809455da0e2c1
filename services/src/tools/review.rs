//! Writes that wait for a person: those that would reach a wider audience than the run's own, and
//! those to a document that is set to "agents must ask". One gate covers all such writes of a step.

use std::collections::BTreeMap;

use actors::document::check_size;
use domain::{
    Result, diff,
    document::{Change, Text},
    gate::{Ask, GateState, HeldChange, Remember},
    id::{CallId, DocumentId},
    path::{DocPath, fold},
    turn::{CallState, Held, Outcome},
};
use schema::{Tx, approvals, calls, children, gates, texts};

use super::{
    Acting, Step,
    document::{Content, Target, Writing, change, create, report_conflict, verify},
    triggers,
};
use crate::{blocking, documents};

pub async fn is_needed(acting: &Acting, write: &Writing) -> Result<bool> {
    if triggers::are_changed(acting, write).await? {
        return Ok(true);
    }
    let path = write.target.path();
    let must_ask = matches!(&write.target, Target::Existing(entry) if entry.agents_must_ask);
    if !must_ask && !acting.caller.widens_audience(path.scope()) {
        return Ok(false);
    }
    Ok(!is_approved(acting, path.to_string(), must_ask).await?)
}

/// Whether an earlier approval, for this chat or for always, covers a write to `path`. In a child
/// thread each caller needs one too, or an agent could borrow another's by calling it.
pub async fn is_approved(acting: &Acting, path: String, must_ask: bool) -> Result<bool> {
    let (run, thread, home) = (acting.run.id, acting.thread, acting.caller.audience());
    let agent = acting.agent.as_ref().map(|agent| agent.id);
    let is_approved = acting.app.store.read(move |db| {
        let (gates, above) = (gates::of_run(db, run)?, children::ancestors(db, thread)?);
        let is_remembered = |thread, counts_always: bool| {
            gates.iter().any(|gate| {
                (gate.thread_id, gate.state) == (thread, GateState::Approved)
                    && (gate.remember == Remember::Chat
                        || (gate.remember == Remember::Always && counts_always))
                    && gate.ask.changes.iter().any(|change| fold(&change.path) == fold(&path))
            })
        };
        // What a person approved in a child thread itself, they approved with its callers in view.
        if !above.is_empty() && is_remembered(thread, true) {
            return Ok(true);
        }
        for (thread, agent) in above.iter().map(|it| (it.id, it.agent_id)).chain([(thread, agent)])
        {
            // An approval of a whole folder does not override what someone set on one document.
            let agent = agent.filter(|_| !must_ask);
            if !is_remembered(thread, agent.is_none())
                && !agent.map_or(Ok(false), |agent| approvals::cover(db, agent, home, &path))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    });
    is_approved.await
}

/// The held writes of one step, tried out on copies so that the gate can show their effect.
#[derive(Default)]
pub struct Review {
    drafts: BTreeMap<String, Draft>,
}

#[derive(Clone)]
struct Draft {
    calls: Vec<CallId>,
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
        draft.calls.push(write.call);
        self.drafts.insert(key, draft);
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
        let texts = self.drafts.values().map(|it| (&*it.path, &*it.before.markdown, &*it.after));
        let ask = triggers::explain(acting, Ask::approval(prompt, Vec::new()), texts).await?;
        let held: Vec<_> = self.drafts.values().flat_map(Draft::held).collect();
        let calls = held.iter().map(|(call, _)| *call).collect();
        let keep =
            move |tx: &mut Tx| held.iter().try_for_each(|(id, it)| calls::keep_held(tx, *id, it));
        acting.app.store.write(keep).await?;

        let shown = |draft: Draft| HeldChange {
            diff: diff::between(&draft.before.markdown, &draft.after),
            path: draft.path,
            document_id: draft.document,
        };
        let changes = blocking(move || Ok(self.drafts.into_values().map(shown).collect())).await?;
        Ok(Some((calls, ask.holding(changes))))
    }
}

/// Merges an approved change into its document as that is by now.
pub async fn apply(acting: &Acting, call: CallId, held: Held) -> Result<Step> {
    match held {
        Held::Change { document, before, after } => {
            change(acting, call, document, Change::Merge { before, after }).await
        }
        Held::Create { path, markdown } => {
            create(acting, call, DocPath::parse(&path, acting.caller.id())?, markdown).await
        }
        Held::With(first) => {
            let first = acting.app.store.read(move |db| calls::get(db, first)).await?;
            let outcome = match first.document_id.filter(|_| first.state == CallState::Done) {
                Some(document) => Outcome::saved(document, None, None),
                None => {
                    Outcome::failed("Nothing was written: see the first call for this document.")
                }
            };
            acting.finish(call, outcome).await
        }
    }
}

impl Draft {
    /// The first call carries the whole change, so that it is applied whole or not at all.
    fn held(&self) -> Vec<(CallId, Held)> {
        let Some((&first, rest)) = self.calls.split_first() else { return Vec::new() };
        let after = self.after.clone();
        let whole = match self.document {
            Some(document) => {
                Held::Change { document, before: self.before.markdown.clone(), after }
            }
            None => Held::Create { path: self.path.clone(), markdown: after },
        };
        [(first, whole)]
            .into_iter()
            .chain(rest.iter().map(|&call| (call, Held::With(first))))
            .collect()
    }

    async fn of(Acting { app, caller, .. }: &Acting, target: &Target) -> Result<Self> {
        let (document, before) = match target {
            Target::Existing(entry) => {
                (Some(entry.id), documents::read(app, caller, entry.id).await?)
            }
            Target::New(_) => (None, String::new().into()),
        };
        Ok(Self {
            calls: Vec::new(),
            path: target.path().to_string(),
            document,
            after: before.markdown.clone(),
            before,
        })
    }
}
