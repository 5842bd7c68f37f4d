//! The secret that owns a seat.

mod file;

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use samestep_core::{List, MAX_SEATS, State};

use crate::Error;
use crate::random::random_bytes;
use crate::system::replace_private;
use crate::transport::Address;
use file::TokenFile;

/// Format 1 is a claim without its match, and is still written for a token that knows of none.
const MAGIC: [&[u8; 8]; 2] = [b"SSTOKEN1", b"SSTOKEN2"];

/// Tells a match from another in the same room that has split from it.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MatchId {
    pub room: u32,
    pub branch: u32,
}

/// What a token stores.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Claim {
    pub secret: [u8; 32],
    /// The address that was joined, and the players who were last seen in its room. They are
    /// asked when that address no longer answers.
    pub entry_point: Address,
    pub players: List<Address, MAX_SEATS>,
    /// The match that it last had a seat in.
    pub last_match: Option<MatchId>,
}

/// The part of a claim that both formats have.
type Basics = ([u8; 32], Address, List<Address, MAX_SEATS>);

impl Claim {
    /// Where else to ask for the room that was at one of `entry_points`.
    pub fn fallbacks(&self, entry_points: &[Address]) -> Vec<Address> {
        // A host joined no address, and the one that it asks at now is probably its own old one.
        if entry_points.contains(&self.entry_point) || !self.entry_point.is_known() {
            self.players.to_vec()
        } else {
            Vec::new()
        }
    }
}

/// The secret that owns a peer's seats. [Join with it](crate::Options::seat_token) after a crash
/// to get the same seats back.
///
/// It never leaves this machine: the other peers know only its public half.
///
/// ```
/// # use samestep::SeatToken;
/// # let temporary = tempfile::tempdir().unwrap();
/// # let folder = temporary.path();
/// let before_the_crash = SeatToken::open(folder)?.to_bytes();
/// assert_eq!(SeatToken::open(folder)?.to_bytes(), before_the_crash);
/// # Ok::<(), samestep::Error>(())
/// ```
#[derive(Clone)]
pub struct SeatToken {
    pub(crate) claim: Claim,
    /// Its file, with what that holds.
    home: Option<(Arc<TokenFile>, Claim)>,
    /// What a session is yet to announce.
    trouble: Option<String>,
}

impl SeatToken {
    /// The token that is kept in `folder`, or a new one that is kept there from now on. A session
    /// stores its changes.
    ///
    /// Each running process gets a token of its own, so two windows on one machine get two seats,
    /// and a restarted one gets its own back. A folder that can't be used, or a damaged file, costs
    /// only that: the session plays on, and says so in a
    /// [`Notice::SeatTokenFailed`](crate::Notice::SeatTokenFailed).
    ///
    /// # Errors
    ///
    /// If the system gives no random numbers.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (mut token, folder) = (Self::generate()?, folder.as_ref());
        if let Err(cause) = token.move_into(folder) {
            token.trouble = Some(not_kept(folder, &cause));
        }
        Ok(token)
    }

    /// A new token, for a program that stores it [itself](Self::to_bytes).
    ///
    /// # Errors
    ///
    /// If the system gives no random numbers.
    pub fn generate() -> Result<Self, Error> {
        Ok(Self::homeless(Claim {
            secret: random_bytes()?,
            entry_point: Address::default(),
            players: List::new(),
            last_match: None,
        }))
    }

    /// The form to store.
    pub fn to_bytes(&self) -> Vec<u8> {
        fn seal(magic: &[u8], body: impl State) -> Vec<u8> {
            let mut bytes = magic.to_vec();
            (samestep_core::checksum(&body), body).encode(&mut bytes);
            bytes
        }
        let claim = &self.claim;
        let basics: Basics = (claim.secret, claim.entry_point, claim.players.clone());
        match claim.last_match {
            None => seal(MAGIC[0], basics),
            Some(last_match) => seal(MAGIC[1], (basics, last_match)),
        }
    }

    /// Reads a stored token. `None` if the bytes are damaged or are no token.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        fn open<T: State>(magic: &[u8], bytes: &[u8]) -> Option<T> {
            let (checksum, body): (u64, T) =
                samestep_core::from_bytes(bytes.strip_prefix(magic)?).ok()?;
            (checksum == samestep_core::checksum(&body)).then_some(body)
        }
        let ((secret, entry_point, players), last_match): (Basics, _) = match open(MAGIC[1], bytes)
        {
            Some((basics, last_match)) => (basics, Some(last_match)),
            None => (open(MAGIC[0], bytes)?, None),
        };
        Some(Self::homeless(Claim {
            secret,
            entry_point,
            players,
            last_match,
        }))
    }

    pub(crate) fn homeless(claim: Claim) -> Self {
        Self {
            claim,
            home: None,
            trouble: None,
        }
    }

    fn move_into(&mut self, folder: &Path) -> io::Result<()> {
        let file = TokenFile::lock(folder)?;
        match file.read()?.map(|bytes| Self::from_bytes(&bytes)) {
            Some(Some(stored)) => self.claim = stored.claim,
            Some(None) => {
                self.trouble = Some(format!(
                    "the seat token is damaged, and now lies in {}; joining as a new player",
                    file.set_aside()?.display()
                ));
                replace_private(&file.path, &self.to_bytes())?;
            }
            None => replace_private(&file.path, &self.to_bytes())?,
        }
        self.home = Some((Arc::new(file), self.claim.clone()));
        Ok(())
    }

    /// Brings its file up to date. Returns each trouble with that file once.
    pub(crate) fn store(&mut self) -> Option<String> {
        if let Some((file, stored)) = self.home.take() {
            let has_changed = stored != self.claim;
            match file.update(has_changed.then(|| self.to_bytes())) {
                Ok(()) if has_changed => self.home = Some((file, self.claim.clone())),
                Ok(()) => self.home = Some((file, stored)),
                Err(cause) => return Some(not_kept(&file.path, &cause)),
            }
        }
        self.trouble.take()
    }
}

fn not_kept(path: &Path, cause: &io::Error) -> String {
    format!(
        "can't keep a seat token in {}: {cause}; a restart won't get the seat back",
        path.display()
    )
}

impl PartialEq for SeatToken {
    fn eq(&self, other: &Self) -> bool {
        self.claim == other.claim
    }
}

impl Eq for SeatToken {}

impl fmt::Debug for SeatToken {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("SeatToken(..)")
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_stored_token_reads_back_unless_any_byte_changed() {
        for last_match in [None, Some(MatchId { room: 1, branch: 2 })] {
            let mut token = SeatToken::generate().unwrap();
            token.claim.last_match = last_match;
            let bytes = token.to_bytes();
            assert_eq!(SeatToken::from_bytes(&bytes), Some(token));
            for index in 0..bytes.len() {
                let mut damaged = bytes.clone();
                damaged[index] ^= 1;
                assert_eq!(SeatToken::from_bytes(&damaged), None);
                assert_eq!(SeatToken::from_bytes(&bytes[..index]), None);
            }
        }
    }

    #[test]
    fn released_tokens_are_still_read() {
        let token = SeatToken::from_bytes(include_bytes!("format-1.token")).unwrap();
        assert_eq!(token.claim.players.len(), 1);
        let Claim {
            players,
            last_match,
            ..
        } = SeatToken::from_bytes(include_bytes!("format-2.token"))
            .unwrap()
            .claim;
        assert_eq!(
            (players.len(), last_match.map(|it| it.branch)),
            (1, Some(0))
        );
    }

    #[test]
    fn a_folder_gives_running_peers_different_tokens_and_a_restarted_one_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let open = || SeatToken::open(folder.path()).unwrap();
        let (first, mut second) = (open(), open());
        assert_ne!(first, second);
        second.claim.entry_point = Address::from_bytes([7; Address::BYTES]);
        assert_eq!(second.store(), None);
        let lost = second.to_bytes();
        drop(second);
        assert_eq!(open().to_bytes(), lost);
    }

    #[test]
    fn a_damaged_file_is_kept_and_an_unusable_folder_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("seat-1.token");
        fs::write(&file, "scribble").unwrap();
        let mut token = SeatToken::open(folder.path()).unwrap();
        assert!(token.store().unwrap().contains("seat-1.damaged"));
        assert_eq!(token.store(), None);
        assert_eq!(
            fs::read(file.with_extension("damaged")).unwrap(),
            b"scribble"
        );

        let trouble = SeatToken::open(&file).unwrap().store().unwrap();
        assert!(trouble.starts_with("can't keep a seat token"), "{trouble}");
    }
}
