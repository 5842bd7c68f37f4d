//! A flash for each of the rules' events.

use bevy::prelude::*;
use samestep_bevy::*;
use samestep_games::tank::{Event, TankWar};

use crate::art::{Art, place, sprite};

const FIRE: Color = Color::srgb(1.0, 0.7, 0.28);
const FADING_SECONDS: f32 = 0.4;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (ignite.after(SamestepSystems::Drive), fade));
}

#[derive(Component)]
struct Flash;

fn ignite(mut events: MessageReader<RulesEvent<TankWar>>, art: Res<Art>, mut commands: Commands) {
    for RulesEvent(event) in events.read().filter(|it| it.0.is_new) {
        let (position, radius) = match event.value {
            Event::Fired { position, .. } | Event::WallHit { position } => (position, 0.15),
            Event::Hit { position, .. } => (position, 0.35),
            Event::Destroyed { position, .. } => (position, 0.9),
            _ => continue,
        };
        commands.spawn((Flash, sprite(&art.ball, FIRE, radius), place(position, 4.0)));
    }
}

fn fade(
    time: Res<Time>,
    flashes: Query<(Entity, &mut Sprite), With<Flash>>,
    mut commands: Commands,
) {
    for (entity, mut look) in flashes {
        match look.color.alpha() - time.delta_secs() / FADING_SECONDS {
            ..0.0 => commands.entity(entity).despawn(),
            alpha => look.color.set_alpha(alpha),
        }
    }
}
