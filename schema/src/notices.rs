//! The bell's items for new tasks and for unattended runs that went wrong. Each member has their
//! own rows, which last until they are dismissed or their task or run moves on.

use diesel::prelude::*;
use domain::{
    event::{Event, Topic},
    id::{NotificationId, ProjectId, UserId},
    notification::{Notification, Subject},
    task::Task,
};

use crate::{
    Db, Result, Tx,
    column::{Json, Str, some},
    projects::recipients,
    tables::notices,
    upsert, users,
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

pub(crate) fn revise_task(tx: &mut Tx, task: &Task, subtasks: usize) -> Result<()> {
    let rows = notices::table.filter(notices::about.eq(task.id.to_string()));
    for (Str(member), Str(id)) in rows.select((notices::user_id, notices::id)).load(tx.conn)? {
        revise(
            tx,
            member,
            &task.id.to_string(),
            task.id,
            Notification::of_task(id, task, subtasks),
        )?;
    }
    Ok(())
}

/// The id of the member's item for `subject`.
pub(crate) fn find(db: &mut Db, user: UserId, subject: &str) -> Result<Option<NotificationId>> {
    let id = notices::table.find((Str(user), subject)).select(notices::id);
    Ok(some(id.first(db.conn).optional()?))
}

/// Changes an item in place, so that it does not ring again.
pub(crate) fn revise(
    tx: &mut Tx,
    user: UserId,
    subject: &str,
    about: impl ToString,
    item: Notification,
) -> Result<()> {
    diesel::update(notices::table.find((Str(user), subject)))
        .set((notices::about.eq(about.to_string()), notices::notification.eq(Json(&item))))
        .execute(tx.conn)?;
    tx.emit(Topic::Inbox(user), Event::NotificationChanged(item))
}

/// Tells a member of something that lasts, unless their bell already does.
pub fn raise(
    tx: &mut Tx,
    user: UserId,
    about: impl ToString,
    prompt: &str,
    subject: Subject,
) -> Result<()> {
    let (about, id) = (about.to_string(), NotificationId::generate());
    if find(tx, user, &about)?.is_some() {
        return Ok(());
    }
    // They may have lost the project that it is about, but they always have this one.
    let (project_id, prompt) = (users::get(tx, user)?.personal_project_id, prompt.to_owned());
    let item =
        Notification { id, project_id, prompt, subject, created_at: tx.now, dismissed: false };
    put(tx, user, &about, &about, item)
}

/// Takes the items about a task, a playbook or a cap out of every bell.
pub fn withdraw(tx: &mut Tx, about: impl ToString) -> Result<()> {
    let rows = notices::table.filter(notices::about.eq(about.to_string()));
    for (Str(member), Str(id)) in
        rows.clone().select((notices::user_id, notices::id)).load(tx.conn)?
    {
        tx.emit(Topic::Inbox(member), Event::NotificationRemoved { id })?;
    }
    diesel::delete(rows).execute(tx.conn)?;
    Ok(())
}

/// Returns the notice's subject, if there was such a notice.
pub(crate) fn delete(tx: &mut Tx, user: UserId, id: NotificationId) -> Result<Option<String>> {
    let own = notices::table.filter(notices::user_id.eq(Str(user)));
    let row = own.filter(notices::id.eq(Str(id)));
    let subject: Option<String> = row.select(notices::subject).first(tx.conn).optional()?;
    let Some(subject) = subject else { return Ok(None) };
    diesel::delete(notices::table.find((Str(user), &subject))).execute(tx.conn)?;
    Ok(Some(subject))
}

pub(crate) fn put(
    tx: &mut Tx,
    user: UserId,
    subject: &str,
    about: &str,
    item: Notification,
) -> Result<()> {
    upsert!(notices {
        user_id: Str(user),
        subject: subject,
        id: Str(item.id),
        project_id: Str(item.project_id),
        about: about,
        notification: Json(&item)
    })
    .execute(tx.conn)?;
    tx.emit(Topic::Inbox(user), Event::NotificationAdded(item))
}
