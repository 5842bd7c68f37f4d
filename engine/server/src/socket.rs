//! A client's WebSocket.

use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tungstenite::Message;

use crate::refusal::Refusal;

pub type ClientSocket = samestep::relay::ClientSocket<TokioIo<Upgraded>>;

/// Answers the client's heartbeats until `work` is done.
pub async fn keep_alive<T>(
    client: &mut ClientSocket,
    work: impl Future<Output = T>,
) -> Result<T, Refusal> {
    let mut work = std::pin::pin!(work);
    loop {
        tokio::select! {
            done = &mut work => return Ok(done),
            message = client.read() => {
                message?;
                client.write([Message::binary(Vec::new())]).await?;
            }
        }
    }
}
