//! `replay export`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::ops::Range;
use std::path::Path;

use samestep::Tick;
use samestep::replay::Info;
use serde_json::json;

use super::{Opened, Progress, Runnable};
use crate::cli::Export;
use crate::export::{PictureFormat, pictures};
use crate::failure::Failure;
use crate::output::Output;

#[derive(Clone, Copy)]
enum Format {
    Json,
    Pictures(PictureFormat),
}

impl Format {
    fn of(path: &Path) -> Result<Self, Failure> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("json") => Ok(Self::Json),
            Some("gif") => Ok(Self::Pictures(PictureFormat::Gif)),
            Some("png") => Ok(Self::Pictures(PictureFormat::Png)),
            _ => Err(Failure::Usage(format!(
                "--out {}: the name must end in .gif, .png or .json",
                path.display()
            ))),
        }
    }
}

/// An export that has been found possible.
pub struct Task<'a> {
    pub opened: Opened<'a>,
    arguments: &'a Export,
    format: Format,
    ticks: Range<Tick>,
}

pub fn prepare(arguments: &Export, output: Output) -> Result<Task<'_>, Failure> {
    let format = Format::of(&arguments.out)?;
    let opened = Opened::new(&arguments.file, output)?;
    let ticks = range(arguments, opened.replay.info())?;
    // Checked again when the file is moved into place, but by then the wait would be for nothing.
    if arguments.out.is_dir() {
        return Err(unwritable(
            &arguments.out,
            &io::ErrorKind::IsADirectory.into(),
        ));
    }
    if !arguments.force && arguments.out.symlink_metadata().is_ok() {
        return Err(unwritable(
            &arguments.out,
            &io::ErrorKind::AlreadyExists.into(),
        ));
    }
    Ok(Task {
        opened,
        arguments,
        format,
        ticks,
    })
}

fn range(arguments: &Export, info: &Info) -> Result<Range<Tick>, Failure> {
    let (first, last) = (info.first_tick, info.last_tick);
    let recorded = |option, tick: Option<u32>, default| match tick.map_or(default, Tick) {
        tick if (first..=last).contains(&tick) => Ok(tick),
        tick => Err(Failure::Usage(format!(
            "{option} {tick} is outside the recording, which holds ticks {first} to {last}"
        ))),
    };
    let (from, to) = (
        recorded("--from", arguments.from, first)?,
        recorded("--to", arguments.to, last)?,
    );
    if from > to {
        return Err(Failure::Usage(format!(
            "--from {from} comes after --to {to}; swap them"
        )));
    }
    Ok(from..to)
}

pub fn write(
    title: &'static dyn Runnable,
    Task {
        opened,
        arguments,
        format,
        ticks,
    }: Task<'_>,
) -> Result<(), Failure> {
    let (replay, path) = (&opened.replay, &arguments.out);
    match format {
        Format::Json => {
            let progress = Progress::new("simulating", replay.info().first_tick..ticks.end);
            let write = title.export(replay, ticks.clone(), progress);
            let write = write.map_err(|error| opened.blame(error))?;
            write_whole(path, arguments.force, &|out| {
                let written = write(out).map_err(io::Error::from);
                written
                    .and_then(|()| writeln!(out))
                    .map_err(|cause| unwritable(path, &cause))
            })
        }
        Format::Pictures(format) => write_whole(path, arguments.force, &|out| {
            let mut progress = Progress::new("drawing", ticks.clone());
            pictures(title, replay, ticks.clone(), format, out, |tick| {
                progress.reach(tick)
            })
        }),
    }?;
    let (path, from, to) = (path.display().to_string(), ticks.start.0, ticks.end.0);
    let sentence = format!("exported ticks {from} to {to} to {path}");
    opened.output.emit(
        "exported",
        json!({"path": path, "from": from, "to": to}),
        sentence,
    );
    Ok(())
}

/// Leaves `path` either whole or as it was, and nothing beside it.
fn write_whole(
    path: &Path,
    replaces: bool,
    write: &dyn Fn(&mut BufWriter<File>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let failed = |cause: io::Error| unwritable(path, &cause);
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(failed)?;
    // The slow part goes to a file without a name, which vanishes however the process ends.
    let mut draft = BufWriter::new(tempfile::tempfile_in(folder).map_err(failed)?);
    write(&mut draft)?;
    draft.rewind().map_err(failed)?;
    // Made by hand for the usual permissions. A temporary file's are for its owner alone.
    let named = tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
    let mut named = named.map_err(failed)?;
    io::copy(draft.get_mut(), named.as_file_mut()).map_err(failed)?;
    named.as_file().sync_all().map_err(failed)?;
    let moved = if replaces {
        named.persist(path)
    } else {
        named.persist_noclobber(path)
    };
    moved.map_err(|error| failed(error.error))?;
    samestep::system::sync_folder_of(path);
    Ok(())
}

fn unwritable(path: &Path, cause: &io::Error) -> Failure {
    Failure::Failed(match cause.kind() {
        io::ErrorKind::AlreadyExists if path.symlink_metadata().is_ok() => {
            format!("{} exists; add --force to replace it", path.display())
        }
        _ => format!("can't write {}: {cause}", path.display()),
    })
}
