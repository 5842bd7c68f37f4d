//! Why a world refuses a change.

/// Why a world refuses a change or a query. The world is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The world has no room for another of these.
    #[error("the world holds as many {0} as it can; remove some first")]
    Full(&'static str),
    /// An id is of a body that has been removed.
    #[error("the body is not in the world; it may have been removed")]
    NoSuchBody,
    /// A value breaks the rule that is given.
    #[error("{0}")]
    Invalid(&'static str),
}

/// Fails with `rule` unless it `holds`.
pub(crate) fn require(holds: bool, rule: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Invalid(rule))
}
