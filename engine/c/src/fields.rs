//! Names the bytes in which two states differ.

use samestep::__private::Comparison;
use samestep::{Fx, State};

/// The engine reports no more.
const MAX_DIFFERENCES: usize = 64;

#[derive(Clone, Copy)]
pub enum Number {
    Unsigned,
    Signed,
    Fixed,
}

/// `count` numbers, each `stride` bytes after the one before.
pub struct Field {
    /// An index takes the place of a `[]`.
    pub name: String,
    pub number: Number,
    /// 1, 2, 4 or 8.
    pub size: usize,
    pub offset: usize,
    pub count: usize,
    /// At least `size`.
    pub stride: usize,
}

impl Field {
    /// The index and the offset of the element that the byte at `offset` is part of.
    fn element_at(&self, offset: usize) -> Option<(usize, usize)> {
        let distance = offset.checked_sub(self.offset)?;
        let (index, within) = (distance / self.stride, distance % self.stride);
        (index < self.count && within < self.size).then_some((index, offset - within))
    }

    fn compare(&self, index: usize, sides: [&[u8]; 2], out: &mut Comparison) {
        let name = self.name.replacen("[]", &format!("[{index}]"), 1);
        let unsigned = sides.map(|bytes| {
            let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
            match cfg!(target_endian = "big") {
                true => bytes.iter().fold(0, append),
                false => bytes.iter().rev().fold(0, append),
            }
        });
        let unused_bits = 64 - 8 * self.size;
        let signed = unsigned.map(|value| (value << unused_bits).cast_signed() >> unused_bits);
        match self.number {
            Number::Unsigned => report(&name, unsigned, out),
            Number::Signed => report(&name, signed, out),
            Number::Fixed => report(&name, signed.map(|bits| Fx::from_bits(bits as i32)), out),
        }
    }
}

fn report<T: State>(name: &str, [ours, theirs]: [T; 2], out: &mut Comparison) {
    ours.compare_field(&theirs, name, out);
}

/// A byte that no field covers, such as padding, is named by its offset.
pub fn compare(fields: &[Field], ours: &[u8], theirs: &[u8], out: &mut Comparison) {
    report("size", [ours, theirs].map(|it| it.len() as u64), out);
    let (mut from, end) = (0, ours.len().min(theirs.len()));
    for _ in 0..MAX_DIFFERENCES {
        let Some(offset) = (from..end).find(|&at| ours[at] != theirs[at]) else {
            return;
        };
        let whole_element = fields.iter().find_map(|field| {
            let (index, start) = field.element_at(offset)?;
            (start + field.size <= end).then_some((field, index, start..start + field.size))
        });
        from = match whole_element {
            Some((field, index, bytes)) => {
                field.compare(index, [ours, theirs].map(|it| &it[bytes.clone()]), out);
                bytes.end
            }
            None => {
                report(
                    &format!("bytes[{offset}]"),
                    [ours[offset], theirs[offset]],
                    out,
                );
                offset + 1
            }
        };
    }
}
