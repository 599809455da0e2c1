//! The syntax that both databases understand. A query that needs more does not compile.

use std::fmt::Write;

use diesel::{
    AppearsOnTable, Column, Expression, QueryResult,
    backend::{Backend, DieselReserveSpecialization, SqlDialect, TrustedBackend, sql_dialect::*},
    insertable::{ColumnInsertValue, DefaultableColumnInsertValue, InsertValues},
    query_builder::{
        AstPass, BoxedLimitOffsetClause, IntoBoxedClause, LimitOffsetClause, NoFromClause,
        QueryBuilder, QueryFragment,
    },
    sql_types::TypeMetadata,
};

use super::{Either, Value};

impl Backend for Either {
    type QueryBuilder = Sql;
    type RawValue<'a> = &'a Value<'static>;
    type BindCollector<'a> = Vec<Value<'a>>;
}

impl TypeMetadata for Either {
    /// The type's own NULL.
    type TypeMetadata = Value<'static>;
    type MetadataLookup = ();
}

impl TrustedBackend for Either {}
impl DieselReserveSpecialization for Either {}

impl SqlDialect for Either {
    type ReturningClause = returning_clause::PgLikeReturningClause;
    type OnConflictClause = OnConflict;
    type InsertWithDefaultKeyword = default_keyword_for_insert::DoesNotSupportDefaultKeyword;
    type BatchInsertSupport = batch_insert_support::DoesNotSupportBatchInsert;
    type BatchUpdateSupport = batch_update_support::DoesNotSupportBatchUpdate;
    type ConcatClause = concat_clause::ConcatWithPipesClause;
    type DefaultValueClauseForInsert = default_value_clause::AnsiDefaultValueClause;
    type EmptyFromClauseSyntax = from_clause_syntax::AnsiSqlFromClauseSyntax;
    type ExistsSyntax = exists_syntax::AnsiSqlExistsSyntax;
    type ArrayComparison = array_comparison::AnsiSqlArrayComparison;
    type SelectStatementSyntax = select_statement_syntax::AnsiSqlSelectStatement;
    type AliasSyntax = alias_syntax::AsAliasSyntax;
    type WindowFrameClauseGroupSupport = window_frame_clause_group_support::IsoGroupWindowFrameUnit;
    type WindowFrameExclusionSupport = window_frame_exclusion_support::FrameExclusionSupport;
    type AggregateFunctionExpressions =
        aggregate_function_expressions::PostgresLikeAggregateFunctionExpressions;
    type BuiltInWindowFunctionRequireOrder =
        built_in_window_function_require_order::NoOrderRequired;
    type SqlFunctionParameterNotation = sql_function_parameter_notation::PositionalNotationOnly;
}

pub struct OnConflict;

impl on_conflict_clause::SupportsOnConflictClause for OnConflict {}
impl on_conflict_clause::SupportsOnConflictClauseWhere for OnConflict {}
impl on_conflict_clause::PgLikeOnConflictClause for OnConflict {}

pub struct Sql {
    text: String,
    is_numbered: bool,
    parameters: usize,
}

impl Sql {
    pub(super) fn new(is_numbered: bool) -> Self {
        Self { text: String::new(), is_numbered, parameters: 0 }
    }
}

impl QueryBuilder<Either> for Sql {
    fn push_sql(&mut self, sql: &str) {
        self.text.push_str(sql);
    }

    fn push_identifier(&mut self, name: &str) -> QueryResult<()> {
        self.text.extend(["\"", name, "\""]);
        Ok(())
    }

    fn push_bind_param(&mut self) {
        self.parameters += 1;
        match self.is_numbered {
            true => drop(write!(self.text, "${}", self.parameters)),
            false => self.text.push('?'),
        }
    }

    fn push_bind_param_value_only(&mut self) {
        self.parameters += 1;
    }

    fn finish(self) -> String {
        self.text
    }
}

type Defaultable<C, E> = DefaultableColumnInsertValue<ColumnInsertValue<C, E>>;

/// SQLite has no `DEFAULT` among an insert's values, so such a column is left out.
impl<C: Column, E> InsertValues<Either, C::Table> for Defaultable<C, E>
where
    E: Expression<SqlType = C::SqlType> + AppearsOnTable<NoFromClause>,
    Self: QueryFragment<Either>,
{
    fn column_names(&self, mut out: AstPass<'_, '_, Either>) -> QueryResult<()> {
        if let Self::Expression(_) = self { out.push_identifier(C::NAME) } else { Ok(()) }
    }
}

impl<C, E: QueryFragment<Either>>
    QueryFragment<Either, default_keyword_for_insert::DoesNotSupportDefaultKeyword>
    for Defaultable<C, E>
{
    fn walk_ast<'b>(&'b self, out: AstPass<'_, 'b, Either>) -> QueryResult<()> {
        if let Self::Expression(value) = self { value.walk_ast(out) } else { Ok(()) }
    }
}

impl<L: QueryFragment<Either>, O: QueryFragment<Either>> QueryFragment<Either>
    for LimitOffsetClause<L, O>
{
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Either>) -> QueryResult<()> {
        self.limit_clause.walk_ast(out.reborrow())?;
        self.offset_clause.walk_ast(out)
    }
}

impl QueryFragment<Either> for BoxedLimitOffsetClause<'_, Either> {
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, Either>) -> QueryResult<()> {
        self.limit.walk_ast(out.reborrow())?;
        self.offset.walk_ast(out)
    }
}

impl<'a, L, O> IntoBoxedClause<'a, Either> for LimitOffsetClause<L, O>
where
    L: QueryFragment<Either> + Send + 'a,
    O: QueryFragment<Either> + Send + 'a,
{
    type BoxedClause = BoxedLimitOffsetClause<'a, Either>;

    fn into_boxed(self) -> Self::BoxedClause {
        BoxedLimitOffsetClause {
            limit: Some(Box::new(self.limit_clause)),
            offset: Some(Box::new(self.offset_clause)),
        }
    }
}
