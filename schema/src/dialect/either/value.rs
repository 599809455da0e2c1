//! Values on their way to and from either database.

use std::{borrow::Cow, ops::Range, sync::Arc};

use diesel::{
    QueryResult,
    backend::Backend,
    deserialize::{self, FromSql},
    pg::Pg,
    query_builder::BindCollector,
    result::Error::SerializationError,
    row::{self, PartialRow, RowIndex, RowSealed},
    serialize::{self, IsNull, Output, ToSql},
    sql_types::*,
    sqlite::{Sqlite, SqliteType},
};

use super::Either;

/// A NULL has a type too, because PostgreSQL checks it.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Bool(Option<bool>),
    Integer(Option<i64>),
    Real(Option<f64>),
    Text(Option<Cow<'a, str>>),
    Bytes(Option<Cow<'a, [u8]>>),
}

impl Value<'_> {
    /// PostgreSQL's text cannot hold NUL. This escape keeps the order of texts, and their prefixes.
    pub(super) fn escape_nul(&mut self) {
        if let Self::Text(Some(text)) = self
            && text.bytes().any(|byte| byte <= 1)
        {
            *text = text.replace('\u{1}', "\u{1}\u{2}").replace('\0', "\u{1}\u{1}").into();
        }
    }
}

pub(super) trait Decode: Backend {
    fn decode(raw: Self::RawValue<'_>) -> deserialize::Result<Value<'static>>;
}

impl Decode for Sqlite {
    fn decode(mut raw: Self::RawValue<'_>) -> deserialize::Result<Value<'static>> {
        Ok(match raw.value_type() {
            Some(SqliteType::Text) => raw.read_text().to_owned().into(),
            Some(SqliteType::Binary) => raw.read_blob().to_vec().into(),
            Some(SqliteType::Float | SqliteType::Double) => raw.read_double().into(),
            _ => raw.read_long().into(),
        })
    }
}

impl Decode for Pg {
    fn decode(raw: Self::RawValue<'_>) -> deserialize::Result<Value<'static>> {
        const BOOL: u32 = 16;
        const BYTEA: u32 = 17;
        const INT8: u32 = 20;
        const INT4: u32 = 23;
        const TEXT: u32 = 25;
        const FLOAT8: u32 = 701;
        const VARCHAR: u32 = 1043;
        let bytes = raw.as_bytes();
        Ok(match raw.get_oid().get() {
            BOOL => (bytes != [0]).into(),
            BYTEA => bytes.to_vec().into(),
            INT8 => i64::from_be_bytes(bytes.try_into()?).into(),
            INT4 => i32::from_be_bytes(bytes.try_into()?).into(),
            TEXT | VARCHAR => unescape_nul(str::from_utf8(bytes)?).into(),
            FLOAT8 => f64::from_be_bytes(bytes.try_into()?).into(),
            other => Err(format!("SQLite has nothing like PostgreSQL's type {other}"))?,
        })
    }
}

fn unescape_nul(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Some((before, after)) = text.split_once('\u{1}') {
        plain.push_str(before);
        let mut rest = after.chars();
        plain.extend(rest.next().map(|mark| if mark == '\u{1}' { '\0' } else { '\u{1}' }));
        text = rest.as_str();
    }
    plain + text
}

impl<'a> BindCollector<'a, Either> for Vec<Value<'a>> {
    type Buffer = Value<'a>;

    fn push_bound_value<T, U>(&mut self, bind: &'a U, lookup: &mut ()) -> QueryResult<()>
    where
        Either: HasSqlType<T>,
        U: ToSql<T, Either> + ?Sized + 'a,
    {
        let mut out = Output::<Either>::new(<Either as HasSqlType<T>>::metadata(lookup), lookup);
        bind.to_sql(&mut out).map_err(SerializationError)?;
        self.push(out.into_inner());
        Ok(())
    }

    fn push_null_value(&mut self, null: Value<'static>) -> QueryResult<()> {
        self.push(null);
        Ok(())
    }
}

macro_rules! stored_as {
    ($($variant:ident: $($sql:ident)|+ from $($rust:ty),+;)*) => {$(
        $(impl HasSqlType<$sql> for Either {
            fn metadata(_: &mut ()) -> Value<'static> {
                Value::$variant(None)
            }
        })+
        $(impl<'a> From<$rust> for Value<'a> {
            fn from(value: $rust) -> Self {
                Self::$variant(Some(value.into()))
            }
        })+
    )*};
}

// Diesel wants a type for dates and times, though nothing here is stored as one.
stored_as! {
    Bool: Bool from bool;
    Integer: SmallInt | Integer | BigInt from i32, i64;
    Real: Float | Double from f64;
    Text: Text | Date | Time | Timestamp from String, &'a str;
    Bytes: Binary from Vec<u8>, &'a [u8];
}

macro_rules! converts {
    ($($sql:ident: $sent:ty => |$it:ident| $value:expr, $read:ty { $($stored:pat => $result:expr),+ })*) => {$(
        impl ToSql<$sql, Either> for $sent {
            fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, Either>) -> serialize::Result {
                let $it = self;
                out.set_value($value);
                Ok(IsNull::No)
            }
        }

        impl FromSql<$sql, Either> for $read {
            fn from_sql(value: &Value<'static>) -> deserialize::Result<Self> {
                match value {
                    $($stored => Ok($result),)+
                    _ => Err(concat!("the column is not ", stringify!($sql)).into()),
                }
            }
        }
    )*};
}

converts! {
    Bool: bool => |it| *it, bool { Value::Bool(Some(it)) => *it, Value::Integer(Some(it)) => *it != 0 }
    Integer: i32 => |it| *it, i32 { Value::Integer(Some(it)) => i32::try_from(*it)? }
    BigInt: i64 => |it| *it, i64 { Value::Integer(Some(it)) => *it }
    Double: f64 => |it| *it, f64 { Value::Real(Some(it)) => *it }
    Text: str => |it| it, String { Value::Text(Some(it)) => it.as_ref().to_owned() }
    Binary: [u8] => |it| it, Vec<u8> { Value::Bytes(Some(it)) => it.to_vec() }
}

pub struct Row {
    pub names: Arc<[String]>,
    pub values: Vec<Option<Value<'static>>>,
}

pub struct Field<'a>(&'a Row, usize);

impl RowSealed for Row {}

impl<'a> row::Row<'a, Either> for Row {
    type Field<'f>
        = Field<'f>
    where
        'a: 'f;
    type InnerPartialRow = Self;

    fn field_count(&self) -> usize {
        self.values.len()
    }

    fn get<'b, I>(&'b self, index: I) -> Option<Field<'b>>
    where
        'a: 'b,
        Self: RowIndex<I>,
    {
        self.idx(index).map(|at| Field(self, at))
    }

    fn partial_row(&self, range: Range<usize>) -> PartialRow<'_, Self> {
        PartialRow::new(self, range)
    }
}

impl RowIndex<usize> for Row {
    fn idx(&self, at: usize) -> Option<usize> {
        (at < self.values.len()).then_some(at)
    }
}

impl RowIndex<&str> for Row {
    fn idx(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|it| it == name)
    }
}

impl<'a> row::Field<'a, Either> for Field<'a> {
    fn field_name(&self) -> Option<&str> {
        Some(&self.0.names[self.1])
    }

    fn value(&self) -> Option<&Value<'static>> {
        self.0.values[self.1].as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_escape_of_nul_is_reversible_and_keeps_order() {
        let letters = ["", "\0", "\u{1}", "\u{2}", "é"];
        let longer = |texts: Vec<String>| {
            texts.iter().flat_map(|text| letters.map(|it| format!("{text}{it}"))).collect()
        };
        let mut texts: Vec<String> = longer(longer(longer(vec![String::new()])));
        texts.sort();
        let escaped = texts.iter().map(|text| {
            let mut value = Value::from(text.as_str());
            value.escape_nul();
            let Value::Text(Some(escaped)) = value else { unreachable!() };
            assert!(!escaped.contains('\0'));
            assert_eq!(&unescape_nul(&escaped), text);
            escaped
        });
        assert!(escaped.is_sorted());
    }
}
