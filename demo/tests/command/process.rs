//! Starts the command and reads its JSON lines.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// Only keeps a broken build from hanging the tests.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Process {
    child: Child,
    lines: Receiver<Value>,
    events: Vec<Value>,
}

pub struct Ended {
    pub status: Option<i32>,
    pub events: Vec<Value>,
    pub stderr: String,
}

impl Process {
    /// `arguments` are split at spaces, and paths in them are relative to `folder`.
    pub fn start(folder: &Path, arguments: &str) -> Self {
        Self::spawn(&mut command(folder, arguments))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            let parse = |line: String| {
                serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line}"))
            };
            BufReader::new(stdout)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(parse(line)))
        });
        Self {
            child,
            lines,
            events: Vec::new(),
        }
    }

    fn read_event(&mut self) -> Option<Value> {
        match self.lines.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => panic!("the process hangs after {:#?}", self.events),
            line => line.ok().inspect(|event| self.events.push(event.clone())),
        }
    }

    /// Reads on until an event has `value` under `key`.
    pub fn wait_for(&mut self, key: &str, value: &str) -> Value {
        while let Some(event) = self.read_event() {
            if event[key] == value {
                return event;
            }
        }
        panic!(
            "no {key} {value:?} in {:#?}\n{}",
            self.events.clone(),
            self.stderr()
        );
    }

    /// Reads on until a `players` event passes `test`.
    pub fn wait_for_players(&mut self, test: impl Fn(&Value) -> bool) {
        while !test(&self.wait_for("event", "players")) {}
    }

    /// Reads on until the ways to that many other players are direct.
    pub fn wait_until_direct(&mut self, others: usize) {
        loop {
            let routes = self.events.iter().filter(|event| event["event"] == "route");
            let ways: BTreeMap<_, _> = routes
                .map(|route| (route["seat"].as_u64(), &route["way"]))
                .collect();
            if ways.values().filter(|way| **way == "direct").count() >= others {
                return;
            }
            self.wait_for("event", "route");
        }
    }

    pub fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let sent = Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{name} {}", self.child.id()))
            .status();
        assert!(sent.unwrap().success());
    }

    fn stderr(&mut self) -> String {
        let mut text = String::new();
        self.child
            .stderr
            .as_mut()
            .unwrap()
            .read_to_string(&mut text)
            .unwrap();
        text
    }

    pub fn end(mut self) -> Ended {
        self.child.stdin = None;
        while self.read_event().is_some() {}
        let (stderr, events) = (self.stderr(), std::mem::take(&mut self.events));
        Ended {
            status: self.child.wait().unwrap().code(),
            events,
            stderr,
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_samestep"));
    command
        .args(arguments.split_whitespace())
        .arg("--json")
        .stdin(Stdio::piped())
        .current_dir(folder);
    // Nothing may reach the user's own screen or data folder.
    command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env("HOME", folder)
        .env_remove("XDG_DATA_HOME");
    command
}

pub fn run(folder: &Path, arguments: &str) -> Ended {
    Process::start(folder, arguments).end()
}

impl Ended {
    pub fn all(&self, event: &str) -> Vec<&Value> {
        self.events
            .iter()
            .filter(|line| line["event"] == event)
            .collect()
    }

    /// The one such event of a command that succeeded.
    #[track_caller]
    pub fn only(&self, event: &str) -> &Value {
        assert_eq!(
            (self.status, self.all(event).len()),
            (Some(0), 1),
            "{:#?}\n{}",
            self.events,
            self.stderr
        );
        self.all(event)[0]
    }

    #[track_caller]
    pub fn assert_refused(&self, status: i32, cause: &str) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        assert!(
            self.stderr.contains(cause) && self.stderr.lines().count() <= 2,
            "{}",
            self.stderr
        );
    }
}

/// A host's room, and a folder for everyone in it.
pub struct Party {
    pub folder: TempDir,
    pub url: String,
}

impl Party {
    pub fn host(scheme: &str, game_and_options: &str) -> (Self, Process) {
        if scheme == "ws" {
            assert_sealed();
        }
        let folder = tempfile::tempdir().unwrap();
        let arguments = format!(
            "host {game_and_options} --listen {scheme}://127.0.0.1:0 {}",
            peer_options("host")
        );
        let mut host = Process::start(folder.path(), &arguments);
        let url = host.wait_for("event", "listening")["url"]
            .as_str()
            .unwrap()
            .to_owned();
        (Self { folder, url }, host)
    }

    pub fn join(&self, name: &str, options: &str) -> Process {
        Process::start(
            self.folder.path(),
            &format!("join {} {} {options}", self.url, peer_options(name)),
        )
    }

    /// Waits for the processes, and checks that they and their recordings end on one checksum.
    pub fn finish(&self, processes: impl IntoIterator<Item = Process>) -> Vec<Ended> {
        let ended: Vec<Ended> = processes.into_iter().map(Process::end).collect();
        let first = ended[0].only("finished");
        for peer in &ended {
            let (finished, verified) = (peer.only("finished"), self.verify(peer));
            assert_eq!(
                (&finished["checksum"], &finished["scores"]),
                (&first["checksum"], &first["scores"])
            );
            assert_eq!(
                (&verified["checksum"], &verified["ticks"]),
                (&first["checksum"], &first["ticks"])
            );
            assert_eq!(
                (&verified["complete"], &finished["desyncs"]),
                (&true.into(), &0.into())
            );
        }
        ended
    }

    pub fn verify(&self, peer: &Ended) -> Value {
        let path = PathBuf::from(
            peer.all("recording").last().unwrap()["path"]
                .as_str()
                .unwrap(),
        );
        run(
            self.folder.path(),
            &format!("replay verify {}", path.display()),
        )
        .only("verified")
        .clone()
    }
}

pub fn peer_options(name: &str) -> String {
    format!("--headless --name {name} --data-dir {name} --record {name}.replay")
}

pub fn assert_sealed() {
    let interfaces = if_addrs::get_if_addrs().unwrap();
    assert!(
        interfaces.iter().all(|interface| interface.name == "lo"),
        "run WebRTC tests under .ci/sealed"
    );
}
