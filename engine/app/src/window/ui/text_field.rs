//! One line of text that is being edited.

use super::Key;

#[derive(Clone, Debug)]
pub struct TextField {
    text: String,
    /// In bytes, and always between two characters.
    caret: usize,
    max_bytes: usize,
    is_secret: bool,
    is_selected: bool,
}

impl TextField {
    pub fn new(text: &str, max_bytes: usize) -> Self {
        let mut field = Self {
            text: String::new(),
            caret: 0,
            max_bytes,
            is_secret: false,
            is_selected: false,
        };
        field.insert(text);
        field
    }

    /// An empty field that shows dots.
    pub fn secret(max_bytes: usize) -> Self {
        Self {
            is_secret: true,
            ..Self::new("", max_bytes)
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether all of the text is selected, so that the next edit replaces it.
    pub fn is_selected(&self) -> bool {
        self.is_selected
    }

    /// What to show before the caret and after it.
    pub fn shown(&self) -> [String; 2] {
        let (before, after) = self.text.split_at(self.caret);
        [before, after].map(|part| {
            if self.is_secret {
                "•".repeat(part.chars().count())
            } else {
                part.to_owned()
            }
        })
    }

    /// Inserts as many whole characters as fit. Line breaks and other controls are left out.
    pub fn insert(&mut self, text: &str) {
        self.remove_selection();
        for character in text.chars().filter(|character| !character.is_control()) {
            if self.text.len() + character.len_utf8() > self.max_bytes {
                break;
            }
            self.text.insert(self.caret, character);
            self.caret += character.len_utf8();
        }
    }

    pub fn press(&mut self, key: Key) {
        if matches!(key, Key::Backspace | Key::Delete) && self.remove_selection() {
            return;
        }
        let (before, after) = self.text.split_at(self.caret);
        let previous = self.caret - before.chars().next_back().map_or(0, char::len_utf8);
        let next = self.caret + after.chars().next().map_or(0, char::len_utf8);
        match key {
            Key::Left => self.caret = previous,
            Key::Right => self.caret = next,
            Key::Home => self.caret = 0,
            Key::End | Key::SelectAll => self.caret = self.text.len(),
            Key::Backspace => {
                self.text.replace_range(previous..self.caret, "");
                self.caret = previous;
            }
            Key::Delete => self.text.replace_range(self.caret..next, ""),
            _ => {}
        }
        self.is_selected = key == Key::SelectAll;
    }

    fn remove_selection(&mut self) -> bool {
        let was_selected = std::mem::take(&mut self.is_selected);
        if was_selected {
            (self.text, self.caret) = Default::default();
        }
        was_selected
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editing_goes_by_whole_characters_in_any_script() {
        let mut field = TextField::new("霊夢é🙂", 64);
        for key in [Key::Backspace, Key::Left, Key::Left, Key::Delete] {
            field.press(key);
        }
        field.insert("Ж");
        assert_eq!(field.shown(), ["霊Ж", "é"]);
    }

    #[test]
    fn keys_at_the_ends_of_the_text_do_nothing() {
        let mut field = TextField::new("ab", 64);
        for key in [
            Key::Right,
            Key::Delete,
            Key::Home,
            Key::Left,
            Key::Backspace,
        ] {
            field.press(key);
        }
        assert_eq!(field.shown(), ["", "ab"]);
    }

    #[test]
    fn a_paste_loses_its_line_breaks_and_stops_before_a_character_that_does_not_fit() {
        let mut field = TextField::new("", 7);
        field.insert("a\r\nb霊夢c");
        assert_eq!(field.text(), "ab霊");
    }

    #[test]
    fn typing_replaces_a_selection_unless_the_caret_moved_since() {
        let mut field = TextField::new("old", 64);
        field.press(Key::SelectAll);
        field.insert("new");
        field.press(Key::SelectAll);
        field.press(Key::Home);
        field.insert("re");
        assert_eq!(field.text(), "renew");
    }

    #[test]
    fn a_secret_shows_one_dot_a_character() {
        let mut field = TextField::secret(64);
        field.insert("пароль");
        assert_eq!(field.shown(), ["••••••", ""]);
    }
}
