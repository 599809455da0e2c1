//! Reads a repository's issues and pull requests through GitHub's REST API.
//!
//! The token goes only to the origin that it was given for. A redirect or a next page that lies
//! anywhere else is an error.

use std::time::Duration;

use reqwest::{
    Response, StatusCode, Url,
    header::{ACCEPT, ETAG, HeaderMap, IF_NONE_MATCH, LINK, LOCATION},
};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::http::{self, TIMEOUT};

const PUBLIC_API: &str = "https://api.github.com";
const NEWEST_FIRST: &str = "state=all&sort=updated&direction=desc&per_page=100";
/// A hundred items, each with a body of the greatest length, fit in this.
const LARGEST_PAGE: usize = 32 << 20;
const MOST_REDIRECTS: usize = 3;
const USUAL_PAUSE: Pause = Pause::For(Duration::from_secs(60));

/// Where a repository is.
#[derive(Debug, PartialEq)]
pub struct Address {
    pub api: String,
    pub owner: String,
    pub name: String,
}

impl Address {
    /// Reads `owner/name`, or the URL of a repository or of any page in it.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let url = match text.split('/').next()? {
            _ if text.contains("://") => text.to_owned(),
            // An owner's name has no dot.
            host if host.contains(['.', ':']) => format!("https://{text}"),
            _ => format!("https://github.com/{text}"),
        };
        let url = Url::parse(&url).ok().filter(|it| matches!(it.scheme(), "http" | "https"))?;
        let api = match url.host_str().filter(|_| url.username().is_empty())? {
            "github.com" | "www.github.com" => PUBLIC_API.into(),
            host if host.ends_with(".ghe.com") => format!("https://api.{host}"),
            _ => format!("{}/api/v3", url.origin().ascii_serialization()),
        };
        let mut parts = url.path_segments()?;
        let (owner, name) = (parts.next()?.into(), parts.next()?);
        Some(Self { api, owner, name: name.strip_suffix(".git").unwrap_or(name).into() })
    }

    pub fn is_public(&self) -> bool {
        self.api == PUBLIC_API
    }

    fn url(&self) -> String {
        format!("{}/repos/{}/{}", self.api, self.owner, self.name)
    }

    pub fn issues(&self) -> String {
        format!("{}/issues?{NEWEST_FIRST}", self.url())
    }

    pub fn pull_requests(&self) -> String {
        format!("{}/pulls?{NEWEST_FIRST}", self.url())
    }
}

#[derive(Deserialize)]
pub struct Repository {
    pub name: String,
    pub owner: Owner,
    pub html_url: String,
}

#[derive(Deserialize)]
pub struct Owner {
    pub login: String,
}

/// An issue or a pull request.
#[derive(Deserialize)]
pub struct Item {
    pub number: u32,
    pub title: String,
    pub state: String,
    pub html_url: String,
    pub updated_at: String,
    pub merged_at: Option<String>,
    /// Marks a pull request among the issues.
    pub pull_request: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Complaint {
    message: String,
}

#[derive(Default)]
pub struct Page {
    pub items: Vec<Item>,
    pub etag: Option<String>,
    pub next: Option<String>,
}

/// GitHub's word that the token must rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    For(Duration),
    /// Seconds since the Unix epoch.
    Until(i64),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("GitHub does not accept the token. It may have expired or been revoked.")]
    BadToken,
    #[error("GitHub refused. The token needs read access to Issues and Pull requests.")]
    Forbidden,
    #[error("GitHub has no such repository, or the token cannot see it.")]
    NotFound,
    #[error("The token has reached GitHub's rate limit for now.")]
    RateLimited,
    #[error("The host pointed to another host, or in a circle. That was not followed.")]
    Strayed,
    #[error("The host's answer is not one of GitHub's.")]
    Garbled,
    #[error(transparent)]
    Http(#[from] http::Error),
}

pub struct Client(reqwest::Client);

/// Requests about one repository.
pub struct Visit<'a> {
    client: &'a Client,
    address: &'a Address,
    token: &'a str,
    /// Any answer can set this, even a good one.
    pub pause: Option<Pause>,
}

impl Client {
    pub fn new() -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Self(http::client()?.timeout(TIMEOUT).build()?))
    }

    pub fn visit<'a>(&'a self, address: &'a Address, token: &'a str) -> Visit<'a> {
        Visit { client: self, address, token, pause: None }
    }
}

impl Visit<'_> {
    pub async fn repository(&mut self) -> Result<Repository, Error> {
        read(self.get(&self.address.url(), None).await?).await
    }

    /// `None` if the page still has that `etag`.
    pub async fn page(&mut self, url: &str, etag: Option<&str>) -> Result<Option<Page>, Error> {
        let response = self.get(url, etag).await?;
        match response.status() {
            StatusCode::NOT_MODIFIED => return Ok(None),
            // The repository has turned its issues off.
            StatusCode::GONE => return Ok(Some(Page::default())),
            _ => {}
        }
        let etag = header(response.headers(), ETAG.as_str()).map(str::to_owned);
        let next = header(response.headers(), LINK.as_str()).and_then(next_link).map(str::to_owned);
        Ok(Some(Page { etag, next, items: read(response).await? }))
    }

    /// Follows redirects, which is how a renamed repository answers.
    async fn get(&mut self, url: &str, etag: Option<&str>) -> Result<Response, Error> {
        let api = Url::parse(&self.address.api).map_err(|_| Error::Strayed)?;
        let mut url = api.join(url);
        for _ in 0..=MOST_REDIRECTS {
            let at = url.ok().filter(|it| it.origin() == api.origin()).ok_or(Error::Strayed)?;
            let mut request = self.client.0.get(at.clone()).bearer_auth(self.token);
            if let Some(etag) = etag {
                request = request.header(IF_NONE_MATCH, etag);
            }
            // No API version is named: each host has its own range, and refuses the others.
            let sent = request.header(ACCEPT, "application/vnd.github+json").send().await;
            let response = sent.map_err(http::Error::from)?;
            self.pause = pause(response.status(), response.headers());
            match header(response.headers(), LOCATION.as_str()) {
                Some(location) if response.status().is_redirection() => url = at.join(location),
                _ => return self.checked(response).await,
            }
        }
        Err(Error::Strayed)
    }

    async fn checked(&mut self, response: Response) -> Result<Response, Error> {
        Err(match response.status().as_u16() {
            200 | 304 | 410 => return Ok(response),
            403 | 429 if self.pause.is_some() => Error::RateLimited,
            401 => Error::BadToken,
            // A secondary limit may show in nothing but the message.
            403 => match read(response).await {
                Ok(Complaint { message }) if message.contains("rate limit") => {
                    self.pause = Some(USUAL_PAUSE);
                    Error::RateLimited
                }
                _ => Error::Forbidden,
            },
            404 => Error::NotFound,
            _ => http::Error::Refused(response.status()).into(),
        })
    }
}

fn pause(status: StatusCode, headers: &HeaderMap) -> Option<Pause> {
    let number = |name| header(headers, name)?.parse::<u32>().ok();

    let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0));
    let told =
        http::retry_after(headers).map(Pause::For).or(reset.map(|it| Pause::Until(it.into())));
    told.or((status == StatusCode::TOO_MANY_REQUESTS).then_some(USUAL_PAUSE))
}

fn next_link(links: &str) -> Option<&str> {
    let mut links = links.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, about)| about.contains("rel=\"next\"")).map(|(url, _)| url)
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

async fn read<T: DeserializeOwned>(response: Response) -> Result<T, Error> {
    serde_json::from_slice(&http::body(response, LARGEST_PAGE).await?).map_err(|_| Error::Garbled)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_people_paste_it() {
        for (text, api) in [
            (" acme/site ", PUBLIC_API),
            ("GitHub.com/acme/site/", PUBLIC_API),
            ("https://www.github.com/acme/site/issues/7?a#b", PUBLIC_API),
            ("https://github.com/acme/site.git", PUBLIC_API),
            ("https://acme.ghe.com/acme/site", "https://api.acme.ghe.com"),
            ("https://github.com.example/acme/site", "https://github.com.example/api/v3"),
            ("http://git.example:8080/acme/site", "http://git.example:8080/api/v3"),
        ] {
            let wanted = Address { api: api.into(), owner: "acme".into(), name: "site".into() };
            assert_eq!(Address::parse(text), Some(wanted), "{text}");
        }
        for text in ["", "acme", "ssh://github.com/a/b", "https://me:key@github.com/a/b"] {
            assert_eq!(Address::parse(text), None, "{text}");
        }
    }
}
