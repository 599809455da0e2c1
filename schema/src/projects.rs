use diesel::prelude::*;
use domain::{
    account::{Project, ProjectMember, Role},
    event::{Event, Topic},
    id::{ProjectId, UserId},
};

use crate::{
    Db, Result, Tx,
    column::Str,
    tables::{memberships, projects, users},
    upsert,
};

pub fn add(tx: &mut Tx, name: &str, personal: bool) -> Result<ProjectId> {
    let id = ProjectId::generate();
    diesel::insert_into(projects::table)
        .values((
            projects::id.eq(Str(id)),
            projects::name.eq(name),
            projects::personal.eq(personal),
        ))
        .execute(tx.conn)?;
    Ok(id)
}

pub fn of_member(db: &mut Db, user: UserId) -> Result<Vec<Project>> {
    let rows = memberships::table
        .inner_join(projects::table)
        .filter(memberships::user_id.eq(Str(user)))
        .order(memberships::project_id)
        .select((projects::id, projects::name, projects::personal, memberships::role))
        .load(db.conn)?;
    let project = |(Str(id), name, personal, Str(role))| Project { id, name, personal, role };
    Ok(rows.into_iter().map(project).collect())
}

pub fn members(db: &mut Db, project: ProjectId) -> Result<Vec<ProjectMember>> {
    let rows = memberships::table
        .inner_join(users::table)
        .filter(memberships::project_id.eq(Str(project)))
        .order(memberships::user_id)
        .select((users::id, users::name, memberships::role))
        .load(db.conn)?;
    let member = |(Str(user_id), name, Str(role))| ProjectMember { user_id, name, role };
    Ok(rows.into_iter().map(member).collect())
}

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
    crate::playbooks::follow_access(tx, user, project)?;
    crate::conversations::follow_access(tx, user, project)?;
    crate::priorities::links::follow_access(tx, user, project)?;
    tx.emit(Topic::Inbox(user), Event::ProjectsChanged {})
}
