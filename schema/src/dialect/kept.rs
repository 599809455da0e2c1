//! Diesel prepares an update, an upsert, a list of values or written-out SQL anew at each use,
//! which can cost more than running it. It does so in case the text varies without end.

use diesel::{
    QueryResult, RunQueryDsl,
    query_builder::{AstPass, Query, QueryFragment, QueryId},
};

use super::{Backend, Connection};

pub(crate) trait Keep: QueryFragment<Backend> + Sized {
    /// Stays prepared for as long as the connection lasts, so its text must have only a few forms.
    fn kept(self) -> Kept<Self> {
        Kept(self)
    }
}

impl<Q: QueryFragment<Backend>> Keep for Q {}

pub(crate) struct Kept<Q>(Q);

impl<Q: QueryFragment<Backend>> QueryFragment<Backend> for Kept<Q> {
    fn walk_ast<'b>(&'b self, out: AstPass<'_, 'b, Backend>) -> QueryResult<()> {
        self.0.walk_ast(out)
    }

    fn is_safe_to_cache_prepared(&self, _: &Backend) -> QueryResult<bool> {
        Ok(true)
    }
}

/// Known by its text, and not by its type.
impl<Q> QueryId for Kept<Q> {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<Q: Query> Query for Kept<Q> {
    type SqlType = Q::SqlType;
}

impl<Q> RunQueryDsl<Connection> for Kept<Q> {}
