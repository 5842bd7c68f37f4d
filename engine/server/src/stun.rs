//! Tells each peer the address that its router gave it: the binding request of RFC 8489.
//!
//! That takes only the header, so no attribute from the network is parsed.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use samestep::relay::Budget;
use samestep::system::UdpPort;
use tokio::io::Interest;
use tokio::net::UdpSocket;

const BINDING_REQUEST: [u8; 2] = [0, 1];
const BINDING_SUCCESS: [u8; 2] = [1, 1];
const XOR_MAPPED_ADDRESS: [u8; 2] = [0, 0x20];
const COOKIE: [u8; 4] = [0x21, 0x12, 0xa4, 0x42];
/// A sender's address can be forged, so this bounds what can be reflected at a stranger.
const ANSWERS_PER_SECOND: u32 = 2000;

/// What is no binding request goes to `other`. `waker` is the same socket as `port`.
pub async fn serve(port: Arc<UdpPort>, waker: UdpSocket, other: impl Fn(&[u8], SocketAddr)) {
    let mut budget = Budget::new(ANSWERS_PER_SECOND, Duration::from_secs(1), Instant::now());
    let mut buffer = [0; 1500];
    loop {
        let received = waker.async_io(Interest::READABLE, || port.receive(&mut buffer));
        let Ok((from, length)) = received.await else {
            continue;
        };
        match answer(&buffer[..length], from) {
            Some(answer) if budget.spend(1, Instant::now()) => port.send(from, &answer),
            Some(_) => {}
            None => other(&buffer[..length], from),
        }
    }
}

fn answer(request: &[u8], from: SocketAddr) -> Option<Vec<u8>> {
    let (length, rest) = request
        .strip_prefix(&BINDING_REQUEST)?
        .split_first_chunk()?;
    // The cookie and the transaction's id.
    let (mask, attributes) = rest.split_first_chunk::<16>()?;
    if !mask.starts_with(&COOKIE) || usize::from(u16::from_be_bytes(*length)) != attributes.len() {
        return None;
    }
    let masked = |bytes: &[u8]| -> Vec<u8> { bytes.iter().zip(mask).map(|(a, b)| a ^ b).collect() };
    let (family, address) = match from.ip().to_canonical() {
        IpAddr::V4(ip) => (1, masked(&ip.octets())),
        IpAddr::V6(ip) => (2, masked(&ip.octets())),
    };
    let (port, size) = (masked(&from.port().to_be_bytes()), 4 + address.len() as u8);
    let head = [BINDING_SUCCESS, [0, 4 + size]];
    let attribute = [XOR_MAPPED_ADDRESS, [0, size], [0, family]];
    Some(
        [
            head.as_flattened(),
            mask,
            attribute.as_flattened(),
            &port,
            &address,
        ]
        .concat(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The transaction of the examples in RFC 5769.
    const REQUEST: &[u8; 20] =
        b"\0\x01\0\0\x21\x12\xa4\x42\xb7\xe7\xa7\x01\xbc\x34\xd6\x86\xfa\x87\xdf\xae";

    #[test]
    fn addresses_are_mapped_as_in_the_published_examples() {
        let attribute = |from: &str| {
            answer(REQUEST, from.parse().unwrap())
                .unwrap()
                .split_off(20)
        };
        assert_eq!(
            attribute("192.0.2.1:32853"),
            b"\0\x20\0\x08\0\x01\xa1\x47\xe1\x12\xa6\x43"
        );
        assert_eq!(
            attribute("[2001:db8:1234:5678:11:2233:4455:6677]:32853")[4..],
            *b"\0\x02\xa1\x47\x01\x13\xa9\xfa\xa5\xd3\xf1\x79\xbc\x25\xf4\xb5\xbe\xd2\xb9\xd9"
        );
    }

    #[test]
    fn only_a_whole_request_is_answered() {
        let from = "192.0.2.1:1".parse().unwrap();
        assert!((0..20).all(|length| answer(&REQUEST[..length], from).is_none()));
        assert_eq!(answer(&answer(REQUEST, from).unwrap(), from), None);
    }
}
