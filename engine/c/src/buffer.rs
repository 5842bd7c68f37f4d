//! Bytes that C can use as a struct.

/// As strictly aligned as any integer of C's.
pub type Block = u128;

/// Like a `Vec<u8>` that is aligned as a [`Block`], and doesn't clear memory that it has had before.
#[derive(Default)]
pub struct Buffer {
    blocks: Vec<Block>,
    len: usize,
}

impl Buffer {
    /// Bytes that it gains are zeros, or what it once held there.
    pub fn set_len(&mut self, len: usize) {
        let blocks = len.div_ceil(size_of::<Block>());
        if blocks > self.blocks.len() {
            self.blocks.resize(blocks, 0);
        }
        self.len = len;
    }

    pub fn assign(&mut self, bytes: &[u8]) {
        self.set_len(bytes.len());
        self.bytes_mut().copy_from_slice(bytes);
    }

    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.blocks)[..self.len]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.blocks)[..self.len]
    }
}
