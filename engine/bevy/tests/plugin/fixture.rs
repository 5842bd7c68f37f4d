//! A small game, and apps that play it.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_state::state::{State as CurrentState, StateTransitionEvent};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use samestep::transport::{Conditions, MemoryNetwork};
use samestep::{Commanded, Game, Id, Options, Pool, Room, Session, SetupError, State, Step, Uses};
use samestep_bevy::*;

/// Four to a tick, so most frames have none.
pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 240);

/// Each player has a runner, and a tap drops a flag that stands for 40 ticks.
#[derive(State)]
pub struct Field<const VERSION: u32 = 1> {
    pub runners: [i32; 2],
    pub taps: [u32; 2],
    pub flags: Pool<u32, 64>,
}

#[derive(State, Clone, Copy, Default, PartialEq)]
pub struct Input {
    pub run: i8,
    pub tap: bool,
}

impl<const VERSION: u32> Commanded for Field<VERSION> {
    /// Where to put the sender's runner.
    type Command = i32;
}

impl<const VERSION: u32> Game for Field<VERSION> {
    const ID: &'static str = "field";
    /// Versions from 100 on change the rules, and fail to say so.
    const RULES_VERSION: u32 = VERSION % 100;
    const SEATS: u8 = 2;
    const USES: Uses<Self> = Uses::NOTHING.commands();
    type Setup = ();
    type Input = Input;
    /// The seat that tapped.
    type Event = u8;

    fn start(_: &(), _: u64) -> Result<Self, SetupError> {
        Ok(Self {
            runners: [VERSION as i32 / 100, 0],
            taps: [0; 2],
            flags: Pool::new(),
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        let now = step.tick().0;
        self.flags.retain(|_, until| *until > now);
        for (seat, input) in step.players() {
            self.runners[seat.index()] += i32::from(input.run);
            if input.tap {
                self.taps[seat.index()] += 1;
                let _ = self.flags.insert(now + 40);
                step.emit(seat.number());
            }
        }
        for (seat, place) in step.commands() {
            self.runners[seat.index()] = place;
        }
    }

    fn stand_in(last: Input) -> Option<Input> {
        Some(Input { tap: false, ..last })
    }
}

#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Runner(pub usize);

impl Mirrored for Runner {
    type Game = Field;
    const MAX_GLIDE: f32 = 100.0;

    /// It rolls, by an angle that wraps as a game's does.
    fn poses(field: &Field) -> impl Iterator<Item = (Self, Transform)> {
        field.runners.iter().enumerate().map(|(seat, &x)| {
            let roll = Quat::from_rotation_z(((x * 2).rem_euclid(360) as f32).to_radians());
            (
                Self(seat),
                Transform::from_xyz(x as f32, 0.0, 0.0).with_rotation(roll),
            )
        })
    }
}

#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Flag(pub Id<u32>);

impl Mirrored for Flag {
    type Game = Field;
    const MAX_GLIDE: f32 = 0.0;

    fn poses(field: &Field) -> impl Iterator<Item = (Self, Transform)> {
        (field.flags.iter()).map(|(id, _)| (Self(id), Transform::IDENTITY))
    }
}

#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

/// Keeps all messages of this type for [`heard`].
pub fn listen<M: Message>(app: &mut App) {
    app.insert_resource(Heard::<M>(Vec::new())).add_systems(
        Last,
        |mut messages: ResMut<Messages<M>>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(messages.drain());
        },
    );
}

pub fn heard<M: Message>(app: &App) -> &[M] {
    &app.world().resource::<Heard<M>>().0
}

pub fn app() -> App {
    let (mut app, plugin) = (App::new(), SamestepPlugin::default().commands());
    app.add_plugins((TimePlugin, plugin.mirror::<Runner>().mirror::<Flag>()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    listen::<RulesEvent<Field>>(&mut app);
    listen::<SessionNotice<Field>>(&mut app);
    listen::<CommandFailed<Field>>(&mut app);
    listen::<NetplayFailed>(&mut app);
    listen::<StateTransitionEvent<SessionPhase>>(&mut app);
    app
}

/// It is in its round.
pub fn alone(ticks: u32, options: Options<Field>) -> App {
    let (mut app, room) = (app(), Room::new(()).seed(1).tick_limit(ticks));
    app.insert_resource(Netplay::from(Session::local(room, options).unwrap()));
    run_until(&mut app, |app| phase(app) == SessionPhase::Playing);
    app
}

pub fn run_until(app: &mut App, is_done: impl Fn(&App) -> bool) {
    let is_reached = (0..10_000).any(|_| {
        app.update();
        is_done(app)
    });
    assert!(is_reached, "it is still {:?}", phase(app));
}

pub fn phase(app: &App) -> SessionPhase {
    **app.world().resource::<CurrentState<SessionPhase>>()
}

pub fn netplay(app: &App) -> &Netplay<Field> {
    app.world().resource()
}

pub fn input(app: &mut App) -> &mut Input {
    &mut app
        .world_mut()
        .resource_mut::<LocalInputs<Field>>()
        .into_inner()[0]
}

pub fn mirrored<M: Mirrored>(app: &mut App) -> Vec<(M, Entity, Transform)> {
    let mut query = app.world_mut().query::<(&M, Entity, &Transform)>();
    let found = query.iter(app.world());
    found
        .map(|(id, entity, pose)| (id.clone(), entity, *pose))
        .collect()
}

/// A host and a guest, 200 ms apart and with no input delay, so that each change is rolled back.
pub struct Pair {
    pub apps: [App; 2],
    network: MemoryNetwork,
    now: Duration,
}

impl Pair {
    pub fn new(ticks: u32, loss_percent: u8) -> Self {
        let line = Conditions::default().rtt(Duration::from_millis(200));
        let network = MemoryNetwork::new(line.loss(loss_percent.into()), 1);
        let (door, options) = (network.listen(), || Options::new().input_delay(0));
        let guest = Session::join(network.connect(door.address()), options());
        let host = Session::host(door, Room::new(()).seed(1).tick_limit(ticks), options());
        let apps = [host, guest].map(|session| {
            let mut app = app();
            app.insert_resource(Netplay::<Field>::from(session.unwrap()));
            app
        });
        let now = Duration::ZERO;
        Self { apps, network, now }
    }

    pub fn frame(&mut self) {
        self.now += FRAME;
        assert!(self.now < Duration::from_secs(60), "the match never ends");
        self.network.set_time(self.now);
        self.apps.iter_mut().for_each(App::update);
    }

    pub fn run_until(&mut self, wanted: SessionPhase) {
        while self.apps.iter().any(|app| phase(app) != wanted) {
            self.frame();
        }
    }
}
