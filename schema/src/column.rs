//! How domain types are stored, so that `domain` needs no Diesel.

use std::{
    fmt::{Debug, Display},
    str::FromStr,
};

use diesel::{
    backend::Backend as DieselBackend,
    deserialize::{self, FromSql, FromSqlRow},
    expression::AsExpression,
    serialize::{self, IsNull, Output, ToSql},
    sql_types::{BigInt, Text},
};
use domain::Timestamp;
use serde::{Serialize, de::DeserializeOwned};

use crate::Backend;

type Raw<'a> = <Backend as DieselBackend>::RawValue<'a>;

/// An id or an enum, as its text.
#[derive(Clone, Copy, Debug, AsExpression, FromSqlRow)]
#[diesel(sql_type = Text)]
pub struct Str<T>(pub T);

impl<T: Display + Debug> ToSql<Text, Backend> for Str<T> {
    fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, Backend>) -> serialize::Result {
        out.set_value(self.0.to_string());
        Ok(IsNull::No)
    }
}

impl<T: FromStr<Err: Display>> FromSql<Text, Backend> for Str<T> {
    fn from_sql(raw: Raw<'_>) -> deserialize::Result<Self> {
        let text = <String as FromSql<Text, Backend>>::from_sql(raw)?;
        text.parse().map(Self).map_err(|error| format!("{text:?}: {error}").into())
    }
}

/// The value of a nullable [`Str`] column.
pub fn some<T>(column: Option<Str<T>>) -> Option<T> {
    column.map(|it| it.0)
}

/// The values of a list of [`Str`]s.
pub fn all<T>(column: Vec<Str<T>>) -> Vec<T> {
    column.into_iter().map(|it| it.0).collect()
}

/// A value that is never queried by its parts, as JSON.
#[derive(Clone, Debug, AsExpression, FromSqlRow)]
#[diesel(sql_type = Text)]
pub struct Json<T>(pub T);

impl<T: Serialize + Debug> ToSql<Text, Backend> for Json<T> {
    fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, Backend>) -> serialize::Result {
        out.set_value(serde_json::to_string(&self.0)?);
        Ok(IsNull::No)
    }
}

impl<T: DeserializeOwned> FromSql<Text, Backend> for Json<T> {
    fn from_sql(raw: Raw<'_>) -> deserialize::Result<Self> {
        let text = <String as FromSql<Text, Backend>>::from_sql(raw)?;
        Ok(Self(serde_json::from_str(&text)?))
    }
}

/// A time, as milliseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, AsExpression, FromSqlRow)]
#[diesel(sql_type = BigInt)]
pub struct At(pub Timestamp);

impl ToSql<BigInt, Backend> for At {
    fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, Backend>) -> serialize::Result {
        out.set_value(self.0.as_millisecond());
        Ok(IsNull::No)
    }
}

impl FromSql<BigInt, Backend> for At {
    fn from_sql(raw: Raw<'_>) -> deserialize::Result<Self> {
        Ok(Self(Timestamp::from_millisecond(<i64 as FromSql<BigInt, Backend>>::from_sql(raw)?)?))
    }
}
