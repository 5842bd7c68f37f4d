//! Entering the level, and falling off it.

use samestep_core::{Fx, Presence, Step, Vec2, WideSeat, fx};
use samestep_physics::{Body, Shape};

use super::scenery::layer;
use super::{Event, Player, RADIUS, Tumble, Tumbler};

const WAIT_TICKS: u8 = 90;
const SHIELD_TICKS: u8 = 60;
/// What is this far beside or below the level has fallen off.
const BRINK: Fx = fx!(6);

impl Tumble {
    /// A player who is merely away leaves the level, and keeps the score.
    pub(super) fn seat_and_unseat_players(&mut self, step: &mut Step<'_, Self>) {
        for seat in WideSeat::all().take(self.players.len()) {
            let (presence, player) = (step.wide_presence(seat), &mut self.players[seat.index()]);
            player.wait_ticks = player.wait_ticks.saturating_sub(1);
            match presence {
                Presence::Playing if player.tumbler.is_none() && player.wait_ticks == 0 => {
                    self.enter(seat, step)
                }
                Presence::Playing => {}
                _ => self.take_out(seat),
            }
            if presence == Presence::Empty {
                self.players[seat.index()] = Player::default();
            }
        }
    }

    /// At a spawn that is drawn by lot, or at the next one that is free. If none is, it waits.
    fn enter(&mut self, seat: WideSeat, step: &mut Step<'_, Self>) {
        let spawns = &step.setup().level.spawns;
        let turn = spawns
            .iter()
            .cycle()
            .skip(self.rng.below(spawns.len() as u32) as usize);
        let is_free = |spawn: &&Vec2| {
            self.places()
                .all(|(_, at)| at.distance(**spawn) > RADIUS * 2)
        };
        let Some(&spawn) = turn.take(spawns.len()).find(is_free) else {
            return;
        };
        let shape = Shape::circle(RADIUS)
            .friction(Fx::ZERO)
            .layers(layer::TUMBLER, u32::MAX);
        if let Ok(body) = self
            .scenery
            .world
            .add_body(Body::dynamic(spawn).upright(), &[shape])
        {
            self.players[seat.index()].tumbler = Some(Tumbler {
                body,
                faces_left: spawn.x > step.setup().level.crown.x,
                dash_ticks: 0,
                stunned_ticks: 0,
                shield_ticks: SHIELD_TICKS,
                grip: None,
                has_dash: true,
                rest_ticks: 0,
                footing_ticks: 0,
                wish_ticks: 0,
                is_rising: false,
                was_pressing: true,
                shoved_by: None,
            });
            step.emit(Event::Entered(seat));
        }
    }

    fn take_out(&mut self, seat: WideSeat) {
        self.knock_crown_off(seat, Vec2::ZERO);
        if let Some(tumbler) = self.players[seat.index()].tumbler.take() {
            self.scenery.world.remove_body(tumbler.body);
        }
    }

    pub(super) fn clear_the_fallen(&mut self, step: &mut Step<'_, Self>) {
        let level = &step.setup().level;
        let bounds = level.bounds().expanded(BRINK);
        let has_fallen =
            |at: Vec2| at.y > bounds.max.y || at.x < bounds.min.x || at.x > bounds.max.x;
        for seat in WideSeat::all().take(self.players.len()) {
            let Some(tumbler) = self
                .tumbler(seat)
                .filter(|_| self.position(seat).is_none_or(has_fallen))
            else {
                continue;
            };
            if let Some(rival) = tumbler
                .shoved_by
                .and_then(|(by, _)| self.players.get_mut(by.index()))
            {
                rival.knockout_points = rival
                    .knockout_points
                    .saturating_add(step.setup().knockout.into());
            }
            self.take_out(seat);
            self.players[seat.index()].wait_ticks = WAIT_TICKS;
            step.emit(Event::Fell(seat));
        }
        self.scenery.bring_back_crates(level, has_fallen);
        if self.crown_position().is_none_or(has_fallen) {
            self.lay_crown(level.crown);
        }
    }
}
