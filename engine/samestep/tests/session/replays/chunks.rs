//! Takes a replay apart and seals it again, as docs/replays.md describes, to forge well-formed files.

use twox_hash::XxHash3_64;

pub const HEADER: u8 = 1;
pub const TICKS: u8 = 3;
pub const OUTCOME: u8 = 4;
pub const KEYFRAME: u8 = 5;
pub const PATCHED_KEYFRAME: u8 = 7;
const PREAMBLE: &[u8] = b"SSREPLAY\x01\x00";

/// A kind and a body.
pub type Chunk = (u8, Vec<u8>);

pub fn split(file: &[u8]) -> Vec<Chunk> {
    let (mut rest, mut chunks) = (file.strip_prefix(PREAMBLE).unwrap(), Vec::new());
    while !rest.is_empty() {
        let length = u32::from_le_bytes(rest[1..5].try_into().unwrap()) as usize;
        chunks.push((rest[0], rest[7..7 + length].to_vec()));
        rest = &rest[7 + length + 4..];
    }
    chunks
}

pub fn seal(chunks: &[Chunk]) -> Vec<u8> {
    let (mut file, mut check) = (PREAMBLE.to_vec(), 0u32);
    for (kind, body) in chunks {
        let start = file.len();
        file.push(*kind);
        file.extend((body.len() as u32).to_le_bytes());
        file.extend((XxHash3_64::oneshot(&file[start..]) as u16).to_le_bytes());
        file.extend(body);
        check = XxHash3_64::oneshot_with_seed(check.into(), &file[start..]) as u32;
        file.extend(check.to_le_bytes());
    }
    file
}

/// The position of the `number`th chunk of a kind, counted from 0.
pub fn position(chunks: &[Chunk], kind: u8, number: usize) -> usize {
    (0..chunks.len())
        .filter(|&index| chunks[index].0 == kind)
        .nth(number)
        .unwrap()
}
