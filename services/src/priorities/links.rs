//! Adding and removing a Priority's links.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    conversation::ConversationAccess,
    id::{LinkId, PriorityId, RunId},
    priority::{Priority, Target},
};
use schema::{
    Db, Tx, captures, conversations,
    priorities::{self, links},
};
use serde::Deserialize;
use utoipa::ToSchema;

use super::write;
use crate::{App, conversations::standing_run, runs::RunRef};

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewLink {
    pub expected_revision: i32,
    #[serde(flatten)]
    pub target: Target,
}

pub async fn add(app: &App, caller: &Caller, id: PriorityId, new: NewLink) -> Result<Priority> {
    let (NewLink { expected_revision, target }, limit) = (new, app.limits.priority_links);
    let add = move |tx: &mut Tx, owner: &Caller| {
        let priority = priorities::get(tx, owner, id)?.revised(expected_revision, tx.now)?;
        let run = locate(tx, owner, &target)?;
        if links::has(tx, id, &target)? {
            return Err(Refusal::PriorityLinkExists.into());
        }
        if priority.links.len() >= limit {
            return Err(Refusal::PriorityLinkLimitReached(limit).into());
        }
        links::add(tx, id, &target, run)?;
        priorities::save(tx, owner.id(), &priority)?;
        priorities::get(tx, owner, id)
    };
    write(app, caller, add).await
}

/// Needs no access to what the link names.
pub async fn remove(
    app: &App,
    caller: &Caller,
    (id, link): (PriorityId, LinkId),
    expected: i32,
) -> Result<Priority> {
    let remove = move |tx: &mut Tx, owner: &Caller| {
        let mut priority = priorities::get(tx, owner, id)?.revised(expected, tx.now)?;
        if !links::remove(tx, id, link)? {
            return Err(Refusal::NotFound("link").into());
        }
        priority.links.retain(|it| it.id != link);
        priorities::save(tx, owner.id(), &priority).map(|()| priority)
    };
    write(app, caller, remove).await
}

/// Checks that the caller can read the target, and returns the run that it is or lies in.
fn locate(db: &mut Db, caller: &Caller, target: &Target) -> schema::Result<Option<RunId>> {
    caller.project(target.project(), Permission::Read)?;
    match *target {
        Target::Artifact { project_id, run_id, artifact_id } => {
            let run = standing_run(db, caller, RunRef { project_id, run_id })?;
            Ok(Some(captures::get(db, run.id, artifact_id)?.run_id))
        }
        Target::Run { project_id, run_id } => {
            Ok(Some(standing_run(db, caller, RunRef { project_id, run_id })?.id))
        }
        Target::Conversation { project_id, conversation_id } => {
            match conversations::get(db, caller, conversation_id)?.access {
                ConversationAccess::Available(run) if run.project_id == project_id => {
                    Ok(Some(run.run_id))
                }
                _ => Err(Refusal::NotFound("conversation").into()),
            }
        }
        Target::Issue(ref item) | Target::PullRequest(ref item) => {
            Ok(item.check().map(|()| None)?)
        }
    }
}
