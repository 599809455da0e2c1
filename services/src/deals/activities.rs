//! A deal's timeline.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    context::ContextKind,
    deal::{
        Deal,
        activity::{Activity, NewActivity},
        brief,
    },
    id::{ActivityId, DealId},
    once::Once,
    page::{Page, Paging},
};
use schema::{Db, Tx, activities, receipts};
use serde::Deserialize;

use super::change;
use crate::App;

/// The most of a channel thread that is read for a prompt.
const THREAD_MESSAGES: i64 = 100;
const THREAD_MESSAGE_CHARS: usize = 12_000;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActivityRef {
    pub deal_id: DealId,
    pub activity_id: ActivityId,
}

pub async fn list(
    app: &App,
    caller: &Caller,
    deal: DealId,
    paging: Paging,
) -> Result<Page<Activity>> {
    super::get(app, caller, deal).await?;
    let window = paging.window()?;
    app.store.read(move |db| activities::list(db, deal, &window)).await
}

pub async fn get(app: &App, caller: &Caller, at: ActivityRef) -> Result<Activity> {
    caller.deal(at.deal_id, Permission::Read)?;
    app.store.read(move |db| find(db, at)).await
}

pub async fn add(
    app: &App,
    caller: &Caller,
    deal: DealId,
    new: NewActivity,
    key: &str,
) -> Result<Activity> {
    let once = Once::new(caller.id(), key, &("activity", deal, &new))?;
    let (new, by) = (new.checked()?, caller.me.name.clone());
    let add = move |tx: &mut Tx, deal: Deal| {
        receipts::once(tx, &once, |tx| activities::add(tx, deal, new, &by))
    };
    change(app, caller, deal, add).await
}

pub async fn delete(app: &App, caller: &Caller, at: ActivityRef) -> Result<()> {
    let delete = move |tx: &mut Tx, _| match find(tx, at)? {
        record if record.kind.is_record() => {
            Err(Refusal::Forbidden("The record of a change cannot be deleted.").into())
        }
        said => activities::delete(tx, said),
    };
    change(app, caller, at.deal_id, delete).await
}

/// A channel thread's label, and how it reads to a model: latest first, so that a cut takes the
/// oldest messages.
pub(crate) async fn thread(
    app: &App,
    reader: &Caller,
    kind: ContextKind,
    id: ActivityId,
) -> Result<(String, String)> {
    let read = move |db: &mut Db| activities::thread(db, id, THREAD_MESSAGES, THREAD_MESSAGE_CHARS);
    let messages = app.store.read(read).await?;
    let is_wanted = |it: &&Activity| {
        it.kind.context_kind() == Some(kind) && reader.deal(it.deal_id, Permission::Read).is_ok()
    };
    let oldest = messages.last().filter(is_wanted).ok_or(Refusal::NotFound("channel thread"))?;
    let quoted: String = messages.iter().map(brief::activity).collect();
    Ok((oldest.label(), format!("In the deal {}, latest first:\n{quoted}", oldest.deal_id)))
}

fn find(db: &mut Db, at: ActivityRef) -> schema::Result<Activity> {
    let found = Some(activities::get(db, at.activity_id)?).filter(|it| it.deal_id == at.deal_id);
    Ok(found.ok_or(Refusal::NotFound("activity"))?)
}
