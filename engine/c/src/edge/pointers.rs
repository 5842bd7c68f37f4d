//! Reads and writes through C's pointers.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::MaybeUninit;

use crate::failure::{Failure, in_range};

/// No struct will grow beyond this, so a larger `struct_size` is one that was never set.
const MAX_STRUCT_BYTES: usize = 1024;

/// A struct that later releases may add members to.
///
/// # Safety
///
/// It is `repr(C)`, begins with its size as a `usize`, and is valid when all zeros.
pub(super) unsafe trait Growing: Copy {
    const NAME: &'static str;
    /// Its size in the first release. Fix this when a member is added, and begin that one at or after it.
    const FIRST_SIZE: usize = size_of::<Self>();

    fn zeroed() -> Self {
        // SAFETY: the trait's contract.
        unsafe { std::mem::zeroed() }
    }
}

/// # Safety
///
/// `pointer` is null, or points to at least a `usize`.
pub(super) unsafe fn struct_size<T: Growing>(pointer: *const T) -> Result<usize, Failure> {
    let name = T::NAME;
    // SAFETY: the caller's.
    match unsafe { pointer.cast::<usize>().as_ref() } {
        None => Err(Failure::argument(format!("the {name} is NULL"))),
        Some(&size) if (T::FIRST_SIZE..=MAX_STRUCT_BYTES).contains(&size) => Ok(size),
        Some(size) => Err(Failure::argument(format!(
            "struct_size is {size}; set it to sizeof({name})"
        ))),
    }
}

/// Members that an older program doesn't have are zero. Those of a newer one must be.
///
/// # Safety
///
/// `pointer` is null, or points to a struct that has the size that it states.
pub(super) unsafe fn read<T: Growing>(pointer: *const T) -> Result<T, Failure> {
    // SAFETY: the caller's.
    let size = unsafe { struct_size(pointer) }?;
    let (known, source) = (size.min(size_of::<T>()), pointer.cast::<u8>());
    // SAFETY: each of these bytes is within the stated size.
    if (known..size).any(|offset| unsafe { source.add(offset).read() } != 0) {
        return Err(Failure::argument(format!(
            "the {} uses members that this library doesn't have; update it",
            T::NAME
        )));
    }
    let mut value = MaybeUninit::<T>::zeroed();
    // SAFETY: both have `known` bytes, and zeros are valid for the rest.
    unsafe {
        source.copy_to_nonoverlapping(value.as_mut_ptr().cast(), known);
        Ok(value.assume_init())
    }
}

/// A struct of the caller's to fill in. It is checked before the work, so that no result is lost.
pub(super) struct Out<T> {
    pointer: *mut T,
    size: usize,
}

impl<T: Growing> Out<T> {
    /// # Safety
    ///
    /// As for [`read`], and the struct can be written for as long as this lives.
    pub(super) unsafe fn new(pointer: *mut T) -> Result<Self, Failure> {
        // SAFETY: the caller's.
        let size = unsafe { struct_size(pointer) }?;
        Ok(Self { pointer, size })
    }

    /// Leaves its size as it is, and zeroes the members of a newer program.
    pub(super) fn write(self, value: T) {
        let (known, target) = (self.size.min(size_of::<T>()), self.pointer.cast::<u8>());
        // SAFETY: `new` was promised `size` bytes that begin with a `usize`.
        unsafe {
            target.copy_from_nonoverlapping((&raw const value).cast(), known);
            target.add(known).write_bytes(0, self.size - known);
            self.pointer.cast::<usize>().write(self.size);
        }
    }
}

/// # Safety
///
/// `pointer` is null, or points to `size` bytes that stay as they are for `'a`.
pub(super) unsafe fn bytes<'a>(
    name: &str,
    pointer: *const c_void,
    size: usize,
    most: usize,
) -> Result<&'a [u8], Failure> {
    if size > most {
        in_range(&format!("the size of {name}"), size, 0..=most)?;
    }
    match size {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(Failure::argument(format!("{name} is NULL"))),
        // SAFETY: the caller's.
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer.cast(), size) }),
    }
}

/// # Safety
///
/// `pointer` is null, or points to a string that ends with a zero.
pub(super) unsafe fn text(name: &str, pointer: *const c_char) -> Result<Option<String>, Failure> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller's.
    match unsafe { CStr::from_ptr(pointer) }.to_str() {
        Ok(text) => Ok(Some(text.to_owned())),
        Err(_) => Err(Failure::argument(format!("{name} is not UTF-8"))),
    }
}

pub(super) fn required<T>(name: &str, value: Option<T>) -> Result<T, Failure> {
    value.ok_or_else(|| Failure::argument(format!("{name} is NULL")))
}

pub(super) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}
