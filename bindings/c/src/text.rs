//! Strings to and from C.

use std::ffi::{CStr, c_char};

use crate::status::{Failure, required};

/// The bytes of the string argument `name`.
///
/// # Safety
///
/// `text` is null, or points to a string that ends in NUL and does not change during `'a`.
pub unsafe fn read<'a>(name: &str, text: *const c_char) -> Result<&'a [u8], Failure> {
    let text = required(name, Some(text).filter(|text| !text.is_null()))?;
    // SAFETY: it is not null, and the caller promises the rest.
    Ok(unsafe { CStr::from_ptr(text) }.to_bytes())
}

/// The argument `name` as UTF-8.
pub fn utf8<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a str, Failure> {
    str::from_utf8(bytes).map_err(|_| Failure::input(format!("{name} is not UTF-8")))
}

/// As many whole characters of `text` as fit before a NUL.
pub fn to_array<const N: usize>(text: &str) -> [c_char; N] {
    let fits = |&end: &usize| text.is_char_boundary(end);
    let end = (0..N).rev().find(fits).unwrap_or(0);
    let mut array = [0; N];
    for (slot, &byte) in array.iter_mut().zip(&text.as_bytes()[..end]) {
        *slot = c_char::from_ne_bytes([byte]);
    }
    array
}
