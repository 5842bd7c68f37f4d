//! Each game's state, as a joiner or a replay gets it. The first byte chooses the game, or
//! containers on their own.

use std::any::TypeId;

use samestep::{BitSet, Id, Map, Pool, Queue, Set, SpatialIndex, Text, Vec2};
use samestep::{PagedGrid, PagedList, State, checksum, differences, from_bytes, to_bytes};
use samestep_games::{arpg, danmaku, shooter, snake, snakepit, tank};
use twox_hash::XxHash3_64;

use crate::game::played;

/// Elements of 512 bytes at most, so that a short input has several pages.
type Paged = (PagedList<Cell, 100>, PagedGrid<Cell, 20, 20>);
type Cell = Option<[u8; 511]>;

#[derive(State)]
struct Containers {
    pool: Pool<Option<Id<u8>>, 8>,
    map: Map<Text<6>, u8, 8>,
    set: Set<i16, 8>,
    queue: Queue<u8, 300>,
    bits: BitSet<200>,
    index: SpatialIndex<u8, 8>,
}

fn containers() -> Containers {
    let mut containers = Containers {
        pool: [None; 3].into_iter().collect(),
        map: ["a", "né"].map(|key| (key.parse().unwrap(), 1)).into(),
        set: [-1, 4].into(),
        queue: [3, 2].into(),
        bits: [0, 199].into_iter().collect(),
        index: SpatialIndex::default(),
    };
    containers.pool.retain(|id, _| id.index() != 1);
    let points = [-9, 0, 9].map(|at| (Vec2::from_ints(at, at), 0));
    containers.index.rebuild(points).unwrap();
    containers
}

/// Whatever decodes has these very bytes as its encoding, and can be copied and shown.
fn read<T: State>(bytes: &[u8]) -> bool {
    let Ok(value) = from_bytes::<T>(bytes) else {
        return false;
    };
    assert!(bytes.len() <= T::MAX_BYTES);
    assert_eq!(to_bytes(&value), bytes);
    assert_eq!(checksum(&value), checksum(&value.duplicate()));
    assert!(
        TypeId::of::<T>() == TypeId::of::<Paged>()
            || checksum(&value) == XxHash3_64::oneshot(bytes)
    );
    assert_eq!(differences(&value, &value.duplicate()), []);
    serde_json::to_vec(&value.inspect()).unwrap();
    true
}

const READERS: [fn(&[u8]) -> bool; 8] = [
    read::<tank::TankWar>,
    read::<snake::Snake>,
    read::<danmaku::Danmaku>,
    read::<shooter::Shooter>,
    read::<arpg::Arpg>,
    read::<snakepit::Snakepit>,
    read::<Paged>,
    read::<Containers>,
];

pub fn seeds() -> Vec<Vec<u8>> {
    let states = [
        to_bytes(&played::<tank::TankWar, tank::TankBot>(4, 300)),
        to_bytes(&played::<snake::Snake, snake::SnakeBot>(4, 300)),
        to_bytes(&played::<danmaku::Danmaku, danmaku::DanmakuBot>(4, 300)),
        to_bytes(&played::<shooter::Shooter, shooter::ShooterBot>(4, 300)),
        to_bytes(&played::<arpg::Arpg, arpg::ArpgBot>(4, 300)),
        to_bytes(&played::<snakepit::Snakepit, snakepit::SnakepitBot>(4, 300)),
        to_bytes::<Paged>(&(
            [None; 19].into_iter().collect(),
            PagedGrid::filled(5, 3, None).unwrap(),
        )),
        to_bytes(&containers()),
    ];
    (0..)
        .zip(states)
        .map(|(choice, bytes)| [vec![choice], bytes].concat())
        .collect()
}

pub fn feed(data: &[u8]) -> bool {
    (data.split_first())
        .is_some_and(|(&choice, bytes)| READERS[usize::from(choice) % READERS.len()](bytes))
}
