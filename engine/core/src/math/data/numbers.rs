//! `Serialize` and `Deserialize` for numbers and angles.
#![expect(clippy::disallowed_types)]

use alloc::{format, string::ToString};
use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::decimal::{Decimal, Refusal};
use crate::{Angle, Fx, Wide};

/// An error quotes no more of a text than this.
const QUOTED_CHARS: usize = 48;

struct Number<T>(PhantomData<T>);

impl<T: Decimal> Number<T> {
    fn refuse<E: Error>(value: impl fmt::Debug, refusal: Refusal) -> E {
        let cause = match refusal {
            Refusal::NotANumber => "is not a decimal number such as -1.25",
            Refusal::Comma => "has a comma; write a decimal point, and no separator for thousands",
            Refusal::OutOfRange => &format!("is out of range; it must be from {}", T::RANGE),
            Refusal::NeedsQuotes => "has too many digits to read exactly; put it in quotes",
        };
        E::custom(format_args!("{value:?} {cause}"))
    }

    fn whole<E: Error>(value: impl fmt::Debug + fmt::Display) -> Result<T, E> {
        T::from_digits(&value.to_string()).ok_or_else(|| Self::refuse(value, Refusal::OutOfRange))
    }
}

impl<T: Decimal> Visitor<'_> for Number<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a number from {}", T::RANGE)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<T, E> {
        Self::whole(value)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<T, E> {
        Self::whole(value)
    }

    fn visit_i128<E: Error>(self, value: i128) -> Result<T, E> {
        Self::whole(value)
    }

    fn visit_u128<E: Error>(self, value: u128) -> Result<T, E> {
        Self::whole(value)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<T, E> {
        T::from_float(value).map_err(|refusal| Self::refuse(value, refusal))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text).map_err(|refusal| match text.char_indices().nth(QUOTED_CHARS) {
            Some((end, _)) => Self::refuse(format!("{}…", &text[..end]), refusal),
            None => Self::refuse(text, refusal),
        })
    }
}

/// Serialises as an `f64`, which holds every value exactly.
impl Serialize for Fx {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(Wide::from(*self).to_f64())
    }
}

/// Reads a number or a string to the nearest step. Both give the same bits for the same digits.
///
/// They are within 0.50001 steps, and with up to 6 decimal places are those of [`fx!`](crate::fx).
/// On rare occasions a number of 12 or more significant digits is refused unless it is in quotes.
impl<'de> Deserialize<'de> for Fx {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Number(PhantomData))
        } else {
            deserializer.deserialize_f64(Number(PhantomData))
        }
    }
}

/// Serialises as a decimal in a string, since no float holds it. A binary format gets the bits.
impl Serialize for Wide {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_i64(self.to_bits());
        }
        // `Display` prints some neighbours alike. Ten places tell all of them apart.
        match self.to_string() {
            short if short.parse() == Ok(*self) => serializer.serialize_str(&short),
            _ => serializer.serialize_str(&format!("{self:.10}")),
        }
    }
}

/// Reads a string as `parse` does, and a number of up to 15 significant digits to the same bits.
///
/// Put a longer number in quotes: a float may have lost what decides its last bits.
impl<'de> Deserialize<'de> for Wide {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Number(PhantomData))
        } else {
            i64::deserialize(deserializer).map(Self::from_bits)
        }
    }
}

/// Serialises as exact degrees, from 0 to just under 360.
impl Serialize for Angle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_degrees().serialize(serializer)
    }
}

/// Reads degrees as an [`Fx`], and wraps them. The angle is within 0.502 steps.
impl<'de> Deserialize<'de> for Angle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Fx::deserialize(deserializer).map(Self::from_fx_degrees)
    }
}
