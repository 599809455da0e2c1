//! Keystrokes need no lock, because only a document's owner writes its log. All that are waiting go
//! to PostgreSQL in one statement, which checks the node's fencing number and commits by itself.

use diesel::{
    prelude::*,
    sql_query,
    sql_types::{Array, BigInt, Binary, Text},
};

use super::Member;
use crate::{Connection, Error, Result, log::Typing};

#[derive(QueryableByName)]
struct Fence {
    #[diesel(sql_type = BigInt)]
    held: i64,
}

pub fn insert(conn: &mut Connection, member: &Member, rows: &[Typing]) -> Result<()> {
    let Connection::Postgres(conn) = conn else { return Err(Error::Ousted) };
    let documents: Vec<String> = rows.iter().map(|row| row.document.to_string()).collect();
    let updates = rows.iter().map(|row| postcard::to_stdvec(&*row.updates));
    let updates = updates.collect::<Result<Vec<Vec<u8>>, _>>()?;
    // The row lock makes an ousting wait for this commit, so the next owner loads all of it.
    let fence: Fence = sql_query(
        "WITH fence AS (SELECT FROM cluster_nodes WHERE id = $1 FOR KEY SHARE),
         added AS (
            INSERT INTO document_log (document_id, typed, updates)
            SELECT typing.id, TRUE, typing.updates FROM fence, unnest($2, $3) AS typing (id, updates)
            WHERE (SELECT TRUE FROM documents WHERE id = typing.id))
         SELECT count(*) AS held FROM fence",
    )
    .bind::<BigInt, _>(member.id.0)
    .bind::<Array<Text>, _>(documents)
    .bind::<Array<Binary>, _>(updates)
    .get_result(conn)?;
    if fence.held == 0 { Err(Error::Ousted) } else { Ok(()) }
}
