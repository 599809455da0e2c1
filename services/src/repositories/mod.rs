//! Connecting a project to GitHub repositories. The token is sealed, and never returned.

pub mod records;
pub(crate) mod sync;

use domain::{
    Refusal, Result, Timestamp,
    access::{Caller, Permission},
    digest,
    id::{ProjectId, RepositoryId},
    page::{Page, Paging},
    repository::{ConnectedRepository, RecordProvider, Repository, check_names, check_page},
};
use outbound::github::Address;
use schema::repositories::{self, Source};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{App, webhooks};

const LONGEST_TOKEN: usize = 1024;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RepositoryRef {
    pub project_id: ProjectId,
    pub repository_id: RepositoryId,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRepository {
    /// `owner/name` on github.com, or a repository's URL.
    pub repository: String,
    pub token: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NextSync {
    /// Absent unless the token is at its rate limit.
    pub paused_until: Option<Timestamp>,
}

pub async fn list(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    paging: Paging,
) -> Result<Page<ConnectedRepository>> {
    caller.project(project, Permission::Read)?;
    let all = app.store.read(move |db| repositories::of_project(db, project)).await?;
    paging.slice(all, |it| it.repository.key())
}

/// Connecting a repository again replaces its token.
pub async fn connect(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    new: NewRepository,
) -> Result<ConnectedRepository> {
    caller.own_project(project)?;
    let unclear = || Refusal::invalid("Give the repository as owner/name, or as its URL.");
    let (address, token) = (Address::parse(&new.repository).ok_or_else(unclear)?, new.token.trim());
    check_names(&address.owner, &address.name)?;
    if !(1..=LONGEST_TOKEN).contains(&token.len()) || !token.bytes().all(|it| it.is_ascii_graphic())
    {
        return Err(Refusal::invalid("That is not a GitHub token. Paste the token alone."));
    }
    check_host(app, &address).await?;
    let found = app.github_client.visit(&address, token).repository().await;
    let found = found.map_err(Refusal::invalid)?;
    check_names(&found.owner.login, &found.name)?;
    check_page(&found.html_url)?;

    let mut repository = Repository {
        id: RepositoryId::generate(),
        project_id: project,
        provider: RecordProvider::Github,
        owner: found.owner.login,
        name: found.name,
        url: found.html_url,
        connected_by: caller.me.name.clone(),
        connected_at: app.store.clock.now(),
    };
    let source = Source {
        user: caller.id(),
        sealed_token: app.vault.seal(token)?,
        quota: digest(format!("{} {token}", address.api)),
        api_url: address.api,
    };
    let limit = app.limits.repositories;
    let connected = app.store.write(move |tx| {
        let others = repositories::of_project(tx, project)?;
        match others.iter().map(|it| &it.repository).find(|it| it.key() == repository.key()) {
            Some(same) if same.url.eq_ignore_ascii_case(&repository.url) => {
                (repository.id, repository.connected_at) = (same.id, same.connected_at);
            }
            Some(namesake) => {
                let detail = format!("{} has that name. Disconnect it first.", namesake.url);
                return Err(Refusal::invalid(detail).into());
            }
            None if others.len() >= limit => {
                let what = "This project's repositories";
                return Err(Refusal::LimitReached { what, limit }.into());
            }
            None => {}
        }
        repositories::put(tx, repository, source)
    });
    connected.await
}

pub async fn sync_now(app: &App, caller: &Caller, at: RepositoryRef) -> Result<NextSync> {
    caller.project(at.project_id, Permission::Write)?;
    let hurried = app.store.write(move |tx| {
        let id = repositories::get(tx, at.project_id, at.repository_id)?.id;
        repositories::hurry(tx, id)
    });
    Ok(NextSync { paused_until: hurried.await? })
}

pub async fn disconnect(app: &App, caller: &Caller, at: RepositoryRef) -> Result<()> {
    caller.own_project(at.project_id)?;
    let deleted = app.store.write(move |tx| {
        let repository = repositories::get(tx, at.project_id, at.repository_id)?;
        repositories::delete(tx, &repository)
    });
    deleted.await
}

/// Any host but GitHub's own must be allowed, at each request.
async fn check_host(app: &App, address: &Address) -> Result<()> {
    if address.is_public() { Ok(()) } else { webhooks::allow(app, &address.api).await.map(drop) }
}
