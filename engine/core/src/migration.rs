//! Reads what another build of a game has saved, field by field.

#![allow(missing_docs, reason = "only `OldSave` is part of the API")]

use alloc::{format, string::String, vec, vec::Vec};

use crate::state::{Field, Layout, Shape, length};
use crate::{SetupError, State, from_bytes};

/// That of a state which can be sent to a joiner.
const MAX_OUTPUT_BYTES: usize = 128 << 20;
/// A layout takes far more memory than bytes. This holds some 50,000 fields.
const MAX_LAYOUT_BYTES: usize = 1 << 20;
/// A real value takes a few steps for each byte. A made-up layout could ask for any number.
const STEPS_PER_BYTE: u64 = 256;
const FREE_STEPS: u64 = 1 << 24;

/// What an earlier build saved, for [`Game::migrate`](crate::Game::migrate).
pub struct OldSave<'a> {
    #[doc(hidden)]
    pub rules_version: u32,
    #[doc(hidden)]
    pub state: Stored<'a>,
    #[doc(hidden)]
    pub setup: Stored<'a>,
}

impl OldSave<'_> {
    /// The [`RULES_VERSION`](crate::Game::RULES_VERSION) of the build that saved it.
    pub fn rules_version(&self) -> u32 {
        self.rules_version
    }

    /// Reads a field of the old state, such as `"world.units"`, or all of it for `""`. `T` needs only
    /// the fields that you want.
    ///
    /// # Errors
    ///
    /// If there is no such field, or it doesn't fit `T`. The message names the field.
    pub fn state<T: State>(&self, path: &str) -> Result<T, SetupError> {
        self.state.read(path)
    }

    /// The same for the old setup.
    ///
    /// # Errors
    ///
    /// As for [`state`](Self::state).
    pub fn setup<T: State>(&self, path: &str) -> Result<T, SetupError> {
        self.setup.read(path)
    }
}

/// What [`Stored`] needs beside the `bytes` of a value with this layout.
pub fn describe(layout: &Layout, bytes: &[u8]) -> Vec<u8> {
    let mut survey = Walk::new(bytes, &[]);
    if layout.has_unsized_part() {
        // A value that doesn't decode again is refused when it is read.
        let _ = survey.skip(layout, 0);
    }
    let mut out = Vec::new();
    (survey.measured.len() as u32).encode(&mut out);
    State::encode_slice(&survey.measured, &mut out);
    layout.write(&mut out);
    out
}

/// An encoded value, with the layout that its type had.
pub struct Stored<'a> {
    /// What messages call it.
    name: &'static str,
    layout: Layout,
    /// The start and the end of each part whose length no layout tells, in order.
    extents: Vec<(u32, u32)>,
    bytes: &'a [u8],
}

impl<'a> Stored<'a> {
    pub fn new(
        name: &'static str,
        mut description: &[u8],
        bytes: &'a [u8],
    ) -> Result<Self, SetupError> {
        let input = &mut description;
        let mut read = || {
            let count = u32::decode(input).ok()?;
            let extents = State::decode_slice(input, count as usize).ok()?;
            (input.len() <= MAX_LAYOUT_BYTES).then_some(())?;
            Some((extents, Layout::read(input, 0).ok()?))
        };
        let (extents, layout) =
            read().ok_or_else(|| SetupError::new(format!("the {name}'s layout is damaged")))?;
        Ok(Self {
            name,
            layout,
            extents,
            bytes,
        })
    }

    pub fn read<T: State>(&self, path: &str) -> Result<T, SetupError> {
        let layout = T::layout();
        let bytes = self.convert(path, &layout)?;
        from_bytes(&bytes).map_err(|_| {
            let fault = Walk::new(&bytes, &[]).skip(&layout, 0).err();
            self.explain(path, fault.unwrap_or_else(|| Fault::new(REFUSED)))
        })
    }

    /// The encoding of the field at `path` as a value with the `new` layout.
    pub fn convert(&self, path: &str, new: &Layout) -> Result<Vec<u8>, SetupError> {
        let mut walk = Walk::new(self.bytes, &self.extents);
        let mut convert = || {
            let (mut old, mut at, mut out) = (&self.layout, 0, Vec::new());
            for name in path.split('.').filter(|name| !name.is_empty()) {
                let missing = || Fault::new("is not in the save");
                let Shape::Record(fields) = &old.shape else {
                    return Err(missing());
                };
                let index = fields.iter().position(|field| field.name == name);
                let index = index.ok_or_else(missing)?;
                (old, at) = (&fields[index].layout, walk.starts(fields, at)?[index]);
            }
            walk.convert(old, new, at, &mut out).map(|_| out)
        };
        convert().map_err(|fault| self.explain(path, fault))
    }

    fn explain(&self, path: &str, fault: Fault) -> SetupError {
        let path = format!("{path}{}", fault.path).replace(char::is_control, "?");
        let (name, cause) = (self.name, fault.cause.replace(char::is_control, "?"));
        SetupError::new(match path.trim_start_matches('.') {
            "" => format!("the {name} {cause}"),
            path => format!("the {name}'s field `{path}` {cause}"),
        })
    }
}

const DAMAGED: &str = "is damaged";
const REFUSED: &str = "holds a value that its type refuses";

struct Fault {
    path: String,
    cause: String,
}

impl Fault {
    fn new(cause: impl Into<String>) -> Self {
        let (path, cause) = (String::new(), cause.into());
        Self { path, cause }
    }

    fn in_field(mut self, field: &Field) -> Self {
        self.path = format!(".{}{}", field.name, self.path);
        self
    }

    fn in_element(mut self, index: usize) -> Self {
        self.path = format!("[{index}]{}", self.path);
        self
    }
}

/// A pass over encoded bytes. Its methods take where a value starts, and return where it ends.
struct Walk<'a> {
    bytes: &'a [u8],
    extents: &'a [(u32, u32)],
    measured: Vec<(u32, u32)>,
    steps_left: u64,
}

impl<'a> Walk<'a> {
    fn new(bytes: &'a [u8], extents: &'a [(u32, u32)]) -> Self {
        Self {
            bytes,
            extents,
            measured: Vec::new(),
            steps_left: FREE_STEPS + STEPS_PER_BYTE * bytes.len() as u64,
        }
    }

    fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        let left = self.steps_left.checked_sub(steps as u64);
        self.steps_left = left.ok_or_else(|| Fault::new("takes too long to read"))?;
        Ok(())
    }

    fn take(&self, at: usize, length: usize) -> Result<&'a [u8], Fault> {
        (self.bytes.get(at..).and_then(|rest| rest.get(..length)))
            .ok_or_else(|| Fault::new(DAMAGED))
    }

    fn integer(&self, at: usize, bytes: usize, is_signed: bool) -> Result<i128, Fault> {
        let mut all = [0; 16];
        all[16 - bytes..].copy_from_slice(self.take(at, bytes)?);
        let shift = 128 - 8 * bytes;
        Ok(match is_signed {
            true => i128::from_le_bytes(all) >> shift,
            false => (u128::from_le_bytes(all) >> shift) as i128,
        })
    }

    /// The length of a list or a side of a grid, and where that ends.
    fn length(&self, bound: u32, at: usize) -> Result<(usize, usize), Fault> {
        let width = length::width(bound as usize);
        Ok((self.integer(at, width, false)? as usize, at + width))
    }

    fn convert_length(
        &self,
        [old, new]: [u32; 2],
        at: usize,
        out: &mut Vec<u8>,
    ) -> Result<(usize, usize), Fault> {
        let (length, end) = self.length(old, at)?;
        if length > new as usize {
            return Err(Fault::new(format!(
                "has {length} elements, and now takes {new}"
            )));
        }
        out.extend_from_slice(&(length as u32).to_le_bytes()[..length::width(new as usize)]);
        Ok((length, end))
    }

    fn variant<'v>(&self, variants: &'v [Field], at: usize) -> Result<&'v Field, Fault> {
        (variants.get(usize::from(self.take(at, 1)?[0]))).ok_or_else(|| Fault::new(DAMAGED))
    }

    /// Where each field starts, and then where the last ends.
    fn starts(&mut self, fields: &[Field], mut at: usize) -> Result<Vec<usize>, Fault> {
        let mut starts = Vec::from([at]);
        for field in fields {
            at = (self.skip(&field.layout, at)).map_err(|fault| fault.in_field(field))?;
            starts.push(at);
        }
        Ok(starts)
    }

    fn skip(&mut self, layout: &Layout, at: usize) -> Result<usize, Fault> {
        self.spend(1)?;
        if let Some(check) = layout.check {
            let mut rest = self.bytes.get(at..).unwrap_or_default();
            check(&mut rest).map_err(|_| Fault::new(REFUSED))?;
            if let Shape::Opaque(_, size) = layout.shape {
                let end = self.bytes.len() - rest.len();
                (self.measured).extend(size.is_none().then_some((at as u32, end as u32)));
                return Ok(end);
            }
        }
        match &layout.shape {
            Shape::Option(inner) => match self.take(at, 1)? {
                [0] => Ok(at + 1),
                _ => self.skip(inner, at + 1),
            },
            Shape::Array(count, element) => self.skip_elements(element, *count as usize, at),
            Shape::List {
                bound,
                prefix,
                element,
            } => {
                let (count, at) = self.length(*bound, at)?;
                let prefixes = self.take(at, count.saturating_mul((*prefix).into()))?;
                self.skip_elements(element, count, at + prefixes.len())
            }
            Shape::Grid {
                bounds, element, ..
            } => {
                let (width, at) = self.length(bounds[0], at)?;
                let (height, at) = self.length(bounds[1], at)?;
                self.skip_elements(element, width.saturating_mul(height), at)
            }
            Shape::Record(fields) => fields.iter().try_fold(at, |at, field| {
                (self.skip(&field.layout, at)).map_err(|fault| fault.in_field(field))
            }),
            Shape::Enum(variants) => {
                let variant = self.variant(variants, at)?;
                (self.skip(&variant.layout, at + 1)).map_err(|fault| fault.in_field(variant))
            }
            Shape::Integer { .. } | Shape::Opaque(..) => {
                let extent = || {
                    let index = (self.extents).binary_search_by_key(&at, |it| it.0 as usize);
                    (self.extents[index.ok()?].1 as usize).checked_sub(at)
                };
                let size = layout.size.or_else(extent).unwrap_or(usize::MAX);
                Ok(at + self.take(at, size)?.len())
            }
        }
    }

    fn skip_elements(&mut self, element: &Layout, count: usize, at: usize) -> Result<usize, Fault> {
        if let (Shape::Integer { .. }, Some(size)) = (&element.shape, element.size) {
            return Ok(at + self.take(at, size.saturating_mul(count))?.len());
        }
        (0..count).try_fold(at, |at, index| {
            (self.skip(element, at)).map_err(|fault| fault.in_element(index))
        })
    }

    fn convert(
        &mut self,
        old: &Layout,
        new: &Layout,
        at: usize,
        out: &mut Vec<u8>,
    ) -> Result<usize, Fault> {
        self.spend(1)?;
        if out.len() > MAX_OUTPUT_BYTES {
            return Err(Fault::new("makes it larger than 128 MiB"));
        }
        let is_same_type = match (&old.shape, &new.shape) {
            (Shape::Opaque(old, _), Shape::Opaque(new, _)) => old == new,
            _ => old.hash == new.hash,
        };
        if is_same_type {
            let end = self.skip(old, at)?;
            out.extend_from_slice(self.take(at, end - at)?);
            return Ok(end);
        }
        match (&old.shape, &new.shape) {
            (
                &Shape::Integer { bytes, is_signed },
                &Shape::Integer {
                    bytes: new_bytes,
                    is_signed: is_now_signed,
                },
            ) => {
                let (value, span) = (
                    self.integer(at, bytes.into(), is_signed)?,
                    1i128 << (8 * new_bytes),
                );
                let least = -span / 2 * i128::from(is_now_signed);
                if !(least..least + span).contains(&value) {
                    return Err(Fault::new(format!("is {value}, too much for its new type")));
                }
                out.extend_from_slice(&value.to_le_bytes()[..new_bytes.into()]);
                Ok(at + usize::from(bytes))
            }
            (Shape::Option(old), Shape::Option(new)) => {
                let tag = self.take(at, 1)?[0];
                out.push(tag);
                match tag {
                    0 => Ok(at + 1),
                    _ => self.convert(old, new, at + 1, out),
                }
            }
            (_, Shape::Option(new)) => {
                out.push(1);
                self.convert(old, new, at, out)
            }
            (Shape::Array(count, old), Shape::Array(new_count, new)) if count == new_count => {
                self.convert_elements([old, new], *count as usize, at, out)
            }
            (
                Shape::List {
                    bound,
                    prefix,
                    element: old,
                },
                Shape::List {
                    bound: new_bound,
                    prefix: new_prefix,
                    element: new,
                },
            ) if prefix == new_prefix => {
                let (count, at) = self.convert_length([*bound, *new_bound], at, out)?;
                let prefixes = self.take(at, count.saturating_mul((*prefix).into()))?;
                out.extend_from_slice(prefixes);
                self.convert_elements([old, new], count, at + prefixes.len(), out)
            }
            (
                Shape::Grid {
                    bounds,
                    tile,
                    element: old,
                },
                Shape::Grid {
                    bounds: new_bounds,
                    tile: new_tile,
                    element: new,
                },
            ) => {
                let (width, at) = self.convert_length([bounds[0], new_bounds[0]], at, out)?;
                let (height, at) = self.convert_length([bounds[1], new_bounds[1]], at, out)?;
                match tile == new_tile {
                    true => {
                        self.convert_elements([old, new], width.saturating_mul(height), at, out)
                    }
                    false => {
                        self.retile([(old, *tile), (new, *new_tile)], [width, height], at, out)
                    }
                }
            }
            (Shape::Record(old), Shape::Record(new)) => self.convert_record(old, new, at, out),
            (Shape::Enum(old), Shape::Enum(new)) => {
                let variant = self.variant(old, at)?;
                self.spend(new.len())?;
                let tag = (new.iter().position(|it| it.name == variant.name)).or_else(|| {
                    (new.iter()).position(|it| it.earlier_names.contains(&variant.name.as_str()))
                });
                let tag = tag.ok_or_else(|| {
                    let name = &variant.name;
                    Fault::new(format!(
                        "is `{name}`, which is no variant any more; mark one with #[state(was = \"{name}\")]"
                    ))
                })?;
                out.push(tag as u8);
                (self.convert(&variant.layout, &new[tag].layout, at + 1, out))
                    .map_err(|fault| fault.in_field(&new[tag]))
            }
            _ => Err(Fault::new(
                "had another type; give it a new name and a default, and fill it in `Game::migrate`",
            )),
        }
    }

    fn convert_elements(
        &mut self,
        [old, new]: [&Layout; 2],
        count: usize,
        at: usize,
        out: &mut Vec<u8>,
    ) -> Result<usize, Fault> {
        if old.hash == new.hash {
            let end = self.skip_elements(old, count, at)?;
            out.extend_from_slice(self.take(at, end - at)?);
            return Ok(end);
        }
        (0..count).try_fold(at, |at, index| {
            (self.convert(old, new, at, out)).map_err(|fault| fault.in_element(index))
        })
    }

    /// A grid's tiles are smaller when its cells are larger.
    fn retile(
        &mut self,
        [(old, old_tile), (new, new_tile)]: [(&Layout, [u32; 2]); 2],
        size: [usize; 2],
        mut at: usize,
        out: &mut Vec<u8>,
    ) -> Result<usize, Fault> {
        let count = size[0].saturating_mul(size[1]);
        self.take(at, count)?;
        let mut starts = vec![0; count];
        for place in tile_order(size, old_tile) {
            starts[place] = at as u32;
            at = self.skip(old, at)?;
        }
        for place in tile_order(size, new_tile) {
            (self.convert(old, new, starts[place] as usize, out))
                .map_err(|fault| fault.in_element(place))?;
        }
        Ok(at)
    }

    fn convert_record(
        &mut self,
        old: &[Field],
        new: &[Field],
        at: usize,
        out: &mut Vec<u8>,
    ) -> Result<usize, Fault> {
        let starts = self.starts(old, at)?;
        for field in new {
            self.spend(old.len() / 4)?;
            let mut names = [&*field.name]
                .into_iter()
                .chain(field.earlier_names.iter().copied());
            let found = names.find_map(|name| old.iter().position(|it| it.name == name));
            match (found, field.default) {
                (Some(index), _) => self
                    .convert(&old[index].layout, &field.layout, starts[index], out)
                    .map(drop),
                (None, Some(write_default)) => {
                    write_default(out);
                    Ok(())
                }
                // Such as scratch memory, which has nothing to be filled in.
                (None, None) if field.layout.size == Some(0) => Ok(()),
                (None, None) => Err(Fault::new(
                    "is not in the save; mark it with #[state(default)] or #[state(was = \"…\")]",
                )),
            }
            .map_err(|fault| fault.in_field(field))?;
        }
        Ok(starts[old.len()])
    }
}

/// The places of a grid's cells, counted row by row, in the order of their tiles.
fn tile_order([width, height]: [usize; 2], tile: [u32; 2]) -> impl Iterator<Item = usize> {
    let spans = |length: usize, step: u32| {
        let starts = (0..length).step_by(step as usize);
        starts.map(move |start| start..length.min(start.saturating_add(step as usize)))
    };
    let tiles = spans(height, tile[1])
        .flat_map(move |rows| spans(width, tile[0]).map(move |columns| (rows.clone(), columns)));
    tiles.flat_map(move |(rows, columns)| {
        rows.flat_map(move |y| columns.clone().map(move |x| y * width + x))
    })
}
