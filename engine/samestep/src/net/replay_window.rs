//! Tells a numbered datagram from its copies.

const WORDS: usize = 16;

/// Remembers about the last thousand numbers, as a ring of bits. Older ones count as seen.
#[derive(Default)]
pub(super) struct ReplayWindow {
    newest_word: u32,
    seen: [u64; WORDS],
}

impl ReplayWindow {
    /// Notes `number`, and returns whether it is new.
    pub fn insert(&mut self, number: u32) -> bool {
        let word = number / u64::BITS;
        if word + WORDS as u32 <= self.newest_word {
            return false;
        }
        for entered in (self.newest_word + 1..=word).take(WORDS) {
            self.seen[entered as usize % WORDS] = 0;
        }
        self.newest_word = self.newest_word.max(word);
        let (bits, bit) = (&mut self.seen[word as usize % WORDS], 1 << (number % 64));
        let is_new = *bits & bit == 0;
        *bits |= bit;
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_number_passes_once_in_any_order_until_it_is_too_old() {
        let mut window = ReplayWindow::default();
        let numbers = [5, 900, 4, 5, 900, 1029, 4, 901, 6, u32::MAX, 1030, u32::MAX];
        let passed: Vec<_> = numbers.into_iter().filter(|&n| window.insert(n)).collect();
        assert_eq!(passed, [5, 900, 4, 1029, 901, u32::MAX]);
    }
}
