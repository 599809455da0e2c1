//! Images that were uploaded into documents. Whoever may read one of its documents may see an image.

use diesel::prelude::*;
use domain::id::{DocumentId, ImageId};

use crate::{
    Db, Result, Tx,
    column::{Str, all},
    tables::images,
};

#[derive(Queryable)]
pub struct Image {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

pub fn add(tx: &mut Tx, id: ImageId, document: DocumentId, image: &Image) -> Result<()> {
    diesel::insert_into(images::table)
        .values((
            images::id.eq(Str(id)),
            images::document_id.eq(Str(document)),
            images::media_type.eq(&image.media_type),
            images::bytes.eq(&image.bytes),
        ))
        .execute(tx.conn)?;
    Ok(())
}

pub fn get(db: &mut Db, id: ImageId, document: DocumentId) -> Result<Image> {
    let row = images::table.find((Str(id), Str(document)));
    Ok(row.select((images::media_type, images::bytes)).first(db.conn)?)
}

pub fn documents_with(db: &mut Db, id: ImageId) -> Result<Vec<DocumentId>> {
    Ok(all(images::table
        .filter(images::id.eq(Str(id)))
        .select(images::document_id)
        .load(db.conn)?))
}

/// The images of `document` that `markdown` refers to.
pub fn used_in(db: &mut Db, document: DocumentId, markdown: &str) -> Result<Vec<ImageId>> {
    let own = images::table.filter(images::document_id.eq(Str(document)));
    let mut ids: Vec<ImageId> = all(own.order(images::id).select(images::id).load(db.conn)?);
    ids.retain(|id| markdown.contains(&id.to_string()));
    Ok(ids)
}

/// Gives a copy of a document the images that its `markdown` refers to.
pub fn copy(tx: &mut Tx, original: DocumentId, copy: DocumentId, markdown: &str) -> Result<()> {
    for id in used_in(tx, original, markdown)? {
        let image = get(tx, id, original)?;
        add(tx, id, copy, &image)?;
    }
    Ok(())
}
