//! A small game for the tests.

use macroquad::prelude::*;
use samestep::settings::Tunable;
use samestep::testing::Monkey;
use samestep::{Game, LocalPlayer, Profiled, Seat, SetupError, State, Step, Uses};

use crate::{Controls, Frame, Scene, Title};

/// Each player's dot runs while they fire.
#[derive(State)]
pub struct Dots(pub [u16; 8]);

#[derive(State, Tunable)]
#[tunable(preset(sprint = "shortest=5 longest=9"), check = Self::check)]
pub struct Setup {
    /// The shortest run.
    #[tunable(default = 10, min = 1, max = 100)]
    shortest: u8,
    /// The longest run.
    #[tunable(default = 50, min = 1, max = 100)]
    longest: u8,
    /// What a step is worth.
    #[tunable(default = 1, min = 1, max = 9)]
    step_length: u8,
}

impl Setup {
    fn check(&self) -> Result<(), SetupError> {
        match self.shortest <= self.longest {
            true => Ok(()),
            false => Err(SetupError::new("shortest must not be above longest")),
        }
    }
}

impl Profiled for Dots {
    type Profile = u8;
}

impl Game for Dots {
    const ID: &'static str = "Dots";
    const RULES_VERSION: u32 = 1;
    const PICKS: &'static [&'static str] = &["round", "square"];
    const USES: Uses<Self> = Uses::NOTHING.profiles();
    type Setup = Setup;
    type Input = bool;
    type Event = ();

    fn start(_: &Setup, _: u64) -> Result<Self, SetupError> {
        Ok(Self([0; 8]))
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        for (seat, runs) in step.players() {
            self.0[seat] = self.0[seat].wrapping_add(runs.into());
        }
    }

    fn score(&self, seat: Seat) -> i32 {
        self.0[seat].into()
    }
}

pub struct Lanes {
    pub calls_macroquad: bool,
}

impl Scene<Dots> for Lanes {
    fn input(&mut self, controls: &Controls, _: LocalPlayer) -> bool {
        controls.fires
    }

    fn draw(&mut self, frame: &Frame<'_, Dots>) {
        if self.calls_macroquad || frame.has_window() {
            draw_circle(0.0, 0.0, 9.0, RED);
        }
        for player in frame.players {
            let at = vec2(
                frame.view.newest().0[player.seat].into(),
                player.seat.number().into(),
            );
            let at = frame.area.point() + at * vec2(2.0, 40.0) + 20.0;
            frame.canvas.disc(at, 16.0, frame.theme.seats[player.seat]);
        }
    }
}

pub fn title() -> &'static Title<Dots> {
    let title = Title::new("Dots", || Lanes {
        calls_macroquad: false,
    });
    Box::leak(Box::new(
        title
            .bot::<Monkey>(3)
            .settings()
            .profile("Light", 1)
            .profile("Heavy", 9)
            .hints(["Space", "Enter"]),
    ))
}
