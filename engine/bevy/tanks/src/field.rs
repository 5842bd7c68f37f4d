//! Draws the state: walls from the setup, an entity for each tank, and shells straight from the view.

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use samestep::{Notice, Seat};
use samestep_bevy::*;
use samestep_games::tank::TankWar;

use crate::art::{Art, place, seat_color, sprite};

pub fn plugin(app: &mut App) {
    let draw = (lay_out, dress_tanks, draw_shells).after(SamestepSystems::Mirror);
    app.insert_resource(ClearColor(Color::srgb_u8(16, 19, 26)))
        .add_systems(Update, draw);
}

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[require(Sprite)]
pub struct Tank(Seat);

impl Mirrored for Tank {
    type Game = TankWar;
    const MAX_GLIDE: f32 = 1.0;

    fn poses(war: &TankWar) -> impl Iterator<Item = (Self, Transform)> {
        war.tanks().map(|(seat, tank)| {
            let [x, y] = tank.heading.direction().to_f32();
            let facing = Quat::from_rotation_z(f32::atan2(-y, x));
            (Self(seat), place(tank.position, 2.0).with_rotation(facing))
        })
    }
}

#[derive(Component)]
struct Scenery;

#[derive(Component)]
struct Shell;

/// The host may change the setup between rounds, so each round has its own field.
fn lay_out(
    netplay: Res<Netplay<TankWar>>,
    mut notices: MessageReader<SessionNotice<TankWar>>,
    old: Query<Entity, With<Scenery>>,
    mut commands: Commands,
) {
    let starts = notices
        .read()
        .filter(|it| matches!(it.0, Notice::Started { .. }))
        .count();
    let Some(view) = netplay.view().filter(|_| starts > 0 || old.is_empty()) else {
        return;
    };
    old.iter().for_each(|it| commands.entity(it).despawn());
    let field = view.setup().field();
    let walls = (view.setup().walls.iter()).map(|&wall| (wall, Color::srgb_u8(136, 146, 160), 1.0));
    for (area, color, layer) in walls.chain([(field, Color::srgb_u8(43, 58, 52), 0.0)]) {
        let slab = Sprite::from_color(color, area.size().to_f32().into());
        commands.spawn((Scenery, slab, place(area.center(), layer)));
    }
    let [min_width, min_height] = field.size().to_f32().map(|side| side * 1.05);
    let projection = Projection::Orthographic(OrthographicProjection {
        scaling_mode: ScalingMode::AutoMin {
            min_width,
            min_height,
        },
        ..OrthographicProjection::default_2d()
    });
    commands.spawn((Scenery, Camera2d, projection, place(field.center(), 0.0)));
}

fn dress_tanks(netplay: Res<Netplay<TankWar>>, art: Res<Art>, tanks: Query<(&Tank, &mut Sprite)>) {
    let Some(view) = netplay.view() else { return };
    for (&Tank(seat), mut look) in tanks {
        let is_wreck = view.newest().tank(seat).is_none_or(|tank| tank.is_wreck());
        let color = if is_wreck {
            Color::srgb_u8(90, 85, 80)
        } else {
            seat_color(seat)
        };
        *look = sprite(&art.tank, color, view.setup().tank_radius.to_f32());
    }
}

/// Shells have no ids, so they can't be mirrored. Any sprite draws any of them.
fn draw_shells(
    netplay: Res<Netplay<TankWar>>,
    art: Res<Art>,
    sprites: Query<Entity, With<Shell>>,
    mut commands: Commands,
) {
    let (mut spare, Some(view)) = (sprites.iter(), netplay.view()) else {
        return;
    };
    for shell in view.newest().shells() {
        let mut at = place(shell.position, 3.0);
        at.translation -= place(shell.velocity, 0.0).translation * (1.0 - view.fraction());
        let look = sprite(
            &art.ball,
            seat_color(shell.data),
            view.setup().shell_radius.to_f32(),
        );
        let entity = spare.next().unwrap_or_else(|| commands.spawn(Shell).id());
        commands.entity(entity).insert((look, at));
    }
    spare.for_each(|entity| commands.entity(entity).despawn());
}
