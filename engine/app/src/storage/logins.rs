//! The file that holds a login for each server.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};

use samestep::online::{Login, RoomUrl};

use super::{DataDir, write_secret};
use crate::failure::Failure;

const LOGINS: &str = "logins.json";
const MAX_LOGINS_BYTES: u64 = 1 << 20;

impl DataDir {
    /// The account that was last logged in to at this server.
    pub fn login(&self, url: &RoomUrl) -> Option<Login> {
        self.logins().remove(&url.server().to_string())
    }

    /// The servers that there is a login for.
    pub fn logged_in_servers(&self) -> Vec<String> {
        self.logins().into_keys().collect()
    }

    /// Remembers or forgets a server's login.
    pub fn set_login(&self, url: &RoomUrl, login: Option<Login>) -> Result<(), Failure> {
        let (mut logins, server) = (self.logins(), url.server().to_string());
        logins.remove(&server);
        logins.extend(login.map(|login| (server, login)));
        let path = self.0.join(LOGINS);
        (serde_json::to_vec_pretty(&logins).map_err(Into::into))
            .and_then(|bytes| write_secret(&self.0, LOGINS, &bytes))
            .map_err(|cause| {
                Failure::Failed(format!(
                    "can't keep the login in {}: {cause}",
                    path.display()
                ))
            })
    }

    /// A damaged file only costs logging in again.
    fn logins(&self) -> BTreeMap<String, Login> {
        let file = File::open(self.0.join(LOGINS)).ok();
        let reader = file.map(|file| io::BufReader::new(file.take(MAX_LOGINS_BYTES)));
        (reader.and_then(|reader| serde_json::from_reader(reader).ok())).unwrap_or_default()
    }
}
