use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    account::{Project, ProjectMember, Role},
    id::{ProjectId, UserId},
    limits::label,
    page::{Page, Paging},
    path::fold,
};
use schema::{Tx, membership, projects, users};

use crate::App;

pub async fn create(app: &App, caller: &Caller, name: &str) -> Result<Project> {
    let (owner, name) = (caller.id(), label("A project's name", name)?);
    app.store
        .write(move |tx| {
            let id = projects::add(tx, &name, false)?;
            membership::set_role(tx, id, owner, Some(Role::Owner))?;
            Ok(Project { id, name, personal: false, role: Role::Owner })
        })
        .await
}

/// The personal project first, then the others by name.
pub async fn list(app: &App, caller: &Caller, paging: Paging) -> Result<Page<Project>> {
    let user = caller.id();
    let all = app.store.read(move |db| projects::of_member(db, user)).await?;
    paging.slice(all, |it| format!("{}{} {}", u8::from(!it.personal), fold(&it.name), it.id))
}

pub async fn members(
    app: &App,
    caller: &Caller,
    id: ProjectId,
    paging: Paging,
) -> Result<Page<ProjectMember>> {
    caller.project(id, Permission::Read)?;
    paging.slice(app.store.read(move |db| projects::members(db, id)).await?, |it| fold(&it.name))
}

/// Gives a member a role, or with `None` removes them.
pub async fn set_role(
    app: &App,
    caller: &Caller,
    id: ProjectId,
    user: UserId,
    role: Option<Role>,
) -> Result<()> {
    caller.manage_member(id, role.is_none().then_some(user))?;
    let changed = app.store.write(move |tx| {
        users::get(tx, user)?;
        let was_owned = !active_as(tx, id, Role::Owner)?.is_empty();
        membership::set_role(tx, id, user, role)?;
        if was_owned && active_as(tx, id, Role::Owner)?.is_empty() {
            return Err(Refusal::LastOwner.into());
        }
        Ok(())
    });
    changed.await
}

/// Where a deactivated member was the last active owner, the contributors become owners.
pub(crate) fn hand_over(tx: &mut Tx, deactivated: UserId) -> schema::Result<()> {
    for project in projects::of_member(tx, deactivated)? {
        if active_as(tx, project.id, Role::Owner)?.is_empty() {
            for heir in active_as(tx, project.id, Role::Contributor)? {
                membership::set_role(tx, project.id, heir, Some(Role::Owner))?;
            }
        }
    }
    Ok(())
}

fn active_as(tx: &mut Tx, project: ProjectId, role: Role) -> schema::Result<Vec<UserId>> {
    let mut active = Vec::new();
    for member in projects::members(tx, project)? {
        if member.role == role && users::is_active(tx, member.user_id)? {
            active.push(member.user_id);
        }
    }
    Ok(active)
}
