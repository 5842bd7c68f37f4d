//! [`State`] for the language's own types.
//!
//! Every implementation is `do_not_recommend`: a list of them would bury the advice in the error
//! for a type that is not a state.

use alloc::{boxed::Box, vec, vec::Vec};

use super::{
    Checksummer, Comparison, DecodeError, Field, Layout, Schema, Shape, State, Value,
    encode_fixed_slice,
};

macro_rules! integers {
    ($($int:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl State for $int {
            const MAX_BYTES: usize = size_of::<$int>();
            const IS_FIXED_SIZE: bool = true;

            #[inline]
            fn duplicate(&self) -> Self {
                *self
            }

            #[inline]
            fn copy_from(&mut self, source: &Self) {
                *self = *source;
            }

            #[inline]
            fn encode(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
                let (bytes, rest) = input.split_first_chunk().ok_or(DecodeError::Truncated)?;
                *input = rest;
                Ok(Self::from_le_bytes(*bytes))
            }

            fn layout() -> Layout {
                let (bytes, is_signed) = (size_of::<$int>() as u8, $int::MIN != 0);
                Layout::new(Shape::Integer { bytes, is_signed })
            }

            fn describe(schema: &mut Schema) {
                schema.name(stringify!($int));
            }

            fn inspect(&self) -> Value {
                Value::Integer(i128::from(*self))
            }

            #[inline]
            fn copy_slice(target: &mut [Self], source: &[Self]) {
                target.copy_from_slice(source);
            }

            #[inline]
            fn encode_slice(values: &[Self], out: &mut Vec<u8>) {
                if cfg!(target_endian = "little") {
                    out.extend_from_slice(bytemuck::cast_slice(values));
                } else {
                    out.extend(values.iter().flat_map(|value| value.to_le_bytes()));
                }
            }

            #[inline]
            fn encode_fixed(&self, out: &mut [u8]) {
                out.copy_from_slice(&self.to_le_bytes());
            }

            fn stream_slice(values: &[Self], out: &mut Checksummer) {
                if cfg!(target_endian = "little") {
                    out.write(bytemuck::cast_slice(values));
                } else {
                    values.iter().for_each(|value| value.stream(out));
                }
            }

            fn decode_slice(input: &mut &[u8], count: usize) -> Result<Vec<Self>, DecodeError> {
                let size = count.saturating_mul(Self::MAX_BYTES);
                let bytes = input.split_off(..size).ok_or(DecodeError::Truncated)?;
                Ok(bytes.as_chunks().0.iter().copied().map(Self::from_le_bytes).collect())
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, i8, i16, i32, i64);

#[diagnostic::do_not_recommend]
impl State for () {
    const MAX_BYTES: usize = 0;
    const IS_FIXED_SIZE: bool = true;

    fn duplicate(&self) -> Self {}

    fn copy_from(&mut self, _source: &Self) {}

    fn encode(&self, _out: &mut Vec<u8>) {}

    #[inline]
    fn encode_fixed(&self, _out: &mut [u8]) {}

    fn decode(_input: &mut &[u8]) -> Result<Self, DecodeError> {
        Ok(())
    }

    fn layout() -> Layout {
        Layout::record(Vec::new())
    }

    fn describe(schema: &mut Schema) {
        schema.name("unit");
    }

    fn inspect(&self) -> Value {
        Value::Unit
    }
}

#[diagnostic::do_not_recommend]
impl State for bool {
    const MAX_BYTES: usize = 1;
    const IS_FIXED_SIZE: bool = true;

    #[inline]
    fn duplicate(&self) -> Self {
        *self
    }

    #[inline]
    fn copy_from(&mut self, source: &Self) {
        *self = *source;
    }

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    #[inline]
    fn encode_fixed(&self, out: &mut [u8]) {
        out[0] = u8::from(*self);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        match u8::decode(input)? {
            0 => Ok(false),
            1 => Ok(true),
            _ => Err(DecodeError::Invalid),
        }
    }

    fn describe(schema: &mut Schema) {
        schema.name("bool");
    }

    fn inspect(&self) -> Value {
        Value::Bool(*self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: State, const N: usize> State for [T; N] {
    const MAX_BYTES: usize = T::MAX_BYTES.saturating_mul(N);
    const IS_FIXED_SIZE: bool = T::IS_FIXED_SIZE;

    fn duplicate(&self) -> Self {
        self.each_ref().map(T::duplicate)
    }

    fn copy_from(&mut self, source: &Self) {
        T::copy_slice(self, source);
    }

    fn encode(&self, out: &mut Vec<u8>) {
        T::encode_slice(self, out);
    }

    #[inline]
    fn encode_fixed(&self, out: &mut [u8]) {
        encode_fixed_slice(self, out);
    }

    fn stream(&self, out: &mut Checksummer) {
        T::stream_slice(self, out);
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        // Inputs are decoded on every tick and must not allocate. A large array would crowd the stack.
        if size_of::<Self>() > 256 {
            return Self::try_from(T::decode_slice(input, N)?).map_err(|_| DecodeError::Invalid);
        }
        let mut failure = Ok(());
        let elements: [Option<T>; N] = core::array::from_fn(|_| {
            failure.as_ref().ok()?;
            T::decode(input).map_err(|error| failure = Err(error)).ok()
        });
        failure.map(|()| elements.map(|element| element.expect("none has failed")))
    }

    fn layout() -> Layout {
        Layout::new(Shape::Array(N as u32, T::layout().into()))
    }

    fn describe(schema: &mut Schema) {
        T::describe(schema.name("array").bound(N));
    }

    fn inspect(&self) -> Value {
        Value::List(self.iter().map(T::inspect).collect())
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        out.elements(self, other, |index| [index]);
    }
}

#[diagnostic::do_not_recommend]
impl<T: State> State for Option<T> {
    const MAX_BYTES: usize = T::MAX_BYTES.saturating_add(1);

    fn duplicate(&self) -> Self {
        self.as_ref().map(T::duplicate)
    }

    fn copy_from(&mut self, source: &Self) {
        match (self, source) {
            (Some(target), Some(source)) => target.copy_from(source),
            (target, _) => *target = source.duplicate(),
        }
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.is_some().encode(out);
        if let Some(value) = self {
            value.encode(out);
        }
    }

    fn stream(&self, out: &mut Checksummer) {
        self.is_some().stream(out);
        if let Some(value) = self {
            value.stream(out);
        }
    }

    fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
        bool::decode(input)?.then(|| T::decode(input)).transpose()
    }

    fn layout() -> Layout {
        Layout::new(Shape::Option(T::layout().into()))
    }

    fn describe(schema: &mut Schema) {
        T::describe(schema.name("option"));
    }

    fn inspect(&self) -> Value {
        Value::Option(self.as_ref().map(|value| Box::new(value.inspect())))
    }

    fn compare(&self, other: &Self, out: &mut Comparison) {
        match (self, other) {
            (Some(ours), Some(theirs)) => out.whole(ours, theirs),
            _ => out.values(&self.inspect(), &other.inspect()),
        }
    }
}

macro_rules! tuple {
    ($count:literal: $($element:ident $index:tt),*) => {
        #[diagnostic::do_not_recommend]
        impl<$($element: State),*> State for ($($element),*) {
            const MAX_BYTES: usize = 0usize$(.saturating_add($element::MAX_BYTES))*;
            const IS_FIXED_SIZE: bool = $($element::IS_FIXED_SIZE)&*;

            fn duplicate(&self) -> Self {
                ($(self.$index.duplicate()),*)
            }

            fn copy_from(&mut self, source: &Self) {
                $(self.$index.copy_from(&source.$index);)*
            }

            fn encode(&self, out: &mut Vec<u8>) {
                $(self.$index.encode(out);)*
            }

            #[inline]
            fn encode_fixed(&self, out: &mut [u8]) {
                $(
                    let (part, out) = out.split_at_mut($element::MAX_BYTES);
                    self.$index.encode_fixed(part);
                )*
                debug_assert!(out.is_empty());
            }

            fn stream(&self, out: &mut Checksummer) {
                $(self.$index.stream(out);)*
            }

            fn decode(input: &mut &[u8]) -> Result<Self, DecodeError> {
                Ok(($($element::decode(input)?),*))
            }

            fn layout() -> Layout {
                Layout::record(vec![$(Field::new(stringify!($index), &[], None, $element::layout())),*])
            }

            fn describe(schema: &mut Schema) {
                schema.name("tuple").bound($count);
                $($element::describe(schema);)*
            }

            fn inspect(&self) -> Value {
                Value::List(vec![$(self.$index.inspect()),*])
            }

            fn compare(&self, other: &Self, out: &mut Comparison) {
                $(out.field(concat!("[", $index, "]"), &self.$index, &other.$index);)*
            }
        }
    };
}

tuple!(2: A 0, B 1);
tuple!(3: A 0, B 1, C 2);
