//! The length in front of a bounded container: as narrow as the bound allows.

use alloc::vec::Vec;

use super::DecodeError;

pub const fn width(bound: usize) -> usize {
    assert!(bound as u64 <= u32::MAX as u64, "a bound must fit in a u32");
    match bound {
        0..=0xff => 1,
        0x100..=0xffff => 2,
        _ => 4,
    }
}

pub fn encode<const N: usize>(length: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(&(length as u32).to_le_bytes()[..const { width(N) }]);
}

pub fn decode<const N: usize>(input: &mut &[u8]) -> Result<usize, DecodeError> {
    let width = const { width(N) };
    let mut bytes = [0; 4];
    bytes[..width].copy_from_slice(input.split_off(..width).ok_or(DecodeError::Truncated)?);
    match u32::from_le_bytes(bytes) as usize {
        length if length <= N => Ok(length),
        _ => Err(DecodeError::TooLong),
    }
}
