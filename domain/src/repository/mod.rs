//! A project's GitHub repositories, and its records of their issues and pull requests.

pub mod sync;
#[cfg(test)]
mod tests;

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Refusal, Result, Timestamp,
    id::{ProjectId, RepositoryId},
    named_enum,
};

const LONGEST_NAME: usize = 100;
const LONGEST_TITLE: usize = 256;
const LONGEST_URL: usize = 2048;

named_enum! {
    #[derive(Default)]
    pub enum RecordProvider { #[default] Github }
}

named_enum! {
    pub enum RecordKind {
        Issue,
        #[serde(rename = "pull_request")]
        #[strum(serialize = "pull_request")]
        PullRequest,
    }
}

impl RecordKind {
    pub const ALL: [Self; 2] = [Self::Issue, Self::PullRequest];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Issue => "issue",
            Self::PullRequest => "pull request",
        }
    }
}

named_enum! {
    /// Only a pull request is merged.
    #[derive(Default)]
    pub enum RecordState { #[default] Open, Closed, Merged }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Repository {
    pub id: RepositoryId,
    pub project_id: ProjectId,
    pub provider: RecordProvider,
    pub owner: String,
    pub name: String,
    /// Its page.
    pub url: String,
    pub connected_by: String,
    pub connected_at: Timestamp,
}

impl Repository {
    pub fn key(&self) -> String {
        repository_key(&self.owner, &self.name)
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConnectedRepository {
    #[serde(flatten)]
    pub repository: Repository,
    pub issues: sync::SyncStatus,
    pub pull_requests: sync::SyncStatus,
}

/// An issue or a pull request, as it was when it was last synced or reported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = StoredRecord)]
pub struct Record {
    pub provider: RecordProvider,
    pub repository_owner: String,
    pub repository_name: String,
    pub number: u32,
    pub title: String,
    pub state: RecordState,
    /// Its page.
    pub url: String,
    pub updated_at: Timestamp,
}

impl Record {
    pub fn key(&self) -> String {
        record_key(&self.repository_owner, &self.repository_name, self.number)
    }

    /// Another program wrote it. So its title is made one short line, and its link must be a page.
    pub fn checked(mut self) -> Result<Self> {
        check_identity(&self.repository_owner, &self.repository_name, self.number)?;
        check_page(&self.url)?;
        let plain = |c: char| if c.is_control() { ' ' } else { c };
        self.title = self.title.trim().chars().take(LONGEST_TITLE).map(plain).collect();
        Ok(self)
    }
}

/// A page of records, with what they may lack.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RecordPage {
    pub items: Vec<Record>,
    pub next_cursor: Option<String>,
    /// When the project began to keep these. Absent if it has not.
    pub coverage_start: Option<Timestamp>,
    /// Some repository has not been read to its end yet.
    pub syncing: bool,
    /// One sentence for each repository whose last sync failed.
    pub problems: Vec<String>,
}

impl RecordPage {
    pub fn take_in(&mut self, source: &ConnectedRepository, kind: RecordKind) {
        let Repository { owner, name, connected_at, .. } = &source.repository;
        let status = match kind {
            RecordKind::Issue => &source.issues,
            RecordKind::PullRequest => &source.pull_requests,
        };
        self.coverage_start = self.coverage_start.into_iter().chain([*connected_at]).min();
        self.syncing |= status.synced_at.is_none() && status.problem.is_none();
        self.problems.extend(status.problem.iter().map(|it| format!("{owner}/{name}: {it}")));
    }
}

/// A record's place in a list that has the most recently updated first.
#[derive(Clone, Debug)]
pub struct RecordPlace(pub i64, pub String);

impl fmt::Display for RecordPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.0, hex::encode(&self.1))
    }
}

impl FromStr for RecordPlace {
    type Err = Box<dyn std::error::Error>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (time, key) = text.split_once('_').ok_or("not a cursor")?;
        Ok(Self(time.parse()?, String::from_utf8(hex::decode(key)?)?))
    }
}

/// GitHub takes no notice of letter case in either name.
pub fn repository_key(owner: &str, name: &str) -> String {
    format!("{owner}/{name}").to_ascii_lowercase()
}

pub fn record_key(owner: &str, name: &str, number: u32) -> String {
    format!("{}#{number}", repository_key(owner, name))
}

pub fn check_identity(owner: &str, name: &str, number: u32) -> Result<()> {
    check_names(owner, name)?;
    (number > 0).then_some(()).ok_or(Refusal::invalid("A number starts at 1."))
}

/// Both go into the paths of requests, so neither may be more than one plain part of a path.
pub fn check_names(owner: &str, name: &str) -> Result<()> {
    let is_plain = |part: &str| {
        !matches!(part, "" | "." | "..")
            && part.len() <= LONGEST_NAME
            && part.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.".contains(&it))
    };
    let rule = "A repository's owner and name are each 1 to 100 letters, digits, -, _ or dots.";
    (is_plain(owner) && is_plain(name)).then_some(()).ok_or_else(|| Refusal::invalid(rule))
}

pub fn check_page(url: &str) -> Result<()> {
    let is_page = ["https://", "http://"].iter().any(|scheme| url.starts_with(scheme))
        && url.len() <= LONGEST_URL
        && !url.contains(char::is_control);
    is_page.then_some(()).ok_or_else(|| Refusal::invalid("A page's URL must be http or https."))
}
