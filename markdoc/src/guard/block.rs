//! One block of a version 1 update: a run of clocks from one client, and where it belongs.

use yrs::ID;
use yrs::block::{self as tag, HAS_ORIGIN, HAS_PARENT_SUB, HAS_RIGHT_ORIGIN};
use yrs::types as shared;

use super::reader::{Reader, clock};
use super::{MAX_DEPTH, Malformed, Rejected};

const CONTENT_BITS: u8 = 0b1_1111;
const OBJECT: u8 = 118;

pub(super) struct Block<'a> {
    pub id: ID,
    /// The clock after its last.
    pub end: u32,
    /// The item that was on its left when it was made.
    pub origin: Option<ID>,
    pub right_origin: Option<ID>,
    /// Its parent and map key, spelled out only when it has no neighbour to take them from.
    pub home: Option<(Parent<'a>, Option<&'a str>)>,
    pub content: Content<'a>,
    /// Where it starts, counted from the end of the update.
    pub from_end: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Parent<'a> {
    Root(&'a str),
    Node(ID),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content<'a> {
    /// Clocks that a merged update leaves out.
    Skip,
    /// Clocks whose parent was deleted. Nothing else is known of them.
    Collected,
    /// Deleted content that still holds its position.
    Tombstone,
    Text(&'a str),
    /// A shared type, which can be a parent.
    Node,
    /// An embed or a format, and where its JSON starts, counted from the end of the update.
    Json {
        from_end: usize,
    },
    Value,
}

impl<'a> Block<'a> {
    pub fn read(reader: &mut Reader<'a>, id: ID) -> Result<Self, Rejected> {
        let from_end = reader.bytes_left();
        let info = reader.byte()?;
        let origin = (info & HAS_ORIGIN != 0).then(|| reader.id()).transpose()?;
        let right_origin = (info & HAS_RIGHT_ORIGIN != 0).then(|| reader.id()).transpose()?;
        let mut home = None;
        let (content, len) = match info {
            tag::BLOCK_SKIP_REF_NUMBER => (Content::Skip, reader.uint()?),
            tag::BLOCK_GC_REF_NUMBER => (Content::Collected, reader.uint()?),
            _ => {
                if origin.is_none() && right_origin.is_none() {
                    let parent = read_parent(reader)?;
                    let key = (info & HAS_PARENT_SUB != 0).then(|| reader.string()).transpose()?;
                    home = Some((parent, key));
                }
                read_content(reader, info & CONTENT_BITS)?
            }
        };
        if len == 0 {
            return Err(Malformed("a block is empty").into());
        }
        let end = clock(u64::from(id.clock) + len)?;
        Ok(Self { id, end, origin, right_origin, home, content, from_end })
    }

    /// The clocks that must be in the document before this block can be.
    pub fn dependencies(&self) -> impl Iterator<Item = ID> {
        let parent = match self.home {
            Some((Parent::Node(id), _)) => Some(id),
            _ => None,
        };
        [self.origin, self.right_origin, parent].into_iter().flatten()
    }
}

fn read_parent<'a>(reader: &mut Reader<'a>) -> Result<Parent<'a>, Malformed> {
    match reader.byte()? {
        0 => reader.id().map(Parent::Node),
        1 => reader.string().map(Parent::Root),
        _ => Err(Malformed("a parent is neither a name nor an id")),
    }
}

/// The content, and how many clocks it takes. yrs checks the JSON of embeds and formats as it
/// decodes them, to a bounded depth.
fn read_content<'a>(reader: &mut Reader<'a>, kind: u8) -> Result<(Content<'a>, u64), Rejected> {
    match kind {
        tag::BLOCK_ITEM_STRING_REF_NUMBER => {
            let text = reader.string()?;
            let len = if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
            return Ok((Content::Text(text), len as u64));
        }
        tag::BLOCK_ITEM_DELETED_REF_NUMBER => return Ok((Content::Tombstone, reader.uint()?)),
        tag::BLOCK_ITEM_TYPE_REF_NUMBER => {
            skip_type(reader)?;
            return Ok((Content::Node, 1));
        }
        tag::BLOCK_ITEM_ANY_REF_NUMBER => {
            let count = reader.count()?;
            (0..count).try_for_each(|_| skip_value(reader, 0).map(drop))?;
            return Ok((Content::Value, count as u64));
        }
        tag::BLOCK_ITEM_EMBED_REF_NUMBER | tag::BLOCK_ITEM_FORMAT_REF_NUMBER => {
            if kind == tag::BLOCK_ITEM_FORMAT_REF_NUMBER {
                reader.string()?;
            }
            let from_end = reader.bytes_left();
            reader.string()?;
            return Ok((Content::Json { from_end }, 1));
        }
        tag::BLOCK_ITEM_BINARY_REF_NUMBER => reader.bytes().map(drop)?,
        tag::BLOCK_ITEM_DOC_REF_NUMBER => {
            reader.string()?;
            if skip_value(reader, 0)? != OBJECT {
                return Err(Malformed("a subdocument's options are not an object").into());
            }
        }
        // This includes the JSON content that Yjs 13 reads but never writes, and yrs misreads.
        _ => return Err(Malformed("a block has an unknown kind of content").into()),
    }
    Ok((Content::Value, 1))
}

fn skip_type(reader: &mut Reader<'_>) -> Result<(), Malformed> {
    match reader.byte()? {
        shared::TYPE_REFS_ARRAY
        | shared::TYPE_REFS_MAP
        | shared::TYPE_REFS_TEXT
        | shared::TYPE_REFS_XML_FRAGMENT
        | shared::TYPE_REFS_XML_TEXT => Ok(()),
        shared::TYPE_REFS_XML_ELEMENT => reader.string().map(drop),
        // yrs does not read a hook's name, and would take it for the next block.
        shared::TYPE_REFS_XML_HOOK => Err(Malformed("Y.XmlHook is not supported")),
        _ => Err(Malformed("a shared type is of an unknown kind")),
    }
}

/// Skips one lib0 value and returns its tag. The depth limit is what bounds the recursion.
fn skip_value(reader: &mut Reader<'_>, depth: u8) -> Result<u8, Rejected> {
    let tag = reader.byte()?;
    match tag {
        120 | 121 | 126 | 127 => {} // true, false, null, undefined
        125 => reader.skip_int()?,
        124 => reader.take(4).map(drop)?,       // float32
        122 | 123 => reader.take(8).map(drop)?, // bigint, float64
        119 => reader.string().map(drop)?,
        116 => reader.bytes().map(drop)?,
        117 | OBJECT if depth == MAX_DEPTH => return Err(Rejected::TooDeep),
        117 | OBJECT => {
            for _ in 0..reader.count()? {
                if tag == OBJECT {
                    reader.string()?;
                }
                skip_value(reader, depth + 1)?;
            }
        }
        _ => return Err(Malformed("a value is of an unknown kind").into()),
    }
    Ok(tag)
}
