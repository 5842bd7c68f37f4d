//! Gets samples to the sound device.

use super::mixer::SAMPLE_RATE;

/// About 12 ms.
const BLOCK_SAMPLES: usize = 512;

#[cfg(not(target_os = "linux"))]
pub type Output = tinyaudio::OutputDevice;

#[cfg(not(target_os = "linux"))]
pub fn open(fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Output> {
    let format = tinyaudio::OutputDeviceParameters {
        channels_count: 1,
        sample_rate: SAMPLE_RATE as usize,
        channel_sample_count: 2 * BLOCK_SAMPLES,
    };
    tinyaudio::run_output_device(format, fill).ok()
}

#[cfg(target_os = "linux")]
pub use linux::{Output, open};

/// Linking to ALSA would need a system package to build and a library to start. The player programs
/// that come with every Linux sound system need neither.
#[cfg(target_os = "linux")]
mod linux {
    use std::io::Write;
    use std::process::{Command, Stdio};
    use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
    use std::time::{Duration, Instant};

    use super::{BLOCK_SAMPLES, SAMPLE_RATE};

    /// How far the samples run ahead of the clock. A pipe would hold most of a second.
    const LEAD: Duration = Duration::from_millis(40);
    const PLAYERS: [&str; 4] = [
        "pacat --raw --format=s16le --rate=44100 --channels=1 --latency-msec=30 --client-name=samestep",
        "pw-cat --playback --raw --format=s16 --rate=44100 --channels=1 --latency=20ms -",
        // Older ones refuse --raw, and take all that comes from a pipe as raw.
        "pw-cat --playback --format=s16 --rate=44100 --channels=1 --latency=20ms -",
        "aplay --quiet --file-type=raw --format=S16_LE --rate=44100 --channels=1 --buffer-time=40000",
    ];

    /// Plays until it is dropped.
    pub type Output = Sender<()>;

    pub fn open(mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Output> {
        let (output, dropped) = channel();
        let try_each = move || play_through_any(Command::new, &mut fill, &dropped);
        std::thread::Builder::new()
            .name("sound".to_owned())
            .spawn(try_each)
            .ok()
            .map(|_| output)
    }

    /// Returns whether one played to the end.
    fn play_through_any(
        command: impl Fn(&'static str) -> Command,
        fill: &mut impl FnMut(&mut [f32]),
        dropped: &Receiver<()>,
    ) -> bool {
        PLAYERS
            .iter()
            .filter_map(|line| line.split_once(' '))
            .any(|(program, arguments)| {
                play_through(command(program).args(arguments.split(' ')), fill, dropped).is_some()
            })
    }

    /// `None` if the program is missing or gives up.
    fn play_through(
        command: &mut Command,
        fill: &mut impl FnMut(&mut [f32]),
        dropped: &Receiver<()>,
    ) -> Option<()> {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        let (mut pipe, mut due, mut samples) =
            (child.stdin.take()?, Instant::now(), [0.0; BLOCK_SAMPLES]);
        let ending = loop {
            fill(&mut samples);
            let bytes = samples.map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le_bytes());
            if pipe.write_all(bytes.as_flattened()).is_err() {
                break None;
            }
            // After a hitch, what was missed is skipped, or everything later would lag by as much.
            due = due.max(Instant::now()) + Duration::from_secs(BLOCK_SAMPLES as u64) / SAMPLE_RATE;
            if dropped.recv_timeout(due.saturating_duration_since(Instant::now() + LEAD))
                != Err(RecvTimeoutError::Timeout)
            {
                break Some(());
            }
        };
        drop(pipe);
        let _ = child.wait();
        ending
    }

    #[test]
    fn a_pipewire_without_the_flag_raw_is_played_through_all_the_same() {
        let folder = tempfile::tempdir().unwrap();
        let heard = folder.path().join("heard");
        let old_pipewire = |program| {
            let script =
                r#"case "$0 $*" in *--raw*) exit 1 ;; pw-cat*) exec cat >"$HEARD" ;; esac"#;
            let mut command = Command::new("sh");
            command.args(["-c", script, program]).env("HEARD", &heard);
            command
        };
        let (output, dropped) = channel();
        let mut output = Some(output);
        let mut fill = |samples: &mut [f32]| {
            samples.fill(1.0);
            output.take_if(|_| heard.exists());
        };
        assert!(play_through_any(old_pipewire, &mut fill, &dropped));
        assert!(
            std::fs::read(heard)
                .unwrap()
                .starts_with(&i16::MAX.to_le_bytes())
        );
    }
}
