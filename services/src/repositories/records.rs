//! A project's stored issues and pull requests. Nothing here asks GitHub.

use domain::{
    Result,
    access::{Caller, Permission},
    id::ProjectId,
    limits::label,
    page::{Page, Paging},
    repository::{
        Record, RecordKind, RecordPage, RecordProvider, RecordState, check_names, record_key,
        repository_key,
    },
    run::{Command, Run},
};
use schema::{
    records::{self, Shelf},
    repositories,
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::{
    App,
    runs::{self, RunRef},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RecordFilter {
    #[param(inline)]
    pub state: Option<RecordState>,
    /// Text in the title, or in `owner/name#number`.
    pub search: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecordRef {
    pub project_id: ProjectId,
    pub owner: String,
    pub name: String,
    pub number: u32,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OpenedPullRequest {
    pub provider: Option<RecordProvider>,
    pub repository_owner: String,
    pub repository_name: String,
    pub number: u32,
    pub title: String,
    /// `open` by default.
    pub state: Option<RecordState>,
    /// By default, its page in the connected repository of that name, or else on github.com.
    pub url: Option<String>,
}

pub async fn list(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    kind: RecordKind,
    RecordFilter { state, search }: RecordFilter,
    paging: Paging,
) -> Result<RecordPage> {
    let (shelf, window) = (shelf(caller, project, kind)?, paging.window()?);
    let search = search.filter(|it| !it.trim().is_empty()).map(|it| label("The search", &it));
    let search = search.transpose()?.unwrap_or_default();
    let read = app.store.read(move |db| {
        let Page { items, next_cursor } = records::list(db, shelf, state, &search, &window)?;
        let mut list = RecordPage {
            items,
            next_cursor,
            coverage_start: records::first_reported(db, shelf)?,
            syncing: false,
            problems: Vec::new(),
        };
        repositories::of_project(db, project)?.iter().for_each(|it| list.take_in(it, kind));
        Ok(list)
    });
    read.await
}

pub async fn get(app: &App, caller: &Caller, at: RecordRef, kind: RecordKind) -> Result<Record> {
    let shelf = shelf(caller, at.project_id, kind)?;
    check_names(&at.owner, &at.name)?;
    let key = record_key(&at.owner, &at.name, at.number);
    app.store.read(move |db| records::get(db, shelf, &key)).await
}

/// Records that a run opened a pull request. Repeating it updates the title and the state.
pub async fn report(app: &App, caller: &Caller, at: RunRef, new: OpenedPullRequest) -> Result<Run> {
    let run = runs::get(app, caller, at, Permission::Write).await?;
    caller.speak_for(&run)?;
    let OpenedPullRequest { repository_owner: owner, repository_name: name, number, .. } = new;
    let connected = app.store.read(move |db| repositories::of_project(db, at.project_id)).await?;
    let mut connected = connected.into_iter().map(|it| it.repository);
    let home = connected.find(|it| it.key() == repository_key(&owner, &name));
    let home = home.map_or_else(|| format!("https://github.com/{owner}/{name}"), |it| it.url);
    let record = Record {
        provider: new.provider.unwrap_or_default(),
        repository_owner: owner,
        repository_name: name,
        number,
        title: new.title,
        state: new.state.unwrap_or_default(),
        url: new.url.unwrap_or_else(|| format!("{home}/pull/{number}")),
        updated_at: app.store.clock.now(),
    };
    runs::execute(app, run.id, Command::RecordPullRequest(record.checked()?.into())).await
}

fn shelf(caller: &Caller, project: ProjectId, kind: RecordKind) -> Result<Shelf> {
    caller.project(project, Permission::Read).map(|_| Shelf { project, kind, reader: caller.id() })
}
