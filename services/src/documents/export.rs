//! Documents as a zip of Markdown files, with their images.

use std::{
    collections::HashSet,
    io::{self, Cursor, Write},
};

use domain::{Result, Timestamp, access::Caller, document::Entry, path::key_prefixes};
use jiff::tz::TimeZone;
use schema::{Db, documents, images, texts};
use zip::{DateTime, ZipWriter, write::SimpleFileOptions};

use super::settle_if_open;
use crate::App;

pub async fn zip(app: &App, caller: &Caller, prefix: &str) -> Result<Vec<u8>> {
    let prefixes = key_prefixes(&caller.scopes(), prefix);
    let chosen = move |db: &mut Db| -> schema::Result<Vec<Entry>> {
        let each = prefixes.iter().map(|prefix| documents::under(db, prefix));
        Ok(each.collect::<schema::Result<Vec<_>>>()?.concat())
    };
    for entry in app.store.read(chosen.clone()).await? {
        settle_if_open(app, entry.id).await?;
    }
    app.store.read(move |db| chosen(db).and_then(|entries| pack(db, entries))).await
}

fn pack(db: &mut Db, entries: Vec<Entry>) -> schema::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, time: Timestamp, bytes: &[u8]| -> io::Result<()> {
        zip.start_file(
            name,
            SimpleFileOptions::default().last_modified_time(date(time).unwrap_or_default()),
        )?;
        zip.write_all(bytes)
    };
    let keys: HashSet<_> = entries.iter().map(|entry| entry.path.key()).collect();
    let mut packed = HashSet::new();
    for Entry { id, path, version, updated_at, .. } in entries {
        let markdown = texts::get(db, id, &version)?;
        let name = match path.key() {
            key if key.ends_with(".md") => path.to_string(),
            key if keys.contains(&format!("{key}.md")) => format!("{path} ({id}).md"),
            _ => format!("{path}.md"),
        };
        add(&name, updated_at, markdown.as_bytes())?;
        for image in images::used_in(db, id, &markdown)?.into_iter().filter(|it| packed.insert(*it))
        {
            add(
                super::images::url(image).trim_start_matches('/'),
                updated_at,
                &images::get(db, image, id)?.bytes,
            )?;
        }
    }
    Ok(zip.finish().map_err(io::Error::from)?.into_inner())
}

/// A zip's dates name no zone, so these are in UTC. They reach from 1980 to 2107.
fn date(time: Timestamp) -> Option<DateTime> {
    let utc = TimeZone::UTC.to_datetime(time);
    let [month, day, hour, minute, second] =
        [utc.month(), utc.day(), utc.hour(), utc.minute(), utc.second()].map(i8::cast_unsigned);
    DateTime::from_date_and_time(utc.year().cast_unsigned(), month, day, hour, minute, second).ok()
}
