//! `Serialize` and `Deserialize` for vectors and polygons.

use core::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{ConvexPolygon, Fx, List, PolygonError, Vec2, Vec3};

macro_rules! vector {
    ($type:ident, $n:literal, $forms:literal, $($axis:ident),+) => {
        /// Serialises as an array, as glam's vectors do.
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.to_array().serialize(serializer)
            }
        }

        #[doc = concat!("Reads `", $forms, "`.")]
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                #[derive(Deserialize)]
                #[serde(deny_unknown_fields)]
                struct Named {
                    $($axis: Fx),+
                }

                struct Either;

                impl<'de> Visitor<'de> for Either {
                    type Value = $type;

                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        write!(f, "{} numbers, as {}", $n, $forms)
                    }

                    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<$type, A::Error> {
                        parts(seq, &self).map($type::from_array)
                    }

                    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<$type, A::Error> {
                        let named = Named::deserialize(MapAccessDeserializer::new(map))?;
                        Ok($type::new($(named.$axis),+))
                    }
                }

                if deserializer.is_human_readable() {
                    deserializer.deserialize_any(Either)
                } else {
                    deserializer.deserialize_tuple($n, Either)
                }
            }
        }
    };
}

vector!(Vec2, 2, r#"[1, 2] or {"x": 1, "y": 2}"#, x, y);
vector!(Vec3, 3, r#"[1, 2, 3] or {"x": 1, "y": 2, "z": 3}"#, x, y, z);

/// Counts what is left over too, since `[1,5, 2]` with a decimal comma has one number too many.
fn parts<'de, A: SeqAccess<'de>, const N: usize>(
    mut seq: A,
    expected: &impl Visitor<'de>,
) -> Result<[Fx; N], A::Error> {
    let mut parts = [Fx::ZERO; N];
    for (count, part) in parts.iter_mut().enumerate() {
        *part = (seq.next_element()?).ok_or_else(|| Error::invalid_length(count, expected))?;
    }
    let mut count = N;
    while seq.next_element::<IgnoredAny>()?.is_some() {
        count = count.saturating_add(1);
    }
    if count > N {
        return Err(Error::invalid_length(count, expected));
    }
    Ok(parts)
}

/// Serialises as a list of vertices.
impl<const N: usize> Serialize for ConvexPolygon<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.vertices().serialize(serializer)
    }
}

/// Reads a list of vertices, and checks it as [`ConvexPolygon::new`] does.
impl<'de, const N: usize> Deserialize<'de> for ConvexPolygon<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Vertices)
    }
}

struct Vertices<const N: usize>;

impl<'de, const N: usize> Visitor<'de> for Vertices<N> {
    type Value = ConvexPolygon<N>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of 3 to {N} vertices")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut vertices = List::<Vec2, N>::new();
        while let Some(vertex) = seq.next_element()? {
            (vertices.push(vertex)).map_err(|_| Error::custom(PolygonError::TooMany(N)))?;
        }
        ConvexPolygon::new(&vertices).map_err(Error::custom)
    }
}
