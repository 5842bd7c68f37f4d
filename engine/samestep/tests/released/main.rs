//! Files that release 0.1.0 wrote, which every later build must open whole.
//!
//! If a test here fails, users' files fail too. Don't write the file again: mend the reader.

mod reports;
