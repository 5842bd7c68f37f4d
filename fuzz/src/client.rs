//! What a client hears from a meeting point: replies, and other peers' WebRTC signals.

use samestep::fuzz::{read_relayed, read_reply};
use samestep::relay::{Admission, ClientId, MatchRecord, Placing, Reply, to_json};

pub fn feed(data: &[u8]) -> bool {
    if let Some(reads_back) = read_relayed(data) {
        assert!(reads_back, "matchbox would get a malformed signal");
        return true;
    }
    let Some((reply, ice_servers)) = str::from_utf8(data).ok().and_then(read_reply) else {
        return false;
    };
    let is_printable = |text: &String| !text.contains(char::is_control);
    assert!(ice_servers.iter().all(is_printable));
    assert!(!matches!(&reply, Reply::Refused(text) | Reply::Moved(text) if !is_printable(text)));
    true
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut record = MatchRecord::default();
    record.players.push(Placing::default());
    let replies = [
        Reply::Entered(Admission {
            listing: Some(Default::default()),
            is_host: true,
            stun_port: Some(7777),
            ice_servers: vec!["turn:ada:secret@games.example:3478".into()],
            is_wide: false,
        }),
        Reply::Clients(vec![ClientId([1; 8])]),
        Reply::Moved("wss://games.example".into()),
        Reply::Refused("no".into()),
        Reply::Rooms(vec![Default::default()]),
        Reply::Login(Default::default()),
        Reply::Leaderboard(vec![Default::default()]),
        Reply::History(vec![record]),
    ];
    // A client id, the kind "signal" and the attempt; then an offer or a candidate, in postcard.
    let head = b"client!!\x01\x07";
    let offer = [
        &head[..],
        b"\x00\x04user\x16",
        &[b'p'; 22],
        &[0xab; 32],
        b"\x01",
    ]
    .concat();
    let candidate = [&head[..], b"\x02\x01\x09\x0810.0.0.1\x88\x27\x04host"].concat();
    (replies.iter().map(|reply| to_json(reply).into()))
        .chain([offer, candidate])
        .collect()
}
