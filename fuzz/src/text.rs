//! What people type or keep: addresses, ICE servers, faults, numbers, settings, maps and seat tokens.

use samestep::online::RoomUrl;
use samestep::testing::Fault;
use samestep::transport::WebRtcOptions;
use samestep::{Fx, SeatToken, from_bytes, to_bytes};
use samestep_games::{Tunable, arpg, danmaku, shooter, skirmish, snake, snakepit, tank, tumble};

use crate::game::default_setup;

/// Whatever is taken must reach the other peers.
fn set<S: Tunable + samestep::State>(key: &str, value: &str) -> bool {
    let mut setup = default_setup::<S>();
    let is_taken = setup.set(key, value).is_ok();
    assert!(!is_taken || from_bytes::<S>(&to_bytes(&setup)).is_ok());
    is_taken
}

pub fn feed(data: &[u8]) -> bool {
    let token = SeatToken::from_bytes(data).inspect(|token| assert_eq!(token.to_bytes(), data));
    let text = &*String::from_utf8_lossy(data);
    let url = text.parse::<RoomUrl>().inspect(|url| {
        assert_eq!(url.to_string().parse().as_ref(), Ok(url));
        assert_eq!(url.web_link().parse().as_ref(), Ok(url));
    });
    let number =
        (text.parse::<Fx>()).inspect(|&number| assert_eq!(number.to_string().parse(), Ok(number)));
    let is_setting = text.split_once('=').is_some_and(|(key, value)| {
        set::<tank::Setup>(key, value)
            | set::<snake::Setup>(key, value)
            | set::<snakepit::Setup>(key, value)
            | set::<skirmish::Setup>(key, value)
            | set::<tumble::Setup>(key, value)
            | set::<danmaku::Setup>(key, value)
            | set::<shooter::Setup>(key, value)
            | set::<arpg::Setup>(key, value)
    });
    is_setting
        | token.is_some()
        | url.is_ok()
        | number.is_ok()
        | text.parse::<Fault>().is_ok()
        | WebRtcOptions::default().ice_server(text).is_ok()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let texts = [
        "ws://[::1]:7777/friday",
        "https://games.example/play/#caf%C3%A9",
        "turn:ada:secret@games.example:3478",
        "crash:2@300",
        "-12.375",
        "seconds=60",
        "preset=storm",
        "reload=0.25",
        concat!(
            "level=",
            include_str!("../../game/src/tumble/tests/saved/zlib.tmj")
        ),
        concat!(
            "level=",
            include_str!("../../game/src/tumble/levels/gorge.tmj")
        ),
    ];
    let token = SeatToken::generate().unwrap().to_bytes();
    texts.map(Vec::from).into_iter().chain([token]).collect()
}
