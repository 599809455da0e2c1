//! Subscribing a socket to a topic.

use actors::runtime::{Outbox, Reader, Subscription};
use domain::{
    Result,
    access::{Caller, Permission},
    event::{Cursor, Topic},
};

use crate::{App, agents, threads};

/// Asked when subscribing, and again whenever the member's access changes.
pub async fn authorise(app: &App, caller: &Caller, topic: Topic) -> Result<Permission> {
    if !matches!(topic, Topic::Thread(_)) {
        caller.in_person()?;
    }
    match topic {
        Topic::Inbox(user) => caller.scope(domain::path::Scope::User(user), Permission::Read),
        Topic::Members => Ok(Permission::Read),
        Topic::Flow(project) | Topic::Board(project) | Topic::Deals(project) => {
            caller.project(project, Permission::Read)
        }
        Topic::Files(scope) => caller.scope(scope, Permission::Read),
        Topic::Repositories(project) => caller.project(project, Permission::Read),
        Topic::Thread(id) => Ok(threads::open(app, caller, id, Permission::Read).await?.permission),
        Topic::Agent(id) => agents::current(app, caller, id).await.map(|_| Permission::Read),
    }
}

pub async fn subscribe(
    app: &App,
    caller: &Caller,
    topic: Topic,
    cursor: Option<Cursor>,
    outbox: Outbox,
) -> Result<Subscription> {
    let permission = authorise(app, caller, topic).await?;
    let reader = Reader { user: caller.id(), permission, cursor, outbox };
    match topic {
        Topic::Inbox(user) => app.actors.inboxes.open(user).await?.subscribe(reader).await,
        Topic::Thread(id) => app.actors.threads.open(id).await?.subscribe(reader).await,
        _ => app.actors.feeds.open(topic).await?.subscribe(reader).await,
    }
}
