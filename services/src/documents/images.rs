use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    id::{DocumentId, ImageId},
};
pub use schema::images::Image;
use schema::{documents, images};

use super::entry;
use crate::App;

/// SVG is left out because it can carry script.
const ACCEPTED: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/// Where an image is served, and where it lies in an export.
pub fn url(id: ImageId) -> String {
    format!("/api/v1/images/{id}")
}

pub async fn upload(
    app: &App,
    caller: &Caller,
    document: DocumentId,
    bytes: Vec<u8>,
) -> Result<ImageId> {
    entry(app, caller, document, Permission::Write).await?;
    let media_type =
        infer::get(&bytes).map(|kind| kind.mime_type()).filter(|it| ACCEPTED.contains(it));
    let media_type =
        media_type.ok_or_else(|| Refusal::invalid("An image must be PNG, JPEG, GIF or WebP."))?;
    let (id, image) = (ImageId::generate(), Image { media_type: media_type.into(), bytes });
    app.store.write(move |tx| images::add(tx, id, document, &image)).await?;
    Ok(id)
}

pub async fn get(app: &App, caller: &Caller, id: ImageId) -> Result<Image> {
    let caller = caller.clone();
    app.store
        .read(move |db| {
            for document in images::documents_with(db, id)? {
                if caller.document(&documents::get_any(db, document)?, Permission::Read).is_ok() {
                    return images::get(db, id, document);
                }
            }
            Err(Refusal::NotFound("image").into())
        })
        .await
}
