//! What admins change about a member.

use domain::{Refusal, Result, access::Caller, account::Member, id::UserId};
use schema::{links, membership, tokens, users, webhooks};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{App, projects};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MemberChange {
    admin: Option<bool>,
    /// `false` ends their logins, tokens, links and webhooks, and pauses their playbooks.
    active: Option<bool>,
}

pub async fn change(
    app: &App,
    caller: &Caller,
    id: UserId,
    MemberChange { admin, active }: MemberChange,
) -> Result<Member> {
    let by = caller.id();
    let changed = app.store.write(move |tx| {
        // Asked here, so that an admin who is being removed cannot put themselves back.
        users::caller(tx, by)?.admin()?;
        let before = users::member(tx, id)?;
        let (admin, active) = (admin.unwrap_or(before.admin), active.unwrap_or(before.active));
        users::set_admin(tx, id, admin)?;
        if active != before.active {
            membership::set_active(tx, id, active)?;
        }
        if !users::any_admin(tx)? {
            return Err(Refusal::LastAdmin.into());
        }
        // A link that they made and kept would let them back in.
        if !(admin && active) {
            links::revoke_made_by(tx, id)?;
        }
        if !active {
            projects::hand_over(tx, id)?;
            tokens::end_all(tx, id)?;
            links::revoke_for(tx, id)?;
            for webhook in webhooks::of_member(tx, id)? {
                webhooks::delete(tx, webhook.id)?;
            }
        }
        Ok(Member { admin, active, ..before })
    });
    changed.await
}
