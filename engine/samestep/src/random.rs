//! The system's random numbers, for secrets.

use crate::Error;
#[cfg(any(test, feature = "_fuzz"))]
use crate::tamper::{self, Outgoing};

pub(crate) fn random_bytes<const N: usize>() -> Result<[u8; N], Error> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|cause| {
        Error::Transport(format!("the system gives no random numbers: {cause}"))
    })?;
    #[cfg(any(test, feature = "_fuzz"))]
    {
        let mut chosen = bytes.to_vec();
        tamper::offer(Outgoing::Secret, &mut chosen, 0);
        bytes.copy_from_slice(&chosen);
    }
    Ok(bytes)
}
