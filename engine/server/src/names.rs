//! Names of accounts and rooms, rooms' codes, and logins' tokens.

use unicode_normalization::UnicodeNormalization;

use crate::random::random;
use crate::refusal::Refusal;

/// As in a session.
const MAX_NAME_BYTES: usize = 64;
/// Without I, L, O and U, which people take for 1, 0 and V.
const CODE_ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const CODE_LENGTH: usize = 6;

/// A name as it is shown, and the key that all its look-alikes share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub key: String,
}

impl Name {
    pub fn new(typed: &str) -> Result<Self, Refusal> {
        let text = typed.trim().to_owned();
        if text.len() > MAX_NAME_BYTES {
            return Err(format!("a name can be {MAX_NAME_BYTES} bytes long at most").into());
        }
        // A session shows a control character as U+FFFD, so that would not identify an account.
        if text.contains(|c: char| c.is_control() || reorders_text(c) || c == '\u{fffd}') {
            return Err("a name can't hold control characters".into());
        }
        let key = key(&text);
        if key.is_empty() {
            return Err("a name needs a visible character".into());
        }
        Ok(Self { text, key })
    }
}

fn reorders_text(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Joiners, selectors and fillers: some scripts need them, and none tells two names apart.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}'
        | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}'
        | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
        | '\u{e0000}'..='\u{e0fff}')
}

/// Folds case, spacing, compatibility forms and the look-alikes of Unicode's TS 39. Keys are
/// stored, so a change to this needs a migration.
pub fn key(text: &str) -> String {
    let is_visible = |&c: &char| !c.is_whitespace() && !is_invisible(c);
    let fold = |text: String| {
        let lower = text.to_uppercase().to_lowercase();
        unicode_security::skeleton(&lower).collect::<String>()
    };
    // Twice, because the skeleton of a digit can be a capital. `I` passes for `l` and is also `i`.
    fold(fold(text.nfkc().filter(is_visible).collect())).replace('i', "l")
}

/// A copy of the database must not let anyone log in.
pub fn token_hash(token: &str) -> String {
    blake3::hash(token.as_bytes()).to_string()
}

pub fn new_code() -> Result<String, Refusal> {
    let letter = |&byte: &u8| char::from(CODE_ALPHABET[usize::from(byte) % CODE_ALPHABET.len()]);
    Ok(random::<CODE_LENGTH>()?.iter().map(letter).collect())
}

/// The code that `typed` stands for, if it can be one.
pub fn read_code(typed: &str) -> Option<String> {
    let letters = typed.nfkc().filter(|&c| !c.is_whitespace() && c != '-');
    let code: String = letters
        .map(|letter| match letter.to_ascii_uppercase() {
            'I' | 'L' => '1',
            'O' => '0',
            'U' => 'V',
            letter => letter,
        })
        .collect();
    (code.len() == CODE_LENGTH && code.bytes().all(|byte| CODE_ALPHABET.contains(&byte)))
        .then_some(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_alikes_share_a_key_and_other_names_do_not() {
        let key = |name| Name::new(name).unwrap().key;
        for twin in [
            "ALICE",
            " al ice ",
            "AIice",
            "A1ice",
            "Аlicе",
            "Ａlice",
            "Ali\u{200b}ce",
        ] {
            assert_eq!(key(twin), key("Alice"), "{twin}");
        }
        assert_eq!(
            (key("Zoe\u{308}"), key("STRASSE")),
            (key("Zoë"), key("straße"))
        );
        assert_eq!(key("b0b"), key("BOB"));
        assert_ne!(key("霊夢"), key("魔理沙"));
        assert_ne!(key("Zoe"), key("Zoë"));
    }

    #[test]
    fn a_name_is_visible_text_of_bounded_length() {
        for bad in [
            "",
            " \u{200b}",
            "\u{3164}",
            "a\nb",
            "a\0",
            "a\u{202e}b",
            &"é".repeat(33),
        ] {
            assert!(Name::new(bad).is_err(), "{bad:?}");
        }
        assert_eq!(Name::new(" 👩‍🚀 نام ").unwrap().text, "👩‍🚀 نام");
    }

    #[test]
    fn codes_are_read_as_people_type_them() {
        assert_eq!(read_code(" k7o-l ｑp").as_deref(), Some("K701QP"));
        assert_eq!((read_code("K701Q"), read_code("K701Q!")), (None, None));
        let code = new_code().unwrap();
        assert_eq!(read_code(&code), Some(code));
    }
}
