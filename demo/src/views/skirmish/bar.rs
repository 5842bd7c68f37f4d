//! The minimap, the buttons and the counters below the field.

use macroquad::prelude::*;
use samestep_app::{Align, Canvas, Frame};
use samestep_games::skirmish::{Building, BuildingKind, MAX_ARMY, Skirmish, Tiles, UnitKind};

use super::figures::{CRYSTAL, Selection};
use super::land::{self, GRASS, ROCK, TILE};
use super::sight::Sight;
use super::tool::{Action, Tool};
use crate::views::palette::{self, GOOD, MUTED, PANEL, TEXT, shade};
use crate::views::plane::Plane;

const COLUMNS: usize = 5;
const KEYS: [(KeyCode, &str); 2 * COLUMNS] = [
    (KeyCode::Key1, "1"),
    (KeyCode::Key2, "2"),
    (KeyCode::Key3, "3"),
    (KeyCode::Key4, "4"),
    (KeyCode::Key5, "5"),
    (KeyCode::Z, "Z"),
    (KeyCode::X, "X"),
    (KeyCode::C, "C"),
    (KeyCode::Minus, ""),
    (KeyCode::Equal, ""),
];

pub struct Button {
    pub action: Action,
    pub area: Rect,
    pub key: (KeyCode, &'static str),
}

pub struct Bar {
    /// What is left for the field.
    pub field_area: Rect,
    pub minimap: Rect,
    pub buttons: Vec<Button>,
    counters: Rect,
}

impl Bar {
    /// On a narrow screen the minimap lies over the field, and the buttons have the whole width.
    pub fn new(frame: &Frame<'_, Skirmish>, sight: Sight<'_>, selection: &Selection) -> Self {
        let (area, scale) = (frame.area, frame.canvas.scale());
        let (gap, row, line) = (6.0 * scale, (46.0 * scale).max(42.0), 26.0 * scale);
        let height = 2.0 * row + line + 3.0 * gap;
        let (top, is_narrow) = (area.bottom() - height, area.w < 4.0 * height);
        let side = if is_narrow {
            area.w * 0.3
        } else {
            height * 1.3
        };
        let width =
            (area.w - 2.0 * gap - if is_narrow { 0.0 } else { side + gap }).min(640.0 * scale);
        let left = area.center().x - (width - if is_narrow { 0.0 } else { side + gap }) / 2.0;
        let minimap = match is_narrow {
            true => Rect::new(area.x + gap, top - side - gap, side, side),
            false => Rect::new(left - side - gap, area.bottom() - side - gap, side, side),
        };

        let build = |kind| Some(Action::Use(Tool::Build(kind)));
        let train = |kind| Some(Action::Train(kind));
        let [first, second, third] = match selected(sight, selection).map(|it| it.kind) {
            Some(BuildingKind::Hall) => [train(UnitKind::Worker), None, Some(Action::Cancel)],
            Some(BuildingKind::Barracks) => [
                train(UnitKind::Soldier),
                train(UnitKind::Archer),
                Some(Action::Cancel),
            ],
            _ if selection.units.is_empty() => [None; 3],
            _ => [Action::Use(Tool::Retreat), Action::Stop, Action::Deselect].map(Some),
        };
        let actions = [
            Some(Action::SelectArmy),
            Some(Action::SelectWorkers),
            build(BuildingKind::Barracks),
            build(BuildingKind::Tower),
            build(BuildingKind::Hall),
            first,
            second,
            third,
            Some(Action::ZoomOut),
            Some(Action::ZoomIn),
        ];
        let pitch = (width + gap) / COLUMNS as f32;
        let buttons =
            actions
                .into_iter()
                .zip(KEYS)
                .enumerate()
                .filter_map(|(index, (action, key))| {
                    let x = left + (index % COLUMNS) as f32 * pitch;
                    let y = top + line + gap + (index / COLUMNS) as f32 * (row + gap);
                    let (action, area) = (action?, Rect::new(x, y, pitch - gap, row));
                    Some(Button { action, area, key })
                });
        Self {
            field_area: Rect::new(area.x, area.y, area.w, (area.h - height).max(1.0)),
            minimap,
            buttons: buttons.collect(),
            counters: Rect::new(left, top + gap / 2.0, width, line),
        }
    }

    pub fn minimap_plane(&self, sight: Sight<'_>) -> Plane {
        Plane::fit(sight.setup.field(), self.minimap, 0.0)
    }

    pub fn draw(
        &self,
        frame: &Frame<'_, Skirmish>,
        sight: Sight<'_>,
        held: Held<'_>,
        in_view: Rect,
    ) {
        let (canvas, Some(seat)) = (frame.canvas, sight.seat) else {
            return;
        };
        // It reaches down behind the line of help.
        let below = Rect::new(
            0.0,
            self.field_area.bottom(),
            frame.area.right() * 2.0,
            frame.area.h,
        );
        canvas.rect(below, PANEL);
        self.draw_minimap(canvas, sight, in_view);

        let (crystal, building) = (
            sight.game.player(seat).crystal,
            selected(sight, held.selection),
        );
        let (middle, scale) = (self.counters.center().y, canvas.scale());
        canvas.polygon(
            vec2(self.counters.x + 8.0 * scale, middle),
            4,
            8.0 * scale,
            0.0,
            CRYSTAL,
        );
        let counts = format!("{crystal}    {} / {MAX_ARMY}", sight.game.population(seat));
        canvas.text(
            &counts,
            vec2(self.counters.x + 22.0 * scale, middle),
            17.0,
            Align::Left,
            TEXT,
        );
        let status = match (held.tool, building, held.selection.units.len()) {
            (Some(Tool::Build(_)), ..) => "Choose a place to build".to_owned(),
            (Some(Tool::Retreat), ..) => "Choose where to run".to_owned(),
            (_, Some(it), _) if it.queue.is_empty() => format!("{:?}", it.kind),
            (_, Some(it), _) => format!("{:?}: {} queued", it.kind, it.queue.len()),
            (.., 0) if held.is_touch => "Hold and drag to select".to_owned(),
            (.., 0) => String::new(),
            (.., count) => format!("{count} selected"),
        };
        canvas.text(
            &status,
            vec2(self.counters.right(), middle),
            15.0,
            Align::Right,
            MUTED,
        );

        for Button { action, area, key } in &self.buttons {
            let is_on = held.tool.is_some_and(|tool| *action == Action::Use(tool));
            canvas.panel(
                *area,
                if is_on {
                    frame.theme.accent
                } else {
                    frame.theme.raised
                },
            );
            if let Some(building) = building
                && let Some(&kind) = building
                    .queue
                    .front()
                    .filter(|&&kind| *action == Action::Train(kind))
            {
                let done = f32::from(building.trained) / f32::from(kind.training_ticks());
                let width = (area.w - 8.0 * scale) * done.min(1.0);
                canvas.rect(
                    Rect::new(
                        area.x + 4.0 * scale,
                        area.bottom() - 4.0 * scale,
                        width,
                        3.0 * scale,
                    ),
                    GOOD,
                );
            }
            let (name, price) = label(*action);
            let lift = price.map_or(0.0, |_| area.h * 0.17);
            let size = if name.len() > 3 { 15.0 } else { 24.0 };
            let color = if price.is_some_and(|price| price > crystal) {
                MUTED
            } else {
                TEXT
            };
            canvas.text(
                &name,
                area.center() - Vec2::Y * lift,
                size,
                Align::Center,
                color,
            );
            if let Some(price) = price {
                let color = if price > crystal {
                    frame.theme.bad
                } else {
                    CRYSTAL
                };
                canvas.text(
                    &price.to_string(),
                    area.center() + Vec2::Y * area.h * 0.2,
                    13.0,
                    Align::Center,
                    color,
                );
            }
            if !held.is_touch && area.w > 100.0 * scale {
                canvas.text(
                    key.1,
                    area.point() + vec2(7.0, 11.0) * scale,
                    12.0,
                    Align::Left,
                    MUTED,
                );
            }
        }
    }

    fn draw_minimap(&self, canvas: &Canvas, sight: Sight<'_>, in_view: Rect) {
        let (plane, game) = (self.minimap_plane(sight).on(canvas), sight.game);
        canvas.border(self.minimap, 3.0 * canvas.scale(), PANEL);
        let count = sight.setup.field().max.x.to_int() / Tiles::WIDTH;
        for y in 0..count {
            let colors: Vec<Color> = (0..count)
                .map(|x| {
                    (
                        game.rocks().contains(x, y),
                        land::darkness(sight, ivec2(x, y)),
                    )
                })
                .map(|(is_rock, dark)| shade(if is_rock { ROCK } else { GRASS }, 1.0 - 0.8 * dark))
                .collect();
            let mut corner = plane.point(vec2(0.0, y as f32 * TILE));
            for run in colors.chunk_by(|a, b| a == b) {
                let size = vec2(run.len() as f32, 1.0) * TILE * plane.scale;
                canvas.rect(Rect::new(corner.x, corner.y, size.x, size.y), run[0]);
                corner.x += size.x;
            }
        }
        let dot = |at: samestep::Vec2, cells: f32, color| {
            let size = Vec2::splat(cells.max(2.0 / plane.scale));
            plane.slab(at.into(), size, 0.0, color);
        };
        game.mines()
            .values()
            .for_each(|mine| dot(mine.area.center(), 2.0, CRYSTAL));
        for building in game
            .buildings()
            .values()
            .filter(|it| sight.knows(it.center))
        {
            dot(
                building.center,
                building.area().size().x.to_f32() + 1.0,
                palette::seat(building.seat),
            );
        }
        for unit in game
            .units()
            .values()
            .filter(|it| sight.sees(it.agent.position))
        {
            // Those of one's own who are fighting stand out, wherever the camera is.
            let is_alarm = Some(unit.seat) == sight.seat && unit.target.is_some();
            dot(
                unit.agent.position,
                1.0,
                if is_alarm {
                    WHITE
                } else {
                    palette::seat(unit.seat)
                },
            );
        }
        let (corner, size) = (plane.point(in_view.point()), in_view.size() * plane.scale);
        if let Some(shown) = Rect::new(corner.x, corner.y, size.x, size.y).intersect(self.minimap) {
            canvas.border(shown, 1.0, TEXT.with_alpha(0.8));
        }
    }
}

/// What the player has in hand.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub selection: &'a Selection,
    pub tool: Option<Tool>,
    pub is_touch: bool,
}

fn selected<'a>(sight: Sight<'a>, selection: &Selection) -> Option<&'a Building> {
    sight.game.buildings().get(selection.building?)
}

fn label(action: Action) -> (String, Option<u32>) {
    let name = match action {
        Action::Use(Tool::Build(kind)) => return (format!("{kind:?}"), Some(kind.price())),
        Action::Train(kind) => return (format!("{kind:?}"), Some(kind.price())),
        Action::SelectArmy => "Army",
        Action::SelectWorkers => "Workers",
        Action::Use(Tool::Retreat) => "Retreat",
        Action::Stop => "Stop",
        Action::Deselect => "Deselect",
        Action::Cancel => "Cancel",
        Action::ZoomIn => "+",
        Action::ZoomOut => "−",
    };
    (name.to_owned(), None)
}
