//! What a wide room costs its players and its members, in bytes and in time.

use samestep::Netcode;
use samestep_benches::report::Report;
use samestep_benches::wide::measure;
use serde_json::json;

fn main() -> Result<(), samestep::Error> {
    let report = Report::from_arguments();
    let sizes = [16, 32, 64, 128].map(|players| (players, Netcode::Rollback));
    for (players, netcode) in sizes.into_iter().chain([(128, Netcode::Lockstep)]) {
        let found = measure(players, netcode, 1200)?;
        let netcode = format!("{netcode:?}").to_lowercase();
        let (down, up, packets) = (
            found.player_download,
            found.member_upload,
            found.member_packets,
        );
        let (member_us, player_us) = (found.member_time.as_micros(), found.player_time.as_micros());
        report.line(
            &json!({
                "players": players, "netcode": netcode, "player_download_bytes": down,
                "member_upload_bytes": up, "member_packets": packets,
                "member_us": member_us, "player_us": player_us,
            }),
            &format!(
                "{players:>3} in {netcode}: a player gets {down} B/s and works {player_us} µs a tick; \
                 a member sends {up} B/s in {packets} packets and works {member_us} µs"
            ),
        );
    }
    Ok(())
}
