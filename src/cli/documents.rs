//! The server's documents, as several commands read and write them.

use domain::{
    document::{Document, Text, Version, Written},
    id::DocumentId,
    path::fold,
};
use reqwest::Method;

use super::{
    client::{self, Client, Failure, escape},
    exit::Exit,
};

impl Client {
    pub async fn documents(&self, prefix: &str) -> Result<Vec<Document>, Failure> {
        self.list(&format!("/documents?prefix={}", escape(prefix))).await
    }

    /// By its path or its id.
    pub async fn find_document(&self, wanted: &str) -> Result<Option<Document>, Failure> {
        if let Ok(id) = wanted.parse::<DocumentId>() {
            return self.get(&format!("/documents/{id}")).await.map(Some);
        }
        // A path sorts before all others that start with it.
        let first = self.first(1, &format!("/documents?prefix={}", escape(wanted))).await?.pop();
        Ok(first.filter(|it: &Document| fold(&it.path) == fold(wanted)))
    }

    pub async fn document(&self, wanted: &str) -> anyhow::Result<Document> {
        let missing = || Exit::NotFound.because(format!("there is no document at {wanted}"));
        self.find_document(wanted).await?.ok_or_else(missing)
    }

    pub async fn create(&self, path: &str, markdown: &str) -> Result<Document, Failure> {
        let request =
            self.request(Method::POST, &format!("/documents/import?path={}", escape(path)));
        client::json(request.body(markdown.to_owned())).await
    }

    /// Every byte, since reading the answer as text would drop a byte order mark.
    pub async fn read(&self, id: DocumentId) -> Result<Text, Failure> {
        let request = self.request(Method::GET, &format!("/documents/{id}/markdown"));
        let response = client::send(request).await?;
        // A proxy's sign-in page must never be taken for the document.
        let kind = response.headers().get("content-type");
        let is_markdown = kind.is_some_and(|it| it.as_bytes().starts_with(b"text/markdown"));
        let foreign = Failure::Foreign(response.status());
        let markdown = String::from_utf8(response.bytes().await?.into()).ok();
        markdown.filter(|_| is_markdown).map(Text::from).ok_or(foreign)
    }

    /// Merges from `base`. With a `key`, it takes effect once however often it is sent.
    pub async fn write(
        &self,
        id: DocumentId,
        base: &Version,
        markdown: &str,
        key: Option<&str>,
    ) -> Result<Written, Failure> {
        let path = format!("/documents/{id}/markdown?base={}", escape(&base.to_string()));
        let request = match key {
            Some(key) => self.request_once(Method::PUT, &path, key),
            None => self.request(Method::PUT, &path),
        };
        client::json(request.body(markdown.to_owned())).await
    }
}
