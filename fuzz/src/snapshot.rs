//! Each game's state and setup, as a joiner or a replay gets them. The first byte chooses the type.

use samestep::{State, checksum, differences, from_bytes, to_bytes};
use samestep_games::{arpg, danmaku, shooter, snake, tank};
use twox_hash::XxHash3_64;

use crate::game::played;

/// Whatever decodes has these very bytes as its encoding, and can be copied and shown.
fn read<T: State>(bytes: &[u8]) -> bool {
    let Ok(value) = from_bytes::<T>(bytes) else {
        return false;
    };
    assert!(bytes.len() <= T::MAX_BYTES);
    assert_eq!(to_bytes(&value), bytes);
    assert_eq!(checksum(&value), XxHash3_64::oneshot(bytes));
    assert_eq!(differences(&value, &value.duplicate()), []);
    serde_json::to_vec(&value.inspect()).unwrap();
    true
}

macro_rules! games {
    ($($module:ident::$game:ident $bot:ident),+) => {
        const READERS: &[fn(&[u8]) -> bool] = &[$(read::<$module::$game>, read::<$module::Setup>),+];

        pub fn seeds() -> Vec<Vec<u8>> {
            let encodings = [$(
                to_bytes(&played::<$module::$game, $module::$bot>(4, 300)),
                to_bytes(&$module::Setup::default())
            ),+];
            (0..).zip(encodings).map(|(choice, bytes)| [vec![choice], bytes].concat()).collect()
        }
    };
}

games!(tank::TankWar TankBot, snake::Snake SnakeBot, danmaku::Danmaku DanmakuBot, shooter::Shooter ShooterBot, arpg::Arpg ArpgBot);

pub fn feed(data: &[u8]) -> bool {
    (data.split_first())
        .is_some_and(|(&choice, bytes)| READERS[usize::from(choice) % READERS.len()](bytes))
}
