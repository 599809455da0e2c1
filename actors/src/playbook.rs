//! Brings a playbook's text into force, in the transaction that writes or applies it, and checks
//! that text against the agents, members and projects that there are.

use domain::{
    Refusal,
    access::Permission,
    document::Entry,
    id::{DocumentId, TriggerId, UserId},
    path::{Scope, fold},
    playbook::{self, Block, Outline, Rules, Seat, Settings},
};
use schema::{Db, Error, Result, Tx, documents, playbooks, projects, users};

pub fn outline(markdown: &str) -> Outline {
    let parts = markdoc::split(markdown);
    Outline::parse(markdown, parts.header.unwrap_or_default(), parts.body)
}

/// After a write by `by`. Frontmatter that they may not set stays out of force, as a mistake.
pub fn follow(
    tx: &mut Tx,
    id: DocumentId,
    before: &Outline,
    after: &Outline,
    by: UserId,
) -> Result<()> {
    let entry = documents::get(tx, id)?;
    let (held, mut seated) = playbooks::in_force(tx, &entry)?;
    let mut rules = held.following(before, after, TriggerId::generate);
    if rules.settings != held.settings {
        match seat(tx, entry.path.scope(), &rules.settings, by)? {
            Ok(seat) => seated = seat,
            Err(_) => rules.settings = held.settings,
        }
    }
    enforce(tx, &entry, &rules, seated, by)
}

pub fn apply(tx: &mut Tx, entry: &Entry, text: &Outline, by: UserId) -> Result<()> {
    let (held, mut seated) = playbooks::in_force(tx, entry)?;
    let rules = held.applying(text, TriggerId::generate);
    if rules.settings != held.settings {
        seated = seat(tx, entry.path.scope(), &rules.settings, by)?.map_err(Refusal::invalid)?;
    }
    enforce(tx, entry, &rules, seated, by)
}

fn enforce(tx: &mut Tx, entry: &Entry, rules: &Rules, seat: Seat, by: UserId) -> Result<()> {
    let (held, held_seat) = playbooks::in_force(tx, entry)?;
    let is_new = |block: &&(TriggerId, Block)| seat != held_seat || !held.blocks.contains(block);
    let new: Vec<_> = rules.blocks.iter().filter(is_new).map(|(_, block)| block).collect();
    may_steer(tx, seat, &new, by)?;
    playbooks::enforce(tx, entry, rules, seat)
}

/// Blocks run with their playbook's member's access. Anyone else who sets one must be able to
/// work wherever it could run, or they would be borrowing that access.
pub fn may_steer(db: &mut Db, seat: Seat, blocks: &[&Block], by: UserId) -> Result<()> {
    if by == seat.member || blocks.is_empty() {
        return Ok(());
    }
    let mut reached = Vec::from_iter(seat.project);
    if blocks.iter().any(|block| block.stage.is_some() || block.trigger.is_about_deals()) {
        let theirs = projects::of_member(db, seat.member)?.into_iter();
        reached.extend(theirs.filter(|it| !it.personal).map(|it| it.id));
    }
    let editor = users::caller(db, by)?;
    if reached.into_iter().all(|project| editor.project(project, Permission::Write).is_ok()) {
        return Ok(());
    }
    Err(Refusal::Forbidden(
        "This playbook runs as another member, in a project that you cannot work in. Ask them to \
         make this change, or set `runs_as:` and `project:` to your own.",
    )
    .into())
}

/// The outline with all its mistakes, as it would be if `reader` applied it over `held`.
pub fn check(
    db: &mut Db,
    scope: Scope,
    markdown: &str,
    held: &Settings,
    reader: UserId,
) -> Result<Outline> {
    let mut text = outline(markdown);
    let settings = text.settings.clone().unwrap_or_else(|| held.clone());
    if settings != *held
        && let Err(message) = seat(db, scope, &settings, reader)?
    {
        let key = if message.contains("runs_as") { "runs" } else { "project" };
        let line = markdown.lines().position(|line| fold(line.trim_start()).starts_with(key));
        text.complain(line.unwrap_or(0) + 1, message);
    }
    let is_shared = scope == Scope::Organisation;
    for draft in text.drafts.clone() {
        for (agent, line) in draft.agents.into_iter().zip(draft.agent_lines) {
            if agent_of(db, scope, agent)?.is_none() {
                let whose = if is_shared { "the organisation's" } else { "yours" };
                text.complain(line, format!("This refers to no agent, or to none of {whose}."));
            }
        }
        let Some(trigger) = draft.trigger else { continue };
        let needs_project = is_shared && draft.stage.is_none() && !trigger.is_about_deals();
        if needs_project && settings.project.is_none() {
            text.complain(draft.line, "This cannot fire until the frontmatter has a `project:`.");
        }
        if is_shared && matches!(trigger.watched(reader), Some((Scope::User(_), _))) {
            text.complain(draft.line, "A shared run cannot read user/, so this never fires.");
        }
    }
    Ok(text)
}

/// The agent's document, if a playbook in `scope` can fire it.
pub fn agent_of(db: &mut Db, scope: Scope, document: DocumentId) -> Result<Option<Entry>> {
    match documents::get(db, document) {
        Err(Error::Refused(_)) => Ok(None),
        found => Ok(Some(found?).filter(|entry| playbook::can_fire(scope, entry))),
    }
}

/// What these settings mean when `by` sets them. Nobody but an admin can lend another's access.
pub fn seat(
    db: &mut Db,
    scope: Scope,
    settings: &Settings,
    by: UserId,
) -> Result<Result<Seat, String>> {
    let (me, is_shared) = (users::get(db, by)?, scope == Scope::Organisation);
    let member = match &settings.runs_as {
        None => Some(by),
        Some(name) => users::named(db, name)?.map(|(id, _)| id).or(name.parse().ok()),
    };
    let Some(member) = member.filter(|member| *member == by || (me.admin && is_shared)) else {
        return Ok(Err("`runs_as` must be your own name. An admin may name any member.".into()));
    };
    let Some(wanted) = &settings.project else {
        return Ok(Ok(Seat { member, project: (!is_shared).then_some(me.personal_project_id) }));
    };
    let mut named = projects::of_member(db, member)?;
    named.retain(|it| {
        let is_named = [fold(&it.name), it.id.to_string()].contains(&fold(wanted));
        is_named && Permission::from(it.role) == Permission::Write
    });
    Ok(match &named[..] {
        [project] => Ok(Seat { member, project: Some(project.id) }),
        [] => Err(format!("{wanted} is not a project that the playbook's member can work in.")),
        _ => Err(format!("Several projects are named {wanted}. Give the id of one.")),
    })
}
