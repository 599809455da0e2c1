//! Unattended runs that went wrong. A member's bell has one notice for each agent in each project,
//! which stands for all of its runs that are still in trouble and that they have not dismissed.

use diesel::prelude::*;
use domain::{
    event::{Event, Topic},
    id::{NotificationId, RunId, UserId},
    notification::{Notification, agent_key},
    run::Run,
};

use crate::{Db, Result, Tx, column::Str, notices, projects::recipients, runs, tables::troubles};

/// Keeps the bell true to an unattended run whose state has just changed.
pub fn follow(tx: &mut Tx, run: &Run) -> Result<()> {
    forget(tx, run.id)?;
    if run.failure.is_none() {
        return Ok(());
    }
    let (id, subject) = (NotificationId::generate(), agent_key(run));
    for member in recipients(tx, run.project_id, run.audience())? {
        diesel::insert_into(troubles::table)
            .values((
                troubles::user_id.eq(Str(member)),
                troubles::subject.eq(&subject),
                troubles::run_id.eq(Str(run.id)),
            ))
            .execute(tx.conn)?;
        if let Some(earlier) = notices::find(tx, member, &subject)? {
            tx.emit(Topic::Inbox(member), Event::NotificationRemoved { id: earlier })?;
        }
        if let Some((_, item)) = notice(tx, member, &subject, id)? {
            notices::put(tx, member, &subject, &run.id.to_string(), item)?;
        }
    }
    Ok(())
}

/// Takes a run out of every bell. A notice that stood for others too goes on for those.
pub(crate) fn forget(tx: &mut Tx, run: RunId) -> Result<()> {
    let told = told_of(tx, run)?;
    diesel::delete(troubles::table.filter(troubles::run_id.eq(Str(run)))).execute(tx.conn)?;
    told.into_iter().try_for_each(|(Str(member), subject)| revise(tx, member, &subject))
}

/// Keeps the notices that stand for a run true to it.
pub(crate) fn retell(tx: &mut Tx, run: RunId) -> Result<()> {
    told_of(tx, run)?
        .into_iter()
        .try_for_each(|(Str(member), subject)| revise(tx, member, &subject))
}

pub(crate) fn dismiss(tx: &mut Tx, user: UserId, subject: &str) -> Result<()> {
    diesel::delete(behind(Str(user), subject.to_owned())).execute(tx.conn)?;
    Ok(())
}

#[diesel::dsl::auto_type(no_type_alias)]
fn behind(user: Str<UserId>, subject: String) -> _ {
    troubles::table.filter(troubles::user_id.eq(user).and(troubles::subject.eq(subject)))
}

fn told_of(db: &mut Db, run: RunId) -> Result<Vec<(Str<UserId>, String)>> {
    let own = troubles::table.filter(troubles::run_id.eq(Str(run)));
    Ok(own.select((troubles::user_id, troubles::subject)).load(db.conn)?)
}

fn revise(tx: &mut Tx, user: UserId, subject: &str) -> Result<()> {
    let Some(id) = notices::find(tx, user, subject)? else { return Ok(()) };
    match notice(tx, user, subject, id)? {
        Some((run, item)) => notices::revise(tx, user, subject, run, item),
        None => {
            notices::delete(tx, user, id)?;
            tx.emit(Topic::Inbox(user), Event::NotificationRemoved { id })
        }
    }
}

/// The latest run in trouble, and the notice that names it.
fn notice(
    db: &mut Db,
    user: UserId,
    subject: &str,
    id: NotificationId,
) -> Result<Option<(RunId, Notification)>> {
    let all = || behind(Str(user), subject.to_owned());
    let latest = all().order(troubles::number.desc()).select(troubles::run_id);
    let Some(Str(run)) = latest.first(db.conn).optional()? else { return Ok(None) };
    let count: i64 = all().count().get_result(db.conn)?;
    Ok(Some((run, Notification::of_trouble(id, &runs::get(db, run)?, count as u32))))
}
