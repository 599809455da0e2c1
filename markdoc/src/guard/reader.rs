//! lib0's primitives, read strictly and without copying.

use yrs::{ClientID, ID};

use super::Malformed;

/// JavaScript refuses larger integers.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;
const TRUNCATED: Malformed = Malformed("it ends too early");
pub(super) const REPEATED_CLIENT: Malformed = Malformed("a client is listed twice");

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn rest(self) -> &'a [u8] {
        self.0
    }

    /// What has been read since the reader was `earlier`.
    pub fn since(self, earlier: Self) -> &'a [u8] {
        &earlier.0[..earlier.0.len() - self.0.len()]
    }

    pub fn byte(&mut self) -> Result<u8, Malformed> {
        self.0.split_off_first().copied().ok_or(TRUNCATED)
    }

    pub fn take(&mut self, len: usize) -> Result<&'a [u8], Malformed> {
        self.0.split_off(..len).ok_or(TRUNCATED)
    }

    pub fn uint(&mut self) -> Result<u64, Malformed> {
        let mut value = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 && value <= MAX_SAFE_INTEGER {
                return Ok(value);
            }
        }
        Err(Malformed("a number is too large"))
    }

    /// Skips a signed integer, whose first byte holds six bits of the value and the rest seven.
    pub fn skip_int(&mut self) -> Result<(), Malformed> {
        let before = self.0.len();
        let fits = self.byte()? < 0x80 || self.uint()? <= MAX_SAFE_INTEGER >> 6;
        if fits && before - self.0.len() <= 8 {
            Ok(())
        } else {
            Err(Malformed("a number is too large"))
        }
    }

    /// A number of things that follow, each of at least one byte.
    pub fn count(&mut self) -> Result<usize, Malformed> {
        usize::try_from(self.uint()?)
            .ok()
            .filter(|count| *count <= self.0.len())
            .ok_or(Malformed("a count is larger than the bytes that follow it"))
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], Malformed> {
        let len = self.count()?;
        self.take(len)
    }

    pub fn string(&mut self) -> Result<&'a str, Malformed> {
        str::from_utf8(self.bytes()?).map_err(|_| Malformed("a string is not UTF-8"))
    }

    pub fn clock(&mut self) -> Result<u32, Malformed> {
        clock(self.uint()?)
    }

    pub fn client(&mut self) -> Result<ClientID, Malformed> {
        self.uint().map(ClientID::new)
    }

    pub fn id(&mut self) -> Result<ID, Malformed> {
        Ok(ID::new(self.client()?, self.clock()?))
    }

    pub fn finish(self) -> Result<(), Malformed> {
        if self.0.is_empty() { Ok(()) } else { Err(Malformed("bytes follow its end")) }
    }
}

/// yrs subtracts clocks as `i32`.
pub(super) fn clock(value: u64) -> Result<u32, Malformed> {
    i32::try_from(value).map(i32::cast_unsigned).map_err(|_| Malformed("a clock is too large"))
}
