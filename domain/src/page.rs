//! Lists, a page at a time. A cursor is the sort key of the last item returned.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Refusal, Result};

const LARGEST: usize = 100;

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The `nextCursor` of the page before.
    pub cursor: Option<String>,
    #[param(minimum = 1, maximum = 100)]
    pub page_size: Option<usize>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    pub items: Vec<T>,
    pub next_cursor: Option<String>,
}

/// A checked [`Paging`] whose cursor is a `K`.
#[derive(Clone, Debug)]
pub struct Window<K> {
    pub after: Option<K>,
    pub size: usize,
}

impl Paging {
    pub fn window<K: FromStr>(&self) -> Result<Window<K>> {
        let size = self.page_size.unwrap_or(LARGEST);
        if !(1..=LARGEST).contains(&size) {
            return Err(Refusal::invalid("pageSize must be from 1 to 100."));
        }
        let after = self.cursor.as_deref().map(str::parse).transpose();
        let after = after.map_err(|_| Refusal::invalid("The cursor is not one of this list's."))?;
        Ok(Window { after, size })
    }

    /// Pages a list that is short enough to load whole.
    pub fn slice<T>(&self, mut all: Vec<T>, key: impl Fn(&T) -> String) -> Result<Page<T>> {
        let window = self.window::<String>()?;
        all.retain(|item| window.after.as_ref().is_none_or(|after| key(item) > *after));
        all.sort_by_cached_key(&key);
        Ok(window.page(all, key))
    }
}

impl<K: ToString> Window<K> {
    pub fn first() -> Self {
        Self { after: None, size: LARGEST }
    }

    /// How many rows to fetch: one more than the page, to learn whether another follows.
    pub fn limit(&self) -> i64 {
        self.size as i64 + 1
    }

    pub fn page<T>(&self, mut items: Vec<T>, key: impl Fn(&T) -> K) -> Page<T> {
        let more = items.len() > self.size;
        items.truncate(self.size);
        let next_cursor = items.last().filter(|_| more).map(|last| key(last).to_string());
        Page { items, next_cursor }
    }
}

impl<T> Page<T> {
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page { items: self.items.into_iter().map(convert).collect(), next_cursor: self.next_cursor }
    }
}
