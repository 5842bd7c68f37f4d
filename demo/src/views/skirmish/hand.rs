//! From clicks, drags and keys to a selection and orders.

use macroquad::prelude::*;
use samestep_app::{Aim, Controls};
use samestep_games::skirmish::{Order, Refusal, Squad, Unit, UnitKind};

use super::bar::{Bar, Held};
use super::camera::Camera;
use super::figures::Selection;
use super::sight::Sight;
use super::tool::{Action, Tool};
use crate::views::palette::{GOOD, WARNING};
use crate::views::plane::Surface;

/// A press that moves less than this many pixels is a click.
const SLOP: f32 = 10.0;
/// A finger that rests this long before it moves draws a box. Sooner, it scrolls.
const HOLD_SECONDS: f32 = 0.3;
/// Views' widths a second.
const SCROLL_SPEED: f32 = 1.3;
const MARK_SECONDS: f32 = 0.45;
const NEWS_SECONDS: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    Click,
    Box,
    Scroll,
    Minimap,
}

struct Press {
    gesture: Gesture,
    /// In pixels, and on the field.
    from: (Vec2, Vec2),
    seconds: f32,
}

#[derive(Default)]
pub struct Hand {
    pub selection: Selection,
    /// Given, and not yet sent.
    pub orders: Vec<Order>,
    tool: Option<Tool>,
    is_touch: bool,
    pointer: Vec2,
    press: Option<Press>,
    scrolling: Vec2,
    /// Where the last order went, and its age.
    mark: Option<(Vec2, f32)>,
    news: Option<(Refusal, f32)>,
}

impl Hand {
    pub fn held(&self) -> Held<'_> {
        Held {
            selection: &self.selection,
            tool: self.tool,
            is_touch: self.is_touch,
        }
    }

    pub fn tell(&mut self, cause: Refusal) {
        self.news = Some((cause, 0.0));
    }

    pub fn read(&mut self, controls: &Controls, sight: Sight<'_>, bar: &Bar, camera: &mut Camera) {
        (self.is_touch, self.scrolling) = (controls.is_touch, controls.direction.as_vec2());
        if let Some(Aim::At(pixel)) = controls.aim {
            self.pointer = pixel;
        }
        let pixel = self.pointer;
        for button in &bar.buttons {
            if controls.keys.contains(&button.key.0)
                || controls.clicked && button.area.contains(pixel)
            {
                self.act(button.action, sight, camera);
            }
        }
        let is_on_minimap = bar.minimap.contains(pixel);
        let is_on_map = is_on_minimap || bar.field_area.contains(pixel);
        let on_minimap = bar.minimap_plane(sight).unproject(pixel);
        let on_field = camera.plane().unproject(pixel);
        if controls.right_clicked && is_on_map && self.tool.take().is_none() {
            self.send(if is_on_minimap { on_minimap } else { on_field }, sight);
        }
        if controls.clicked && is_on_map {
            self.press = Some(Press {
                gesture: if is_on_minimap {
                    Gesture::Minimap
                } else {
                    Gesture::Click
                },
                from: (pixel, on_field),
                seconds: 0.0,
            });
        }

        let Some(press) = &mut self.press else {
            return;
        };
        if press.gesture == Gesture::Click && press.from.0.distance(pixel) > SLOP {
            let scrolls = self.is_touch && press.seconds < HOLD_SECONDS;
            press.gesture = if scrolls {
                Gesture::Scroll
            } else {
                Gesture::Box
            };
        }
        let (gesture, from) = (press.gesture, press.from.1);
        match gesture {
            Gesture::Minimap => camera.move_to(on_minimap),
            Gesture::Scroll => camera.move_to(camera.centre + from - on_field),
            _ if controls.is_pointer_down => {}
            Gesture::Click => self.click(from, sight, SLOP / camera.plane().scale),
            Gesture::Box => self.select_in(spanning(from, on_field), sight),
        }
        self.press.take_if(|_| !controls.is_pointer_down);
    }

    /// Lets a frame pass.
    pub fn age(&mut self, seconds: f32, sight: Sight<'_>, camera: &mut Camera) {
        if self.scrolling != Vec2::ZERO {
            let width = camera.in_view(0.0).size().min_element();
            camera.move_to(camera.centre + self.scrolling * width * SCROLL_SPEED * seconds);
        }
        let ages = [
            self.press.as_mut().map(|it| &mut it.seconds),
            self.mark.as_mut().map(|it| &mut it.1),
            self.news.as_mut().map(|it| &mut it.1),
        ];
        ages.into_iter().flatten().for_each(|age| *age += seconds);
        self.mark.take_if(|it| it.1 > MARK_SECONDS);
        self.news.take_if(|it| it.1 > NEWS_SECONDS);
        self.selection
            .units
            .retain(|&id| sight.game.units().contains(id));
        (self.selection.building).take_if(|id| !sight.game.buildings().contains(*id));
    }

    fn act(&mut self, action: Action, sight: Sight<'_>, camera: &mut Camera) {
        let building = self.selection.building;
        match action {
            Action::SelectArmy => self.select(sight, |unit| unit.kind != UnitKind::Worker),
            Action::SelectWorkers => self.select(sight, |unit| unit.kind == UnitKind::Worker),
            Action::Use(tool) => self.tool = Some(tool).filter(|_| self.tool != Some(tool)),
            Action::Stop => self.orders.push(Order::Stop(self.squad())),
            Action::Deselect => self.select(sight, |_| false),
            Action::Train(kind) => self
                .orders
                .extend(building.map(|id| Order::Train(id, kind))),
            Action::Cancel => self.orders.extend(building.map(Order::Cancel)),
            Action::ZoomIn => camera.zoom_on_centre(1.4),
            Action::ZoomOut => camera.zoom_on_centre(1.0 / 1.4),
        }
    }

    /// Uses the tool, or selects one's own, or else gives an order.
    fn click(&mut self, at: Vec2, sight: Sight<'_>, slack: f32) {
        let (game, Some(seat)) = (sight.game, sight.seat) else {
            return;
        };
        match self.tool {
            Some(Tool::Build(kind)) => match game.check_site(seat, kind, at.into()) {
                Ok(()) => self.give(Order::Build(kind, at.into()), at),
                Err(cause) => self.tell(cause),
            },
            Some(Tool::Retreat) => self.give(Order::Move(self.squad(), at.into()), at),
            None => {
                let own = game.units().iter().filter(|(_, unit)| unit.seat == seat);
                let unit = (own.map(|(id, unit)| (at.distance(unit.agent.position.into()), id)))
                    .filter(|&(distance, _)| distance < slack.max(0.5))
                    .min_by(|a, b| a.0.total_cmp(&b.0));
                let building = (game.buildings().iter())
                    .find(|(_, it)| it.seat == seat && it.area().contains(at.into()));
                let is_on_mine = game.mines().values().any(|it| it.area.contains(at.into()));
                if building.is_some() || unit.is_some() && !is_on_mine {
                    self.selection = Selection {
                        units: unit
                            .filter(|_| building.is_none())
                            .map(|(_, id)| id)
                            .into_iter()
                            .collect(),
                        building: building.map(|(id, _)| id),
                    };
                } else {
                    self.send(at, sight);
                }
            }
        }
    }

    /// Sends workers to a mine, other units into battle, and a building's new units to gather there.
    fn send(&mut self, at: Vec2, sight: Sight<'_>) {
        let (game, squad) = (sight.game, self.squad());
        if let Some(building) = self.selection.building {
            return self.give(Order::Rally(building, at.into()), at);
        }
        let mine = (game.mines().iter())
            .find(|(_, it)| it.area.expanded(samestep::Fx::ONE).contains(at.into()));
        let is_worker =
            |id: &_| (game.units().get(*id)).is_some_and(|it| it.kind == UnitKind::Worker);
        match mine {
            _ if squad.is_empty() => {}
            Some((mine, _)) if squad.iter().any(is_worker) => {
                self.give(Order::Gather(squad, mine), at)
            }
            _ => self.give(Order::Attack(squad, at.into()), at),
        }
    }

    fn give(&mut self, order: Order, at: Vec2) {
        self.orders.push(order);
        (self.tool, self.mark) = (None, Some((at, 0.0)));
    }

    /// A box that holds fighters leaves the workers at their work.
    fn select_in(&mut self, area: Rect, sight: Sight<'_>) {
        let is_inside = |unit: &Unit| area.contains(unit.agent.position.into());
        self.select(sight, |unit| {
            is_inside(unit) && unit.kind != UnitKind::Worker
        });
        if self.selection.units.is_empty() {
            self.select(sight, is_inside);
        }
    }

    fn select(&mut self, sight: Sight<'_>, is_in: impl Fn(&Unit) -> bool) {
        let own =
            (sight.game.units().iter()).filter(|(_, it)| Some(it.seat) == sight.seat && is_in(it));
        self.selection = Selection {
            units: own.map(|(id, _)| id).collect(),
            building: None,
        };
        self.tool = None;
    }

    fn squad(&self) -> Squad {
        self.selection.units.iter().copied().collect()
    }

    pub fn draw(&self, plane: Surface<'_>, sight: Sight<'_>, bar: &Bar) {
        let (canvas, at) = (plane.canvas, plane.unproject(self.pointer));
        if let Some((at, age)) = self.mark {
            let left = 1.0 - age / MARK_SECONDS;
            plane.ring(at, 0.3 + left, 0.18, GOOD.with_alpha(left));
        }
        match self.press {
            Some(Press {
                gesture: Gesture::Box,
                from,
                ..
            }) => {
                let area = spanning(plane.point(from.1), self.pointer);
                canvas.rect(area, GOOD.with_alpha(0.12));
                canvas.border(area, 1.5, GOOD);
            }
            // It shows a finger that it may now draw a box.
            Some(Press {
                gesture: Gesture::Click,
                seconds: HOLD_SECONDS..,
                ..
            }) if self.is_touch => {
                canvas.arc(self.pointer, 34.0, 3.0, 1.0, GOOD);
            }
            _ => {}
        }
        if let (Some(Tool::Build(kind)), Some(seat)) = (self.tool, sight.seat)
            && (!self.is_touch || self.press.is_some())
        {
            let fits = sight.game.check_site(seat, kind, at.into()).is_ok();
            canvas.rect(
                plane.rect(kind.area(at.into())),
                if fits { GOOD } else { RED }.with_alpha(0.5),
            );
        }
        if let Some((cause, _)) = self.news {
            let above = bar.minimap.y.min(bar.field_area.bottom()) - 24.0 * canvas.scale();
            canvas.label(
                &cause.to_string(),
                vec2(bar.field_area.center().x, above),
                18.0,
                WARNING,
            );
        }
    }
}

fn spanning(a: Vec2, b: Vec2) -> Rect {
    let (corner, size) = (a.min(b), (a - b).abs());
    Rect::new(corner.x, corner.y, size.x, size.y)
}
