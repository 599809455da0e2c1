//! An agent's writes to a playbook or an agent. One that changes when agents run, or that gives an
//! agent a deal field, always waits for a person, whatever was approved before. A playbook's gate
//! also asks for the writes that the runs will need.

use actors::{
    agent::parse_header,
    playbook::{agent_of, check, outline, seat},
};
use domain::{
    Refusal, Result,
    gate::Ask,
    id::UserId,
    path::{DocPath, DocumentType, fold},
    playbook::{Block, Draft, Outline},
};
use schema::{Db, texts, triggers};

use super::{
    Acting,
    document::{Content, Target, Writing},
};
use crate::{documents, sources};

/// Refuses a write that would add a mistake.
pub async fn are_changed(Acting { app, caller, .. }: &Acting, write: &Writing) -> Result<bool> {
    let path = write.target.path().clone();
    if !matches!(path.document_type(), DocumentType::Playbook | DocumentType::Agent) {
        return Ok(false);
    }
    let before = match (&write.target, &write.content) {
        (Target::New(_), _) => String::new(),
        (Target::Existing(entry), Content::Patch(_)) => {
            documents::read(app, caller, entry.id).await?.markdown
        }
        (Target::Existing(entry), Content::Whole(_)) => {
            let (id, base) = (entry.id, write.base()?);
            app.store.read(move |db| texts::get(db, id, &base)).await?
        }
    };
    let after = match &write.content {
        Content::Whole(markdown) => markdown.clone(),
        Content::Patch(patch) => match patch.apply(&before) {
            Ok(patched) => patched,
            // It may fit what a held write of the same step leaves.
            Err(_) => return Ok(true),
        },
    };
    let (scope, by) = (path.scope(), caller.id());
    let compared = app.store.read(move |db| {
        if path.document_type() == DocumentType::Agent {
            return Ok(!gains(db, &path, &before, &after)?.is_empty());
        }
        let held = outline(&before).settings.unwrap_or_default();
        let (before, after) =
            (check(db, scope, &before, &held, by)?, check(db, scope, &after, &held, by)?);
        if let Some(new) = after.mistakes_since(&before).next() {
            let refusal =
                format!("Line {} of the playbook would be wrong: {}", new.line, new.message);
            return Err(Refusal::invalid(refusal).into());
        }
        // Drafts and not blocks, because one with a mistake in its heading is still in force.
        let is_same =
            before.drafts.iter().map(Draft::likeness).eq(after.drafts.iter().map(Draft::likeness));
        Ok(before.settings != after.settings || !is_same)
    });
    compared.await
}

/// What a write to an agent's document would newly let that agent do, each as a sentence.
fn gains(db: &mut Db, path: &DocPath, before: &str, after: &str) -> schema::Result<Vec<String>> {
    // A write that breaks the header is refused later.
    let (before, Ok(after)) = (parse_header(before).ok(), parse_header(after)) else {
        return Ok(Vec::new());
    };
    let name = after.name.as_deref().unwrap_or(path.stem());
    let owned = before.as_ref().map(|it| it.owned_fields(path.stem())).unwrap_or_default();
    let mut gains: Vec<_> = after
        .owned_fields(path.stem())
        .into_iter()
        .filter(|(field, _)| !owned.iter().any(|(it, _)| fold(it) == fold(field)))
        .map(|(field, _)| format!(" {name} may then fill the deal field {field}."))
        .collect();
    if after.enabled
        && !before.is_some_and(|it| it.enabled)
        && let Some(entry) = schema::documents::at(db, path)?
        && !triggers::naming(db, entry.id)?.is_empty()
    {
        gains.push(format!(" {name} then runs when its triggers fire."));
    }
    Ok(gains)
}

/// Adds to a gate, in words, what its held writes would set up. Each is a path, and the text
/// before and after.
pub async fn explain(
    acting: &Acting,
    mut ask: Ask,
    held: impl Iterator<Item = (&str, &str, &str)>,
) -> Result<Ask> {
    let by = acting.caller.id();
    let texts = held.filter_map(|(path, before, after)| {
        let path = DocPath::parse(path, by).ok()?;
        matches!(path.document_type(), DocumentType::Playbook | DocumentType::Agent)
            .then(|| (path, before.to_owned(), after.to_owned()))
    });
    let held: Vec<_> = texts.collect();
    let explained = acting.app.store.read(move |db| {
        for (path, before, after) in held {
            if path.document_type() == DocumentType::Agent {
                ask.prompt.extend(gains(db, &path, &before, &after)?);
            } else {
                explain_one(db, &mut ask, &path, (outline(&before), outline(&after)), by)?;
            }
        }
        Ok(ask)
    });
    explained.await
}

fn explain_one(
    db: &mut Db,
    ask: &mut Ask,
    path: &DocPath,
    (before, after): (Outline, Outline),
    by: UserId,
) -> schema::Result<()> {
    let (scope, old) = (path.scope(), blocks(&before));
    let settings = after.settings.clone().unwrap_or_default();
    let seated = seat(db, scope, &settings, by)?.ok();
    for block in blocks(&after).into_iter().filter(|block| !old.contains(block)) {
        for document in block.agents {
            let Some(entry) = agent_of(db, scope, document)? else { continue };
            let agent = actors::agent::read(db, entry)?;
            ask.prompt += &format!(" {}: {} runs.", block.trigger.reading(), agent.name());
            let needed = seated.map(|seat| sources::unapproved_writes(db, &agent, scope, seat));
            for write in needed.transpose()?.into_iter().flatten() {
                if !ask.standing.contains(&write) {
                    ask.prompt +=
                        &format!(" It may then write in {} without asking.", write.folder);
                    ask.standing.push(write);
                }
            }
        }
    }
    Ok(())
}

fn blocks(text: &Outline) -> Vec<Block> {
    text.drafts.iter().filter_map(Draft::block).collect()
}
