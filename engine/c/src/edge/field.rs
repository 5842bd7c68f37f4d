//! The table that names a state's bytes.

use std::ffi::c_char;

use super::pointers::{self, Growing, required};
use crate::failure::{Failure, in_range};
use crate::fields::{Field, Number};

const MAX_FIELDS: usize = 4096;

/// How a field is printed.
pub type SamestepFieldKind = u32;
pub const SAMESTEP_FIELD_UNSIGNED: SamestepFieldKind = 0;
pub const SAMESTEP_FIELD_SIGNED: SamestepFieldKind = 1;
/// A `SamestepFx`.
pub const SAMESTEP_FIELD_FX: SamestepFieldKind = 2;

/// A number in the state's bytes, or a run of them. The macros at the end of this file write one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepField {
    pub struct_size: usize,
    /// The index takes the place of a `[]`, as in "units[].health".
    pub name: *const c_char,
    pub kind: SamestepFieldKind,
    /// Of one number: 1, 2, 4 or 8.
    pub size: usize,
    pub offset: usize,
    /// How many there are, and the bytes from the start of one to that of the next.
    pub count: usize,
    pub stride: usize,
}

// SAFETY: numbers and a pointer, after its size.
unsafe impl Growing for SamestepField {
    const NAME: &'static str = "SamestepField";
}

/// # Safety
///
/// `table` is null, or points to `count` fields as the header asks.
pub(super) unsafe fn read_fields(
    mut table: *const SamestepField,
    count: usize,
    state_bytes: usize,
) -> Result<Vec<Field>, Failure> {
    let mut fields = Vec::new();
    for _ in 0..in_range("field_count", count, 0..=MAX_FIELDS)? {
        // SAFETY: the caller's.
        let field = unsafe { pointers::read(table) }?;
        // SAFETY: the caller's.
        let name = unsafe { pointers::text("a field's name", field.name) }?;
        fields.push(check(
            required("a field's name", name)?,
            field,
            state_bytes,
        )?);
        table = table.wrapping_byte_add(field.struct_size);
    }
    Ok(fields)
}

fn check(name: String, field: SamestepField, state_bytes: usize) -> Result<Field, Failure> {
    let refuse = |cause| Err(Failure::argument(format!("the field {name:?} {cause}")));
    let number = match (field.kind, field.size) {
        (SAMESTEP_FIELD_UNSIGNED, 1 | 2 | 4 | 8) => Number::Unsigned,
        (SAMESTEP_FIELD_SIGNED, 1 | 2 | 4 | 8) => Number::Signed,
        (SAMESTEP_FIELD_FX, 4) => Number::Fixed,
        _ => return refuse("is no integer of 1, 2, 4 or 8 bytes, and no SamestepFx"),
    };
    if field.count == 0 || field.stride < field.size {
        return refuse("needs a count of at least 1, and a stride of at least its size");
    }
    let last = (field.stride.saturating_mul(field.count - 1)).saturating_add(field.offset);
    if last.saturating_add(field.size) > state_bytes {
        return refuse("ends beyond state_size");
    }
    Ok(Field {
        name,
        number,
        size: field.size,
        offset: field.offset,
        count: field.count,
        stride: field.stride,
    })
}
