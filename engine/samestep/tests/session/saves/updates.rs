//! A save outlives its game's updates.

use std::time::Duration;

use samestep::replay::Replay;
use samestep::{
    Fx, Game, List, OldSave, Options, PagedGrid, Profiled, Projectile, Projectiles, Room, Session,
    SetupError, State, Step, Uses, Vec2, WideSeat,
};

/// A game that stands still in `S`, with rules of this version.
#[derive(State, Debug, PartialEq)]
struct Build<S, const VERSION: u32>(S);

trait World: State {
    type Deck: State + Default;
    fn first() -> Self {
        unreachable!("it only comes from a save")
    }
    fn migrate(&mut self, _: &mut u32, _: &OldSave<'_>) -> Result<(), SetupError> {
        Ok(())
    }
}

impl<S: World, const VERSION: u32> Profiled for Build<S, VERSION> {
    type Profile = S::Deck;
}

impl<S: World, const VERSION: u32> Game for Build<S, VERSION> {
    const ID: &'static str = "realm";
    const RULES_VERSION: u32 = VERSION;
    const USES: Uses<Self> = Uses::NOTHING.profiles();
    type Setup = u32;
    type Input = ();
    type Event = ();

    fn start(_: &u32, _: u64) -> Result<Self, SetupError> {
        Ok(Self(S::first()))
    }

    fn step(&mut self, _: &mut Step<'_, Self>) {}

    fn migrate(&mut self, setup: &mut u32, old: &OldSave<'_>) -> Result<(), SetupError> {
        self.0.migrate(setup, old)
    }
}

/// A type with an encoding of its own, whose length varies.
#[derive(Clone, Debug, PartialEq)]
struct Text(String);

impl State for Text {
    const MAX_BYTES: usize = 64;
    fn duplicate(&self) -> Self {
        self.clone()
    }
    fn copy_from(&mut self, source: &Self) {
        self.clone_from(source);
    }
    fn encode(&self, out: &mut Vec<u8>) {
        out.extend(self.0.bytes().chain([0]));
    }
    fn decode(input: &mut &[u8]) -> Result<Self, samestep::DecodeError> {
        let bytes = std::iter::from_fn(|| u8::decode(input).ok()).take_while(|&byte| byte != 0);
        Ok(Self(bytes.map(char::from).collect()))
    }
    fn describe(schema: &mut samestep::Schema) {
        schema.name("text");
    }
    fn inspect(&self) -> samestep::Value {
        samestep::Value::Unit
    }
}

#[derive(State)]
struct Old {
    motto: Text,
    gold: u16,
    units: List<OldUnit, 10>,
    title: Text,
    map: PagedGrid<u8, 200, 200>,
    arrows: Projectiles<u8, 9>,
}

#[derive(State)]
struct OldUnit {
    hp: u8,
    speed: i8,
    task: OldTask,
}

#[derive(State)]
enum OldTask {
    Idle,
    Walk { to: u8 },
}

fn cell(x: i32, y: i32) -> u8 {
    (x * 7 + y * 3) as u8
}

impl World for Old {
    type Deck = List<u8, 3>;
    fn first() -> Self {
        let unit = |hp, speed, task| OldUnit { hp, speed, task };
        let mut map = PagedGrid::filled(150, 170, 0).unwrap();
        (0..150 * 170).for_each(|at| map[(at % 150, at / 150)] = cell(at % 150, at / 150));
        let mut arrows = Projectiles::new();
        for data in [4, 5] {
            arrows
                .spawn(Projectile {
                    position: Vec2::new(Fx::ONE, Fx::ZERO),
                    velocity: Vec2::ZERO,
                    ticks_left: 9,
                    data,
                })
                .unwrap();
        }
        Self {
            motto: Text("ever onward".into()),
            gold: 300,
            units: [
                unit(9, -2, OldTask::Idle),
                unit(200, 3, OldTask::Walk { to: 8 }),
            ]
            .into_iter()
            .collect(),
            title: Text("duke".into()),
            map,
            arrows,
        }
    }
}

fn run<G: Game>(mut session: Session<G>) -> Session<G> {
    (0..5).for_each(|frame| {
        session
            .update(Duration::from_millis(20 * frame), |_| G::Input::default())
            .unwrap()
    });
    session
}

fn save() -> Replay {
    let options = Options::<Build<Old, 2>>::new().profile(&[1, 2].into_iter().collect());
    run(Session::<Build<Old, 2>>::local(Room::new(77), options).unwrap())
        .save()
        .unwrap()
}

#[derive(State)]
struct New {
    arrows: Projectiles<u32, 1000>,
    #[state(was = "army", was = "units")]
    soldiers: List<Soldier, 3000>,
    gold: Option<i64>,
    #[state(default = 50)]
    wood: u32,
    title: Text,
    map: PagedGrid<u64, 300, 300>,
}

#[derive(State, Debug, PartialEq)]
struct Soldier {
    task: Task,
    #[state(was = "hp")]
    health: u16,
    #[state(default)]
    pace: Fx,
}

#[derive(State, Debug, PartialEq)]
enum Task {
    Fight,
    #[state(was = "Walk")]
    March {
        to: u32,
        #[state(default = true)]
        is_armed: bool,
    },
    Idle,
}

impl World for New {
    type Deck = List<u16, 40>;
    fn first() -> Self {
        Self {
            arrows: Projectiles::new(),
            soldiers: List::new(),
            gold: None,
            wood: 0,
            title: Text(String::new()),
            map: PagedGrid::filled(1, 1, 0).unwrap(),
        }
    }
    fn migrate(&mut self, setup: &mut u32, old: &OldSave<'_>) -> Result<(), SetupError> {
        #[derive(State)]
        struct Before {
            speed: i32,
        }
        *setup += old.rules_version() + old.setup::<u32>("")?;
        for (soldier, before) in self
            .soldiers
            .iter_mut()
            .zip(old.state::<List<Before, 10>>("0.units")?)
        {
            soldier.pace = Fx::from_int(before.speed);
        }
        Ok(())
    }
}

#[test]
fn fields_are_found_by_name_and_the_rest_come_from_defaults_and_the_hook() {
    let room = Room::<Build<New, 3>>::resume(&save()).unwrap();
    let session = run(Session::local(room, Options::new()).unwrap());
    let view = session.view().unwrap();
    let world = &view.confirmed().0;
    assert_eq!(
        (world.gold, world.wood, &*world.title.0, *view.setup()),
        (Some(300), 50, "duke", 156)
    );
    let soldier = |task, health, pace| Soldier {
        task,
        health,
        pace: Fx::from_int(pace),
    };
    assert_eq!(
        world.soldiers[..],
        [
            soldier(Task::Idle, 9, -2),
            soldier(
                Task::March {
                    to: 8,
                    is_armed: true
                },
                200,
                3
            )
        ]
    );
    assert!(
        (0..150 * 170)
            .all(|at| world.map[(at % 150, at / 150)] == u64::from(cell(at % 150, at / 150)))
    );
    assert!(
        world
            .arrows
            .iter()
            .map(|it| (it.data, it.position.x))
            .eq([(4, Fx::ONE), (5, Fx::ONE)])
    );
    assert_eq!(session.profile(WideSeat::new(0).unwrap())[..], [1, 2]);
    assert!(session.save().unwrap().verify::<Build<New, 3>>().is_ok());
}

/// The error for a world with these fields.
macro_rules! refusal {
    ($($(#[$attribute:meta])* $name:ident: $type:ty),*) => {{
        #[derive(State)]
        struct Changed { $($(#[$attribute])* $name: $type),* }
        impl World for Changed {
            type Deck = List<u8, 3>;
        }
        let error = Room::<Build<Changed, 2>>::resume(&save()).err().unwrap().to_string();
        error.strip_prefix("the match can't be resumed: the state's field ").unwrap().to_owned()
    }};
}

#[test]
fn a_save_that_cant_be_read_names_the_field() {
    #[derive(State)]
    struct Small {
        hp: i8,
    }
    #[derive(State)]
    enum OnlyIdle {
        Idle,
    }
    #[derive(State)]
    struct Lazy {
        task: OnlyIdle,
    }
    assert!(refusal!(wood: u32).starts_with("`0.wood` is not in the save; mark it"));
    assert!(refusal!(#[state(default)] gold: Fx).starts_with("`0.gold` had another type"));
    assert_eq!(
        refusal!(units: List<Small, 10>),
        "`0.units[1].hp` is 200, too much for its new type"
    );
    assert_eq!(
        refusal!(units: List<Small, 1>),
        "`0.units` has 2 elements, and now takes 1"
    );
    assert!(
        refusal!(units: List<Lazy, 10>)
            .starts_with("`0.units[1].task` is `Walk`, which is no variant any more")
    );
    let newer = Room::<Build<New, 1>>::resume(&save())
        .err()
        .unwrap()
        .to_string();
    assert!(
        newer.contains("rules version 2") && newer.contains("rules version 1"),
        "{newer}"
    );
}

#[test]
fn a_struct_can_lend_its_default_to_all_its_fields() {
    #[derive(State)]
    #[state(default)]
    struct Purse {
        gold: u32,
        silver: u8,
    }
    impl Default for Purse {
        fn default() -> Self {
            Self { gold: 1, silver: 2 }
        }
    }
    impl World for Purse {
        type Deck = List<u8, 3>;
        fn first() -> Self {
            Self::default()
        }
    }
    let room = Room::<Build<Purse, 2>>::resume(&save()).unwrap();
    let session = run(Session::local(room, Options::new()).unwrap());
    let view = session.view().unwrap();
    assert_eq!(
        (view.confirmed().0.gold, view.confirmed().0.silver),
        (300, 2)
    );
}

#[test]
fn no_change_to_a_layout_causes_a_panic() {
    use samestep::__private::{Stored, describe};
    let old = Old {
        map: PagedGrid::filled(3, 2, 0).unwrap(),
        ..Old::first()
    };
    let bytes = samestep::to_bytes(&old);
    let (description, mut read) = (describe(&Old::layout(), &bytes), [0, 0]);
    for (index, byte) in (0..description.len() + bytes.len())
        .flat_map(|index| [0, 1, 3, 7, 0xff].map(|byte| (index, byte)))
    {
        let mut both = [&description[..], &bytes].concat();
        both[index] = byte;
        let (description, bytes) = both.split_at(description.len());
        let world = Stored::new("state", description, bytes).and_then(|it| it.read::<New>(""));
        read[usize::from(world.is_ok())] += 1;
    }
    assert!(read[0] > 100 && read[1] > 100, "{read:?}");
}
