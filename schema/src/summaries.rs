use diesel::prelude::*;
use domain::{id::ThreadId, prompt::compaction::Summary, thread::Usage};

use crate::{Db, Result, Tx, column::Str, tables::summaries, upsert};

pub fn find(db: &mut Db, thread: ThreadId) -> Result<Option<Summary>> {
    let row = summaries::table
        .find(Str(thread))
        .select((
            summaries::until,
            summaries::text,
            summaries::input_tokens,
            summaries::output_tokens,
        ))
        .first(db.conn)
        .optional()?;
    Ok(row.map(|(Str(until), text, input_tokens, output_tokens)| Summary {
        until,
        text,
        usage: Usage { input_tokens, output_tokens },
    }))
}

pub fn save(tx: &mut Tx, thread: ThreadId, summary: &Summary) -> Result<()> {
    // A summary's usage takes in that of the summaries before it.
    let charged = find(tx, thread)?.map_or(0, |earlier| earlier.usage.total());
    let run = crate::threads::get(tx, thread)?.run_id;
    crate::run_days::charge(tx, run, summary.usage.total() - charged)?;
    upsert!(summaries {
        thread_id: Str(thread),
        until: Str(summary.until),
        text: &summary.text,
        input_tokens: summary.usage.input_tokens,
        output_tokens: summary.usage.output_tokens
    })
    .execute(tx.conn)?;
    Ok(())
}
