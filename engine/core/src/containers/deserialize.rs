//! Containers from a game's data files. Nothing is dropped in silence, and no size hint is believed.

use alloc::{format, string::String};
use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{
    BitSet, Full, Fx, List, Map, PagedList, Pool, Queue, Set, SpatialIndex, State, Text, Vec2,
};

/// Hands each element of a sequence to `add`, which may say what is wrong with it.
struct Elements<T, F> {
    add: F,
    element: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<(), String>> Visitor<'de> for Elements<T, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element()? {
            (self.add)(element).map_err(Error::custom)?;
        }
        Ok(())
    }
}

fn gather<'de, D: Deserializer<'de>, C: Default, T: Deserialize<'de>>(
    deserializer: D,
    add: impl Fn(&mut C, T) -> Result<(), String>,
) -> Result<C, D::Error> {
    let mut container = C::default();
    deserializer.deserialize_seq(Elements {
        add: |element| add(&mut container, element),
        element: PhantomData,
    })?;
    Ok(container)
}

fn too_many<const N: usize>(_: Full) -> String {
    format!("more elements than the bound of {N}")
}

fn repeated(what: &str, key: &impl State) -> String {
    format!("the {what} {} is repeated", key.inspect())
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for List<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        gather(deserializer, |list: &mut Self, item| {
            list.push(item).map_err(too_many::<N>)
        })
    }
}

impl<'de, T: State + Deserialize<'de>, const N: usize> Deserialize<'de> for PagedList<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        gather(deserializer, |list: &mut Self, item| {
            list.push(item).map_err(too_many::<N>)
        })
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Queue<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        List::deserialize(deserializer).map(Self::from)
    }
}

/// From a sequence of elements, which take the slots from 0 on in generation 0.
impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Pool<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        List::<T, N>::deserialize(deserializer).map(Self::from_iter)
    }
}

/// From a sequence in any order, without repeats.
impl<'de, T: State + Ord + Deserialize<'de>, const N: usize> Deserialize<'de> for Set<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        gather(deserializer, |set: &mut Self, item: T| {
            match set.contains(&item) {
                true => Err(repeated("element", &item)),
                false => set.insert(item).map(drop).map_err(too_many::<N>),
            }
        })
    }
}

/// From a sequence of numbers in any order, without repeats.
impl<'de, const N: usize> Deserialize<'de> for BitSet<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        gather(deserializer, |set: &mut Self, index| {
            match set.insert(index) {
                Ok(true) => Ok(()),
                Ok(false) => Err(repeated("number", &index)),
                Err(Full) => Err(format!("{index} is not below the bound of {N}")),
            }
        })
    }
}

struct Entries<K, V, const N: usize>(Map<K, V, N>);

impl<'de, K, V, const N: usize> Visitor<'de> for Entries<K, V, N>
where
    K: State + Ord + Deserialize<'de>,
    V: Deserialize<'de>,
{
    type Value = Map<K, V, N>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self::Value, A::Error> {
        while let Some(key) = entries.next_key::<K>()? {
            if self.0.contains_key(&key) {
                return Err(Error::custom(repeated("key", &key)));
            }
            let outcome = self.0.insert(key, entries.next_value()?);
            outcome.map_err(too_many::<N>).map_err(Error::custom)?;
        }
        Ok(self.0)
    }
}

/// From a map in any order, without repeated keys.
impl<'de, K, V, const N: usize> Deserialize<'de> for Map<K, V, N>
where
    K: State + Ord + Deserialize<'de>,
    V: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Self::new()))
    }
}

struct Characters<const N: usize>;

impl<const N: usize> Visitor<'_> for Characters<N> {
    type Value = Text<N>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Text<N>, E> {
        let len = text.len();
        (text.parse()).map_err(|Full| E::custom(format!("{len} bytes, more than the bound of {N}")))
    }
}

impl<'de, const N: usize> Deserialize<'de> for Text<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Characters)
    }
}

#[derive(Deserialize)]
#[serde(rename = "SpatialIndex", deny_unknown_fields)]
struct WrittenIndex<Side, Points> {
    cell: Side,
    points: Points,
}

/// From a `cell`, and `points` that are pairs of a position and a value, in any order.
impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for SpatialIndex<T, N>
where
    Fx: Deserialize<'de>,
    Vec2: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = WrittenIndex::<Fx, List<(Vec2, T), N>>::deserialize(deserializer)?;
        let mut index = Self::new(written.cell);
        index.rebuild(written.points).map_err(Error::custom)?;
        Ok(index)
    }
}
