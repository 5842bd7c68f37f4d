//! `admin`: an operator's changes to a server's database.

use samestep_server::{Admin, AdminError};
use serde_json::json;

use super::password::read_password;
use crate::cli::{AdminTask, Administer};
use crate::failure::Failure;
use crate::output::Output;
use crate::storage::DataDir;

impl From<AdminError> for Failure {
    fn from(error: AdminError) -> Self {
        Self::Failed(error.to_string())
    }
}

pub fn run(Administer { task, place }: &Administer, output: Output) -> Result<(), Failure> {
    let default = || DataDir::new(place.data_dir.as_deref()).database();
    let admin = Admin::open(&place.db.clone().unwrap_or_else(default))?;
    let (event, name, news) = match task {
        AdminTask::ResetPassword { name } => {
            let name = admin.reset_password(name, &read_password("new password", true)?)?;
            (
                "password_reset",
                name,
                "has a new password, and is logged out everywhere",
            )
        }
        AdminTask::Ban { name } => ("banned", admin.set_banned(name, true)?, "is banned"),
        AdminTask::Unban { name } => ("unbanned", admin.set_banned(name, false)?, "is not banned"),
        AdminTask::Backup { file } => {
            admin.back_up(file)?;
            let path = file.display().to_string();
            output.emit(
                "backed_up",
                json!({"path": path}),
                format!("backed up to {path}"),
            );
            return Ok(());
        }
    };
    output.emit(event, json!({"name": name}), format!("{name} {news}"));
    Ok(())
}
