//! Joining, leaving and changing role, with all that follows for playbooks, conversations and links.

use diesel::prelude::*;
use domain::{
    Refusal,
    account::Role,
    event::{Event, Topic},
    id::{ProjectId, UserId},
    path::fold,
};

use crate::{
    Result, Tx,
    column::{At, Str},
    playbooks, projects,
    tables::{memberships, users},
    upsert,
    users::named,
};

/// Gives a member a role, or with `None` removes them.
pub fn set_role(tx: &mut Tx, project: ProjectId, user: UserId, role: Option<Role>) -> Result<()> {
    match role {
        None => diesel::delete(memberships::table.find((Str(user), Str(project)))).execute(tx.conn),
        Some(role) => {
            upsert!(memberships { user_id: Str(user), project_id: Str(project), role: Str(role) })
                .execute(tx.conn)
        }
    }?;
    tx.access_changed(user);
    playbooks::follow_access(tx, user, project)?;
    crate::conversations::follow_access(tx, user, project)?;
    crate::priorities::links::follow_access(tx, user, project)?;
    tx.emit(Topic::Inbox(user), Event::ProjectsChanged {})
}

/// Adds a member, with their personal project.
pub fn add_user(tx: &mut Tx, name: &str, admin: bool) -> Result<UserId> {
    if named(tx, name)?.is_some() {
        return Err(Refusal::NameTaken(name.into()).into());
    }
    let id = UserId::generate();
    let personal = projects::add(tx, "Personal", true)?;
    diesel::insert_into(users::table)
        .values((
            users::id.eq(Str(id)),
            users::name.eq(name),
            users::folded_name.eq(fold(name)),
            users::admin.eq(admin),
            users::personal_project_id.eq(Str(personal)),
        ))
        .execute(tx.conn)?;
    set_role(tx, personal, id, Some(Role::Owner))?;
    tx.emit(Topic::Members, Event::MembersChanged {})?;
    Ok(id)
}

pub fn set_active(tx: &mut Tx, id: UserId, active: bool) -> Result<()> {
    tx.access_changed(id);
    let since = users::deactivated_at.eq((!active).then_some(At(tx.now)));
    diesel::update(users::table.find(Str(id))).set(since).execute(tx.conn)?;
    for project in projects::of_member(tx, id)? {
        playbooks::follow_access(tx, id, project.id)?;
    }
    tx.emit(Topic::Members, Event::MembersChanged {})
}
