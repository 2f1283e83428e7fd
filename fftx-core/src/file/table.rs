//! Tables as base64 of little-endian `f64`s, whatever the plan's precision.

use crate::memory::Reals;
use crate::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize, Serializer};
use std::borrow::Cow;
use std::fmt;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Table<Values> {
    pub id: usize,
    pub reals: usize,
    pub base64: Values,
}

/// Values that are encoded piece by piece as they are written.
pub struct Unencoded<'a>(pub &'a [f64]);

impl fmt::Display for Unencoded<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Only a piece whose bytes are a multiple of 3 has no padding.
        self.0.chunks(3 << 10).try_for_each(|piece| {
            let words: Vec<u64> = piece.iter().map(|value| value.to_bits().to_le()).collect();
            f.write_str(&BASE64_STANDARD.encode(bytemuck::cast_slice::<u64, u8>(&words)))
        })
    }
}

impl Serialize for Unencoded<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Text that stays in the file's buffer, unless it has escapes.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Encoded<'a>(#[serde(borrow)] Cow<'a, str>);

/// The characters that `reals` values take.
pub fn encoded_len(reals: usize) -> Option<usize> {
    base64::encoded_len(reals.checked_mul(size_of::<f64>())?, true)
}

impl Table<Encoded<'_>> {
    /// The values, which are finite. Memory is taken only for as many as the text really holds.
    pub fn decode(&self) -> Result<Reals> {
        let (Self { reals, .. }, text) = (self, self.base64.0.as_bytes());
        let wrong_length =
            || Error::Invalid(format!("its {} characters of base64 do not hold {reals} reals", text.len()));
        if encoded_len(*reals) != Some(text.len()) {
            return Err(wrong_length());
        }
        let mut values = Reals::zeros("it", *reals)?;
        match BASE64_STANDARD.decode_slice(text, bytemuck::cast_slice_mut(&mut values)) {
            Ok(bytes) if bytes == size_of_val(&*values) => {}
            Err(base64::DecodeSliceError::DecodeError(error)) => {
                return Err(Error::Invalid(format!("it is not base64: {error}")));
            }
            _ => return Err(wrong_length()),
        }
        for (at, value) in values.iter_mut().enumerate() {
            *value = f64::from_bits(u64::from_le(value.to_bits()));
            if !value.is_finite() {
                return Err(Error::Invalid(format!("its real number {at} is {value}, but must be finite")));
            }
        }
        Ok(values)
    }
}
