//! Accounts' passwords. Keyboards differ in how they compose a letter, so each is normalised first.

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use unicode_normalization::UnicodeNormalization;

use crate::refusal::Refusal;

const MIN_CHARACTERS: usize = 8;
const MAX_BYTES: usize = 256;

pub fn check_length(password: &str) -> Result<(), Refusal> {
    if password.chars().count() < MIN_CHARACTERS || password.len() > MAX_BYTES {
        return Err(format!(
            "a password needs {MIN_CHARACTERS} characters, and can have {MAX_BYTES} bytes"
        )
        .into());
    }
    Ok(())
}

pub fn hash(password: &str) -> Result<String, Refusal> {
    let hash = Argon2::default().hash_password(password.nfkc().collect::<String>().as_bytes());
    hash.map(|hash| hash.to_string()).map_err(Refusal::internal)
}

pub fn is_right(password: &str, hash: &str) -> bool {
    let password: String = password.nfkc().collect();
    Argon2::default()
        .verify_password(password.as_bytes(), hash)
        .is_ok()
}
