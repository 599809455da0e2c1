//! The bell's items for new tasks and for unattended runs that went wrong. Each member has their
//! own rows, which last until they are dismissed or their task or run moves on.

use diesel::prelude::*;
use domain::{
    event::{Event, Topic},
    id::{NotificationId, ProjectId, UserId},
    notification::{Notification, agent_key},
    run::Run,
    task::Task,
};

use crate::{
    Db, Result, Tx,
    column::{Json, Str},
    notifications::recipients,
    tables::notices,
};

pub(crate) fn of_member(
    db: &mut Db,
    user: UserId,
    projects: &[ProjectId],
) -> Result<Vec<Notification>> {
    let rows: Vec<Json<Notification>> = notices::table
        .filter(notices::user_id.eq(Str(user)))
        .filter(notices::project_id.eq_any(projects.iter().map(Str)))
        .select(notices::notification)
        .load(db.conn)?;
    Ok(rows.into_iter().map(|it| it.0).collect())
}

/// Tells everyone who works on the Board, except the person who added the task.
pub(crate) fn of_task(tx: &mut Tx, task: &Task, subtasks: usize, by: Option<UserId>) -> Result<()> {
    let notification = Notification::of_task(NotificationId::generate(), task, subtasks);
    let key = task.id.to_string();
    let members = recipients(tx, task.project_id, None)?;
    let mut others = members.into_iter().filter(|member| Some(*member) != by);
    others.try_for_each(|member| put(tx, member, &key, &key, notification.clone()))
}

/// Keeps the bell true to an unattended run whose state has just changed.
pub fn follow(tx: &mut Tx, run: &Run) -> Result<()> {
    withdraw(tx, run.id)?;
    if run.failure.is_none() {
        return Ok(());
    }
    let (id, key) = (NotificationId::generate(), agent_key(run));
    for member in recipients(tx, run.project_id, run.audience())? {
        let earlier = notices::table.find((Str(member), &key)).select(notices::notification);
        let earlier = earlier.first(tx.conn).optional()?.map(|Json::<Notification>(it)| it);
        if let Some(earlier) = &earlier {
            tx.emit(Topic::Inbox(member), Event::NotificationRemoved { id: earlier.id })?;
        }
        let notification = Notification::of_trouble(id, run, earlier.as_ref());
        put(tx, member, &key, &run.id.to_string(), notification)?;
    }
    Ok(())
}

/// Takes the items about a task or a run out of every bell.
pub(crate) fn withdraw(tx: &mut Tx, about: impl ToString) -> Result<()> {
    let rows = notices::table.filter(notices::about.eq(about.to_string()));
    for (Str(member), Str(id)) in
        rows.clone().select((notices::user_id, notices::id)).load(tx.conn)?
    {
        tx.emit(Topic::Inbox(member), Event::NotificationRemoved { id })?;
    }
    diesel::delete(rows).execute(tx.conn)?;
    Ok(())
}

/// Whether there was such a notice.
pub(crate) fn delete(tx: &mut Tx, user: UserId, id: NotificationId) -> Result<bool> {
    let own = notices::table.filter(notices::user_id.eq(Str(user)));
    Ok(diesel::delete(own.filter(notices::id.eq(Str(id)))).execute(tx.conn)? > 0)
}

fn put(tx: &mut Tx, user: UserId, subject: &str, about: &str, item: Notification) -> Result<()> {
    diesel::replace_into(notices::table)
        .values((
            notices::user_id.eq(Str(user)),
            notices::subject.eq(subject),
            notices::id.eq(Str(item.id)),
            notices::project_id.eq(Str(item.project_id)),
            notices::about.eq(about),
            notices::notification.eq(Json(&item)),
        ))
        .execute(tx.conn)?;
    tx.emit(Topic::Inbox(user), Event::NotificationAdded(item))
}
