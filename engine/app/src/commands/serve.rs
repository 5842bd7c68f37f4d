//! `serve`.

use std::io;
use std::net::{TcpListener, ToSocketAddrs};
use std::time::Duration;

use samestep::transport::WebRtcOptions;
use samestep_server::Config;
use serde_json::json;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::Runnable;
use crate::cli::Serve;
use crate::driver;
use crate::endpoint::web_url;
use crate::failure::Failure;
use crate::output::Output;
use crate::storage::DataDir;

pub fn run(serve: &Serve, titles: &[&'static dyn Runnable], output: Output) -> Result<(), Failure> {
    let (address, config) = (serve.listen.tcp_address()?, configure(serve)?);
    let config = (titles.iter()).fold(config, |config, title| title.add_to(config));
    let listener = listen(&address).and_then(|tcp| Ok((tcp.local_addr()?, tcp)));
    let (bound, listener) = listener.map_err(|cause| {
        Failure::Failed(format!(
            "can't listen on {address}: {cause}; choose another address or port"
        ))
    })?;
    let url = (serve.public_url.clone()).map_or_else(|| web_url(bound), Ok)?;
    // Each player holds a connection, and the usual limit is 1,024 files.
    let _ = rlimit::increase_nofile_limit(1 << 16);
    // A reader that falls behind costs log lines, and never holds up the relay.
    let (writer, _flush_at_exit) = tracing_appender::non_blocking(io::stderr());
    let lines = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_writer(writer);
    let own = Targets::new().with_target(
        "samestep_server",
        tracing_subscriber::filter::LevelFilter::INFO,
    );
    tracing_subscriber::registry()
        .with(lines.with_filter(own))
        .init();
    driver::catch_signals();
    let _server = (config.public_url(url.to_string()).start(listener))
        .map_err(|cause| Failure::Failed(cause.to_string()))?;
    let page = serve.web.as_ref().map(|_| url.web_link());
    let offer = page.iter().map(|page| format!(", and the games at {page}"));
    let sentence = format!("serving rooms at {url}{}", offer.collect::<String>());
    output.emit(
        "listening",
        json!({"url": url.to_string(), "page": page}),
        sentence,
    );
    while !driver::is_interrupted() {
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}

/// `[::]` includes IPv4 on every system.
fn listen(address: &str) -> io::Result<TcpListener> {
    match address.to_socket_addrs()?.as_slice() {
        &[only] => samestep::system::listen_tcp(only),
        several => TcpListener::bind(several),
    }
}

fn configure(serve: &Serve) -> Result<Config, Failure> {
    let data = DataDir::new(serve.place.data_dir.as_deref());
    if serve.place.db.is_none() {
        std::fs::create_dir_all(data.path()).map_err(|cause| {
            let folder = data.path().display();
            Failure::Failed(format!(
                "can't make {folder}: {cause}; name a database with --db"
            ))
        })?;
    }
    let database = (serve.place.db.clone()).unwrap_or_else(|| data.database());
    (serve.ice.iter()).try_fold(WebRtcOptions::default(), |all, url| all.ice_server(url))?;
    let mut config = serve
        .ice
        .iter()
        .fold(Config::new(database), Config::ice_server)
        .result_folder(data.path().join("results"));
    config = serve.proxies.iter().copied().fold(config, Config::proxy);
    for (id, rules_version) in &serve.games {
        config = config.game_without_rules(id, *rules_version);
    }
    if let Some(rooms) = serve.max_rooms {
        config = config.max_rooms(rooms as usize);
    }
    if let Some(mib) = serve.max_replay_mib {
        config = config.max_replay_bytes(u64::from(mib) << 20);
    }
    if serve.no_old_ranked {
        config = config.no_old_ranked();
    }
    if let Some(folder) = &serve.web {
        if !folder.is_dir() {
            return Err(Failure::Usage(format!(
                "--web {}: there is no such folder",
                folder.display()
            )));
        }
        config = config.web_folder(folder);
    }
    Ok(config)
}
