//! From a decimal in a file to bits, so that it makes no difference whether it is in quotes.
//!
//! A format hands over a bare decimal as an `f64`, which has lost digits and may not even be the
//! nearest one. So a float stands for every decimal close to it, and is refused if those disagree.
#![expect(clippy::disallowed_types)]

use alloc::format;

use fixed::types::I40F88;

use crate::{Fx, Wide};

/// A float is taken to be within 2⁻⁵⁰ of its size from the decimal. Without `float_roundtrip`,
/// `serde_json` rounds three times, by up to 2⁻⁵³ each.
const FLOAT_ERROR_BITS: u32 = 50;

/// A decimal within 2⁻⁴⁸ of its size from halfway between two [`Fx`] counts as halfway. Many an
/// `f32` is exactly halfway, and without this margin its printed digits would be refused.
const HALFWAY_MARGIN_BITS: u32 = 48;

/// An `f64` keeps every decimal of up to this many significant digits apart.
const FLOAT_DIGITS: usize = 15;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::math) enum Refusal {
    NotANumber,
    Comma,
    OutOfRange,
    NeedsQuotes,
}

pub(in crate::math) trait Decimal: Copy + PartialEq {
    const RANGE: &str;

    fn from_precise(value: I40F88) -> Option<Self>;

    /// `fixed` takes a decimal for halfway if its digits merely begin like those of halfway. With
    /// this many bits to spare, that does no harm.
    fn from_digits(text: &str) -> Option<Self> {
        Self::from_precise(text.parse().ok()?)
    }

    /// A last resort for a float whose neighbours disagree.
    fn from_short_float(_: f64) -> Option<Self> {
        None
    }

    fn from_text(text: &str) -> Result<Self, Refusal> {
        let text = text.trim();
        if text.contains(',') {
            return Err(Refusal::Comma);
        }
        // The float's parser only checks the form. It also knows `inf` and `NaN`, which lack digits.
        if text.parse::<f64>().is_err() || !text.contains(|c: char| c.is_ascii_digit()) {
            return Err(Refusal::NotANumber);
        }
        Self::from_digits(text).ok_or(Refusal::OutOfRange)
    }

    fn from_float(value: f64) -> Result<Self, Refusal> {
        if value.is_nan() {
            return Err(Refusal::NotANumber);
        }
        let precise = I40F88::checked_from_num(value).ok_or(Refusal::OutOfRange)?;
        let error = precise >> FLOAT_ERROR_BITS;
        let ends = [precise.saturating_sub(error), precise.saturating_add(error)];
        match ends.map(Self::from_precise) {
            [low, high] if low == high => low.ok_or(Refusal::OutOfRange),
            _ => Self::from_short_float(value).ok_or(Refusal::NeedsQuotes),
        }
    }
}

impl Decimal for Fx {
    const RANGE: &str = "-32768 to 32767.99998";

    fn from_precise(value: I40F88) -> Option<Self> {
        let margin = (value >> HALFWAY_MARGIN_BITS).to_bits().abs();
        nearest(value, 16, margin)
            .try_into()
            .ok()
            .map(Self::from_bits)
    }
}

impl Decimal for Wide {
    const RANGE: &str = "-2147483648 to 2147483647.9999999998";

    fn from_precise(value: I40F88) -> Option<Self> {
        nearest(value, 32, 0).try_into().ok().map(Self::from_bits)
    }

    /// A large float is coarser than a `Wide`, but still tells which short decimal it came from.
    fn from_short_float(value: f64) -> Option<Self> {
        let shortest = format!("{value:e}");
        let (digits, _) = shortest.split_once('e')?;
        let is_short = digits.bytes().filter(u8::is_ascii_digit).count() <= FLOAT_DIGITS;
        Self::from_digits(&shortest).filter(|_| is_short)
    }
}

/// The nearest number with so many fractional bits, or within `margin` of halfway the even one.
fn nearest(value: I40F88, fraction_bits: u32, margin: i128) -> i128 {
    let dropped_bits = I40F88::FRAC_NBITS - fraction_bits;
    let below = value.to_bits() >> dropped_bits;
    let past_halfway = value.to_bits() - (below << dropped_bits) - (1 << (dropped_bits - 1));
    if past_halfway.abs() <= margin {
        below + (below & 1)
    } else {
        below + i128::from(past_halfway > 0)
    }
}
