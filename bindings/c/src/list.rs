//! Lists from C.

use crate::status::{Failure, required};

/// The items of the list argument `name`, which may be null if it has none.
///
/// # Safety
///
/// `list` is null, or points to `count` items that do not change during `'a`.
pub unsafe fn read<'a, T>(
    name: &str,
    list: *const T,
    count: impl Into<u64>,
) -> Result<&'a [T], Failure> {
    let count: u64 = count.into();
    if count == 0 {
        return Ok(&[]);
    }
    let list = required(name, Some(list).filter(|list| !list.is_null()))?;
    if count > (isize::MAX as usize / size_of::<T>()) as u64 {
        return Err(Failure::input(format!("{name} cannot be {count} long")));
    }
    // SAFETY: it is not null and not too long, and the caller promises the rest.
    Ok(unsafe { std::slice::from_raw_parts(list, count as usize) })
}
