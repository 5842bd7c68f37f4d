//! Turns sounds into samples.

use std::f32::consts::TAU;

pub const SAMPLE_RATE: u32 = 44_100;
/// Beyond this many at once, the quietest gives way.
const MAX_VOICES: usize = 16;
/// A sound starts and is stopped over this long, or it would click.
const RAMP_SECONDS: f32 = 0.004;

/// A sound's timbre.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Wave {
    /// A soft tone.
    Sine,
    /// A harsh tone.
    Square,
    /// Its pitch is how often it jumps: a rumble when low, a hiss when high.
    Noise,
}

/// A wave that slides from one pitch to another while it fades.
#[derive(Clone, Copy, Debug)]
pub struct Sound {
    wave: Wave,
    from_hz: f32,
    to_hz: f32,
    seconds: f32,
    volume: f32,
}

impl Sound {
    /// `volume` is from 0 to 1.
    pub const fn new(wave: Wave, from_hz: f32, to_hz: f32, seconds: f32, volume: f32) -> Self {
        Self {
            wave,
            from_hz,
            to_hz,
            seconds,
            volume,
        }
    }
}

struct Voice<Id> {
    id: Id,
    sound: Sound,
    age: f32,
    ends_at: f32,
    cycles: f32,
}

impl<Id> Voice<Id> {
    fn loudness(&self) -> f32 {
        self.sound.volume * (1.0 - self.age / self.sound.seconds).powi(2)
    }

    fn next_sample(&mut self) -> f32 {
        let Sound {
            wave,
            from_hz,
            to_hz,
            seconds,
            ..
        } = self.sound;
        self.cycles += from_hz * (to_hz / from_hz).powf(self.age / seconds) / SAMPLE_RATE as f32;
        self.age += 1.0 / SAMPLE_RATE as f32;
        let level = match wave {
            Wave::Sine => (self.cycles * TAU).sin(),
            Wave::Square => ((self.cycles * TAU).sin() * 6.0).clamp(-0.6, 0.6),
            Wave::Noise => {
                let jump = |index: f32| {
                    (index as u32).wrapping_mul(0x9e37_79b9).wrapping_pow(3) as i32 as f32
                        / i32::MAX as f32
                };
                let (from, to) = (jump(self.cycles * 2.0), jump(self.cycles * 2.0 + 1.0));
                from + (to - from) * (self.cycles * 2.0).fract()
            }
        };
        level
            * self.loudness()
            * (self.age.min(self.ends_at - self.age) / RAMP_SECONDS).clamp(0.0, 1.0)
    }
}

pub struct Mixer<Id>(Vec<Voice<Id>>);

impl<Id: PartialEq> Mixer<Id> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn start(&mut self, id: Id, sound: Sound) {
        self.0.sort_by(|a, b| b.loudness().total_cmp(&a.loudness()));
        self.0.truncate(MAX_VOICES - 1);
        self.0.push(Voice {
            id,
            sound,
            age: 0.0,
            ends_at: sound.seconds,
            cycles: 0.0,
        });
    }

    pub fn stop(&mut self, id: Id) {
        for voice in self.0.iter_mut().filter(|voice| voice.id == id) {
            voice.ends_at = voice.ends_at.min(voice.age + RAMP_SECONDS);
        }
    }

    /// Writes the next samples of one channel, from -1 to 1.
    pub fn fill(&mut self, samples: &mut [f32]) {
        for sample in samples {
            *sample = (self.0.iter_mut().map(Voice::next_sample).sum::<f32>() * 0.6).tanh();
        }
        self.0.retain(|voice| voice.age < voice.ends_at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The loudest sample of the next twentieth of a second.
    fn peak(mixer: &mut Mixer<u8>) -> f32 {
        let mut samples = [0.0; SAMPLE_RATE as usize / 20];
        mixer.fill(&mut samples);
        samples
            .iter()
            .fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    #[test]
    fn every_wave_sounds_and_then_ends() {
        for wave in [Wave::Sine, Wave::Square, Wave::Noise] {
            let mut mixer = Mixer::new();
            mixer.start(1, Sound::new(wave, 800.0, 200.0, 0.09, 0.5));
            let peaks = [(); 3].map(|()| peak(&mut mixer));
            assert!(
                peaks[0] > 0.1 && peaks[1] < peaks[0] && peaks[2] == 0.0,
                "{wave:?}: {peaks:?}"
            );
        }
    }

    #[test]
    fn a_stopped_sound_falls_silent_and_the_others_play_on() {
        let mut mixer = Mixer::new();
        (1..=2).for_each(|id| mixer.start(id, Sound::new(Wave::Sine, 440.0, 440.0, 5.0, 0.5)));
        for (id, is_silent) in [(1, false), (2, true)] {
            mixer.stop(id);
            peak(&mut mixer);
            assert_eq!(peak(&mut mixer) == 0.0, is_silent);
        }
    }
}
