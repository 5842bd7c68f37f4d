//! The system's fonts for Chinese, Japanese and Korean.

use std::sync::LazyLock;

use ab_glyph::FontRef;
use fontdb::{Database, Style};

use super::has;

/// Simplified, traditional, Japanese and Korean. A font is loaded for each at most, so no name can
/// cause more work than that.
const SAMPLES: [char; 4] = ['汉', '漢', 'あ', '한'];

/// They are looked for when the first letter is missing.
pub static FONTS: LazyLock<Vec<FontRef<'static>>> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    let mut faces: Vec<_> = database.faces().collect();
    // The nearest to the built-in font come first.
    faces.sort_by_key(|face| {
        let is_serif = face.post_script_name.contains("Serif");
        (
            face.style != Style::Normal,
            is_serif,
            face.monospaced,
            face.weight.0.abs_diff(700),
        )
    });
    let mut fonts = Vec::new();
    for face in faces {
        let is_missing = |&letter: &char| !fonts.iter().any(|font| has(font, letter));
        let missing: Vec<char> = SAMPLES.into_iter().filter(is_missing).collect();
        if missing.is_empty() {
            break;
        }
        let load = |file: &[u8], index| {
            let font = FontRef::try_from_slice_and_index(file, index).ok()?;
            missing.iter().find(|&&letter| has(&font, letter))?;
            FontRef::try_from_slice_and_index(file.to_vec().leak(), index).ok()
        };
        fonts.extend(database.with_face_data(face.id, load).flatten());
    }
    fonts
});
