//! A Diesel backend for the SQL that SQLite and PostgreSQL share.
//!
//! A query is rendered to its text and its values, which go to whichever connection is inside.
//! Diesel's own `MultiConnection` cannot do this job, because it has no upsert.

mod backend;
mod value;

use backend::Sql;
use diesel::{
    ConnectionResult, PgConnection, QueryResult, SqliteConnection,
    backend::Backend,
    connection::{
        AnsiTransactionManager, CacheSize, ConnectionSealed, Instrumentation, LoadConnection,
        SimpleConnection,
    },
    query_builder::{AstPass, Query, QueryBuilder, QueryFragment, QueryId},
    result::Error::DeserializationError,
    row::{Field as _, Row as _},
    serialize::ToSql,
    sql_types::{BigInt, Binary, Bool, Double, HasSqlType, Nullable, Text, Untyped},
};
use value::Decode;
pub use value::{Row, Value};

#[derive(Clone, Copy, Debug, Default)]
pub struct Either;

pub enum Connection {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

macro_rules! inside {
    ($self:ident, $conn:ident => $call:expr) => {
        match $self {
            Connection::Sqlite($conn) => $call,
            Connection::Postgres($conn) => $call,
        }
    };
}

/// A query that is ready for one of the two.
pub(crate) struct Statement<'a> {
    pub sql: String,
    pub values: Vec<Value<'a>>,
    pub reusable: bool,
}

impl Connection {
    fn render<'a>(&self, query: &'a dyn QueryFragment<Either>) -> QueryResult<Statement<'a>> {
        let (mut sql, mut values) = (Sql::new(matches!(self, Self::Postgres(_))), Vec::new());
        query.to_sql(&mut sql, &Either)?;
        query.collect_binds(&mut values, &mut (), &Either)?;
        let reusable = query.is_safe_to_cache_prepared(&Either)?;
        Ok(Statement { sql: sql.finish(), values, reusable })
    }

    fn adapt<'a>(&self, mut statement: Statement<'a>) -> Statement<'a> {
        if let Self::Postgres(_) = self {
            statement.values.iter_mut().for_each(Value::escape_nul);
        }
        statement
    }

    pub(crate) fn run(&mut self, statement: Statement) -> QueryResult<usize> {
        let statement = self.adapt(statement);
        inside!(self, conn => diesel::Connection::execute_returning_count(conn, &statement))
    }

    pub(crate) fn rows(&mut self, statement: Statement) -> QueryResult<Vec<Row>> {
        let statement = self.adapt(statement);
        match self {
            Self::Sqlite(conn) => read(conn, statement),
            Self::Postgres(conn) => read(conn, statement),
        }
    }
}

fn read<'a, C: LoadConnection<Backend: Decode>>(
    conn: &mut C,
    statement: Statement<'a>,
) -> QueryResult<Vec<Row>>
where
    Statement<'a>: QueryFragment<C::Backend>,
{
    let mut rows: Vec<Row> = Vec::new();
    for row in conn.load(statement)? {
        let row = row?;
        let fields = || (0..row.field_count()).filter_map(|at| row.get(at));
        let names = match rows.first() {
            Some(first) => first.names.clone(),
            None => fields().map(|it| it.field_name().unwrap_or_default().to_owned()).collect(),
        };
        let values: Result<_, _> =
            fields().map(|it| it.value().map(C::Backend::decode).transpose()).collect();
        rows.push(Row { names, values: values.map_err(DeserializationError)? });
    }
    Ok(rows)
}

impl<DB: Backend + HasSqlType<Bool>> QueryFragment<DB> for Statement<'_>
where
    bool: ToSql<Bool, DB>,
    i64: ToSql<BigInt, DB>,
    f64: ToSql<Double, DB>,
    str: ToSql<Text, DB>,
    [u8]: ToSql<Binary, DB>,
{
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, DB>) -> QueryResult<()> {
        if !self.reusable {
            out.unsafe_to_cache_prepared();
        }
        out.push_sql(&self.sql);
        self.values.iter().try_for_each(|value| match value {
            Value::Bool(it) => out.push_bind_param_value_only::<Nullable<Bool>, _>(it),
            Value::Integer(it) => out.push_bind_param_value_only::<Nullable<BigInt>, _>(it),
            Value::Real(it) => out.push_bind_param_value_only::<Nullable<Double>, _>(it),
            Value::Text(it) => out.push_bind_param_value_only::<Nullable<Text>, _>(it),
            Value::Bytes(it) => out.push_bind_param_value_only::<Nullable<Binary>, _>(it),
        })
    }
}

impl QueryId for Statement<'_> {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl Query for Statement<'_> {
    type SqlType = Untyped;
}

impl SimpleConnection for Connection {
    fn batch_execute(&mut self, sql: &str) -> QueryResult<()> {
        inside!(self, conn => conn.batch_execute(sql))
    }
}

impl ConnectionSealed for Connection {}

impl diesel::Connection for Connection {
    type Backend = Either;
    type TransactionManager = AnsiTransactionManager;

    fn establish(url: &str) -> ConnectionResult<Self> {
        match url.split_once("://") {
            Some(("postgres" | "postgresql", _)) => {
                PgConnection::establish(url).map(Self::Postgres)
            }
            _ => SqliteConnection::establish(url).map(Self::Sqlite),
        }
    }

    fn execute_returning_count<T: QueryFragment<Either>>(
        &mut self,
        query: &T,
    ) -> QueryResult<usize> {
        self.run(self.render(query)?)
    }

    fn transaction_state(&mut self) -> &mut AnsiTransactionManager {
        inside!(self, conn => conn.transaction_state())
    }

    fn instrumentation(&mut self) -> &mut dyn Instrumentation {
        inside!(self, conn => conn.instrumentation())
    }

    fn set_instrumentation(&mut self, instrumentation: impl Instrumentation) {
        inside!(self, conn => conn.set_instrumentation(instrumentation))
    }

    fn set_prepared_statement_cache_size(&mut self, size: CacheSize) {
        inside!(self, conn => conn.set_prepared_statement_cache_size(size))
    }
}

impl LoadConnection for Connection {
    type Cursor<'conn, 'query> =
        std::iter::Map<std::vec::IntoIter<Row>, fn(Row) -> QueryResult<Row>>;
    type Row<'conn, 'query> = Row;

    fn load<'conn, 'query, T>(&'conn mut self, query: T) -> QueryResult<Self::Cursor<'conn, 'query>>
    where
        T: QueryFragment<Either> + 'query,
    {
        Ok(self.rows(self.render(&query)?)?.into_iter().map(Ok as _))
    }
}
