//! Copies a SQLite database into PostgreSQL, in one transaction, and reads both back to compare them.
//!
//! Tables and columns come from the databases' own catalogues, so a new table needs nothing here.

use diesel::{
    connection::SimpleConnection,
    dsl::sql,
    prelude::*,
    sql_types::{BigInt, Text},
};
use domain::{Timestamp, id::DocumentId};

use crate::{
    Connection, Database, Db, Error, Result, Tx,
    column::{Str, all},
    dialect::{
        Mode,
        either::{Row, Statement, Value},
    },
    search,
    tables::{documents, users},
};

/// Few, because a row may hold an image.
const PAGE: usize = 64;

/// Both must have had every migration. Returns each table's number of rows.
pub fn copy(from: &Database, to: &Database) -> Result<Vec<(String, usize)>> {
    let (mut source, mut target) = (from.connect(Mode::Read)?, to.connect(Mode::Write)?);
    source.batch_execute(from.begin(Mode::Read))?;
    target.batch_execute("SET idle_in_transaction_session_timeout = 0")?;
    target.batch_execute(to.begin(Mode::Write))?;
    if users::table.count().get_result::<i64>(&mut target)? > 0 {
        return Err(Error::NotEmpty);
    }
    // Foreign keys are put back, and so checked, once every row is there.
    let foreign_keys = |alteration: &str| {
        format!(
            "format('ALTER TABLE %s {alteration};', conrelid::regclass, conname, pg_get_constraintdef(oid))
             FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace"
        )
    };
    let restoration = texts(&mut target, &foreign_keys("ADD CONSTRAINT %I %s"))?.concat();
    let removal = texts(&mut target, &foreign_keys("DROP CONSTRAINT %I"))?.concat();
    target.batch_execute(&removal)?;

    let ordinary = "name FROM pragma_table_list WHERE type = 'table' AND schema = 'main'
        AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '__*' ORDER BY name";
    let mut counts = Vec::new();
    for name in texts(&mut source, ordinary)? {
        let table = Table::read(name, &mut source, &mut target)?;
        table.fill(&mut source, &mut target)?;
        table.continue_numbering(&mut source, &mut target)?;
        counts.push((table.name.clone(), table.compare(&mut source, &mut target)?));
    }
    target.batch_execute(&restoration)?;

    let ids: Vec<Str<DocumentId>> =
        documents::table.filter(documents::indexed).select(documents::id).load(&mut target)?;
    let mut tx = Tx { db: Db { conn: &mut target }, now: Timestamp::now(), news: Vec::new() };
    all(ids).chunks(1000).try_for_each(|ids| search::index(&mut tx, ids))?;
    target.batch_execute("COMMIT")?;
    Ok(counts)
}

fn texts(conn: &mut Connection, selection: &str) -> Result<Vec<String>> {
    Ok(diesel::select(sql::<Text>(selection)).load(conn)?)
}

struct Table {
    name: String,
    /// Quoted, with those of the primary key first.
    columns: Vec<String>,
    key_length: usize,
    /// Each column's type in PostgreSQL.
    types: Vec<String>,
}

impl Table {
    fn read(name: String, source: &mut Connection, target: &mut Connection) -> Result<Self> {
        let info = format!("name FROM pragma_table_info('{name}')");
        let key_length = texts(source, &format!("{info} WHERE pk > 0"))?.len();
        let (mut columns, mut types) = (Vec::new(), Vec::new());
        for column in texts(source, &format!("{info} ORDER BY pk = 0, pk, cid"))? {
            let kind = format!(
                "atttypid::regtype::text FROM pg_attribute
                 WHERE attrelid = '{name}'::regclass AND attname = '{column}'"
            );
            types.push(texts(target, &kind)?.concat());
            columns.push(format!("\"{column}\""));
        }
        Ok(Self { name, columns, key_length, types })
    }

    /// The rows that follow `after`, in the order of the primary key and in PostgreSQL's types.
    fn page(
        &self,
        conn: &mut Connection,
        after: &[Value<'static>],
    ) -> Result<Vec<Vec<Value<'static>>>> {
        let (all, key) = (self.columns.join(", "), self.columns[..self.key_length].join(", "));
        let values = after.iter().take(self.key_length).cloned().collect::<Vec<_>>();
        let rest = match values.len() {
            0 => String::new(),
            count => format!("WHERE ({key}) > {}", parameters(0, count)),
        };
        let sql = format!("SELECT {all} FROM {} {rest} ORDER BY {key} LIMIT {PAGE}", self.name);
        let typed = |row: Row| row.values.into_iter().zip(&self.types).map(in_type).collect();
        Ok(conn.rows(Statement { sql, values, reusable: true })?.into_iter().map(typed).collect())
    }

    fn fill(&self, source: &mut Connection, target: &mut Connection) -> Result<()> {
        // A server that was only started has left its settings.
        target.batch_execute(&format!("DELETE FROM {}", self.name))?;
        let (width, mut after) = (self.columns.len(), Vec::new());
        while let rows = self.page(source, &after)?
            && let Some(last) = rows.last()
        {
            after.clone_from(last);
            let places: Vec<_> =
                (0..rows.len()).map(|row| parameters(row * width, width)).collect();
            let (name, columns) = (&self.name, self.columns.join(", "));
            let sql = format!("INSERT INTO {name} ({columns}) VALUES {}", places.join(", "));
            target.run(Statement {
                sql,
                values: rows.into_iter().flatten().collect(),
                reusable: false,
            })?;
        }
        Ok(())
    }

    /// A number that SQLite has handed out is not used again, even if its row has gone.
    fn continue_numbering(&self, source: &mut Connection, target: &mut Connection) -> Result<()> {
        let (name, key) = (&self.name, &self.columns[0]);
        if self.key_length == 1 && self.types[0] == "bigint" {
            let highest = sql::<BigInt>(&format!(
                "max(1, coalesce((SELECT max({key}) FROM {name}), 0),
                     coalesce((SELECT seq FROM sqlite_sequence WHERE name = '{name}'), 0))"
            ));
            let highest: i64 = diesel::select(highest).get_result(source)?;
            let sequence = format!("pg_get_serial_sequence('{name}', '{}')", key.trim_matches('"'));
            target.batch_execute(&format!("SELECT setval({sequence}, {highest})"))?;
        }
        Ok(())
    }

    /// Returns the number of rows.
    fn compare(&self, source: &mut Connection, target: &mut Connection) -> Result<usize> {
        let (mut count, mut after) = (0, Vec::new());
        loop {
            let mut rows = self.page(source, &after)?;
            if rows != self.page(target, &after)? {
                return Err(Error::BadCopy(self.name.clone()));
            }
            count += rows.len();
            let Some(last) = rows.pop() else { return Ok(count) };
            after = last;
        }
    }
}

fn parameters(before: usize, count: usize) -> String {
    let numbered: Vec<_> = (1..=count).map(|number| format!("${}", before + number)).collect();
    format!("({})", numbered.join(", "))
}

fn in_type((value, kind): (Option<Value<'static>>, &String)) -> Value<'static> {
    match (value, kind.as_str()) {
        (Some(Value::Integer(number)), "boolean") => Value::Bool(number.map(|it| it != 0)),
        (Some(value), _) => value,
        (None, "boolean") => Value::Bool(None),
        (None, "bigint") => Value::Integer(None),
        (None, "double precision") => Value::Real(None),
        (None, "bytea") => Value::Bytes(None),
        (None, _) => Value::Text(None),
    }
}
