//! Keeps records current. GitHub asks for one request at a time, so the list that is most overdue
//! gets one, and then queues again. Each page commits with its list's progress, so a long list
//! holds up no other, and a restart or a rate limit loses nothing.

use domain::{
    Refusal, Result, Timestamp,
    repository::{
        Record, RecordKind, RecordState, Repository,
        sync::{Advance, Listed, Request, end_of_pause},
    },
};
use outbound::github::{self, Address, Item, Page, Pause};
use schema::{
    Tx, records,
    repositories::{self, List},
    users,
};

use super::check_host;
use crate::App;

/// A page's records and its place in the list, or `None` if the list has not changed.
type Answer = Option<(Vec<Record>, Listed)>;

/// Reads the lists that are due, and says when the next one is.
pub(crate) async fn keep_current(app: &App) -> Result<Option<Timestamp>> {
    while let Some(list) = app.store.read(repositories::next).await? {
        let asked = app.store.clock.now();
        if list.due > asked {
            return Ok(Some(list.due));
        }
        let (answer, pause) = match credentials(app, &list).await {
            Ok((address, token)) => ask(app, &list, &address, &token, asked).await,
            Err(Refusal::Unavailable) => return Err(Refusal::Unavailable),
            Err(cause) => (Err(cause), None),
        };
        let (most, quota) = (app.limits.repository_records, list.source.quota.clone());
        let saved = app.store.write(move |tx| {
            save(tx, list, answer, asked, most)?;
            pause.map_or(Ok(()), |pause| repositories::pause(tx, &quota, resumption(pause, tx.now)))
        });
        saved.await?;
    }
    Ok(None)
}

async fn credentials(
    app: &App,
    List { repository, source, .. }: &List,
) -> Result<(Address, String)> {
    let user = source.user;
    let member = app.store.read(move |db| users::caller(db, user)).await?;
    member.own_project(repository.project_id).map_err(|_| {
        Refusal::Forbidden(
            "The member whose token it uses is no longer an owner. Connect it again.",
        )
    })?;
    let lost =
        || Refusal::invalid("Its token was stored under another secret.key. Connect it again.");
    let token = app.vault.unseal(&source.sealed_token).ok_or_else(lost)?;
    let (owner, name) = (repository.owner.clone(), repository.name.clone());
    let address = Address { api: source.api_url.clone(), owner, name };
    check_host(app, &address).await.map(|()| (address, token))
}

async fn ask(
    app: &App,
    list: &List,
    address: &Address,
    token: &str,
    now: Timestamp,
) -> (Result<Answer>, Option<Pause>) {
    let (url, etag) = match (list.progress.request(now), list.kind) {
        (Request::Next(url), _) => (url.to_owned(), None),
        (Request::First { etag }, RecordKind::Issue) => (address.issues(), etag),
        (Request::First { etag }, RecordKind::PullRequest) => (address.pull_requests(), etag),
    };
    let mut visit = app.github_client.visit(address, token);
    let page = visit.page(&url, etag).await.map_err(Refusal::invalid);
    (page.and_then(|page| page.map(|page| read(list, page)).transpose()), visit.pause)
}

fn read(list: &List, Page { items, etag, next }: Page) -> Result<(Vec<Record>, Listed)> {
    let (mut records, mut times) = (Vec::new(), Vec::new());
    for item in items {
        let belongs = list.kind == RecordKind::PullRequest || item.pull_request.is_none();
        let record = record(&list.repository, item);
        let record = record.ok_or_else(|| Refusal::invalid(github::Error::Garbled))?;
        times.push(record.updated_at);
        records.extend(belongs.then_some(record));
    }
    Ok((records, Listed { etag, times, next }))
}

fn record(repository: &Repository, item: Item) -> Option<Record> {
    let record = Record {
        provider: repository.provider,
        repository_owner: repository.owner.clone(),
        repository_name: repository.name.clone(),
        number: item.number,
        title: item.title,
        state: if item.merged_at.is_some() {
            RecordState::Merged
        } else {
            item.state.parse().ok()?
        },
        url: item.html_url,
        updated_at: item.updated_at.parse().ok()?,
    };
    record.checked().ok()
}

fn save(
    tx: &mut Tx,
    mut list: List,
    answer: Result<Answer>,
    asked: Timestamp,
    most: usize,
) -> schema::Result<()> {
    let is_unchanged = matches!(answer, Ok(None));
    let recovers = list.progress.status.problem.is_some();
    let (found, next) = match answer.map(Option::unzip) {
        Ok((found, listed)) => {
            (found.unwrap_or_default(), list.progress.advance(listed, asked, most))
        }
        Err(cause) => {
            let due = list.progress.fail(cause.to_string(), tx.now);
            (Vec::new(), Advance { due, forget_before: None, is_cut_short: false })
        }
    };
    if !repositories::reschedule(tx, &list, next.due)? {
        return Ok(());
    }
    let List { repository, kind, progress, .. } = &list;
    found.iter().try_for_each(|record| records::keep_synced(tx, repository, *kind, record))?;
    if let Some(time) = next.forget_before {
        if next.is_cut_short {
            records::keep_linked(tx, repository, *kind)?;
        }
        records::forget_unseen(tx, repository, *kind, time)?;
    }
    // Tabs read their lists again at each of these, so the middle of a long pass sends none.
    if is_unchanged {
        repositories::announce_unchanged(tx, repository.project_id)?;
    } else if recovers || !progress.is_mid_pass() || progress.status.problem.is_some() {
        repositories::announce(tx, repository.project_id)?;
    }
    Ok(())
}

fn resumption(pause: Pause, now: Timestamp) -> Timestamp {
    let time = match pause {
        Pause::For(duration) => now.checked_add(duration),
        Pause::Until(second) => Timestamp::from_second(second + 1),
    };
    end_of_pause(time.unwrap_or(Timestamp::MAX), now)
}
