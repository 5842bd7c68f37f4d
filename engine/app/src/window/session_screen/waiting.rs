//! Tells the player why the game stands still or feels late, and offers a way on.

use macroquad::prelude::*;
use samestep::{Phase, Player, Trouble, Wait};

use crate::canvas::Align;
use crate::hud;
use crate::palette;
use crate::window::devices::touch;
use crate::window::ui::{Input, Ui};

/// The banner that says what the session is waiting for.
pub fn banner(
    phase: Phase,
    wait: Option<Wait>,
    players: &[Player],
    is_kept: impl Fn() -> bool,
) -> Option<String> {
    let others = || (players.iter()).filter(|it| !it.is_local && !it.is_bot && !it.is_away);
    let names = |players: Vec<&Player>| match players[..] {
        [one] => one.name.clone(),
        [one, other] => format!("{} and {}", one.name, other.name),
        _ => "the others".to_owned(),
    };
    Some(match wait {
        Some(_) if is_kept() => "Trouble with the connection to the server…".to_owned(),
        Some(Wait::Everyone) => {
            format!(
                "Trouble with the connection to {}…",
                names(others().collect())
            )
        }
        _ if phase == Phase::Reconnecting => "Connection lost. Trying to get back in…".to_owned(),
        Some(Wait::Players(seats)) => {
            let named = others().filter(|player| seats.contains(&player.wide_seat));
            format!("Waiting for {}…", names(named.collect()))
        }
        Some(_) => "Waiting for the room…".to_owned(),
        None => return None,
    })
}

/// The banner of a player who is carried.
pub fn trouble_banner(trouble: Trouble) -> &'static str {
    match trouble {
        Trouble::Distance => "Your ping is high, so your moves come late",
        Trouble::Machine => "This device can't keep up, so your moves come late",
        _ => "Your connection is unsteady, so your moves come late",
    }
}

/// Draws a button below the first banner, and returns whether it was pressed. No key of a game
/// presses it, since the choice can't be taken back.
pub fn offer(note: &str, label: &str, key: &str, ui: Ui<'_>) -> bool {
    let brush = ui.brush();
    let top = brush.to_units(vec2(0.0, hud::banner_top(1, ui.canvas))).y;
    let card = Rect::new(brush.window().w / 2.0 - 130.0, top, 260.0, 96.0);
    let button = Rect::new(card.x + 12.0, card.y + 36.0, card.w - 24.0, 48.0);

    let label = match touch::is_in_use() {
        true => label.to_owned(),
        false => format!("{label} ({key})"),
    };
    brush.panel(card, 8.0, palette::backdrop().with_alpha(0.85));
    let middle = vec2(card.center().x, card.y + 19.0);
    brush.text(note, middle, 15.0, Align::Center, palette::muted());
    brush.panel(button, 8.0, palette::accent());
    brush.text(
        &label,
        button.center(),
        17.0,
        Align::Center,
        palette::text(),
    );
    let presses = |input: &Input| match input {
        Input::Press(at) => button.contains(brush.to_units(*at)),
        Input::Text(text) => text.eq_ignore_ascii_case(key),
        _ => false,
    };
    ui.inputs.iter().any(presses)
}
