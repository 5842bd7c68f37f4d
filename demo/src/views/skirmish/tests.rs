//! The hand, against the field and the buttons that real frames draw.

use std::time::Duration;

use samestep::{Options, Room, Session};
use samestep_app::Aim;
use samestep_games::skirmish::{BuildingKind, Order, Setup, UnitKind};

use super::tool::{Action, Tool};
use super::*;

const DESKTOP: Vec2 = vec2(1280.0, 720.0);
const PHONES: [Vec2; 2] = [vec2(390.0, 760.0), vec2(844.0, 340.0)];

struct Fixture {
    session: Session<Skirmish>,
    scene: SkirmishScene,
    size: Vec2,
}

impl Fixture {
    fn new(size: Vec2) -> Self {
        let mut session = Session::local(Room::new(Setup::default()), Options::new()).unwrap();
        session.set_ready(true);
        let mut now = Duration::ZERO;
        while session.view().is_none_or(|view| view.tick().0 < 2) {
            session.update(now, |_| ()).unwrap();
            now += Duration::from_millis(20);
        }
        let scene = SkirmishScene::default();
        let mut fixture = Self {
            session,
            scene,
            size,
        };
        fixture.frame(|_| {});
        fixture
    }

    fn frame(&mut self, change: impl FnOnce(&mut Controls)) {
        let mut controls = Controls::default();
        controls.is_touch = self.size != DESKTOP;
        change(&mut controls);
        self.scene.unread.push(controls);
        let (view, players) = (self.session.view().unwrap(), self.session.players());
        Frame::rehearse(&mut self.scene, view, &players, self.size);
    }

    fn game(&self) -> &Skirmish {
        self.session.view().unwrap().newest()
    }

    fn pixel(&self, point: samestep::Vec2) -> Vec2 {
        self.scene.camera.plane().point(point.into())
    }

    fn hall(&self) -> samestep::Vec2 {
        self.game().buildings().values().next().unwrap().center
    }

    fn tap(&mut self, pixel: Vec2) {
        self.frame(|it| (it.aim, it.clicked) = (Some(Aim::At(pixel)), true));
    }

    fn tap_button(&mut self, action: Action) {
        let buttons = &self.scene.bar.as_ref().unwrap().buttons;
        let area = buttons.iter().find(|it| it.action == action).unwrap().area;
        assert!(
            area.size().min_element() >= 40.0 && area.bottom() <= self.size.y,
            "{area:?}"
        );
        self.tap(area.center());
    }

    fn drag(&mut self, from: Vec2, resting_seconds: f32, to: Vec2) {
        self.frame(|it| {
            (it.aim, it.clicked, it.is_pointer_down) = (Some(Aim::At(from)), true, true)
        });
        let view = self.session.view().unwrap();
        let sight = Sight {
            game: view.newest(),
            setup: view.setup(),
            seat: self.scene.seat,
        };
        self.scene
            .hand
            .age(resting_seconds, sight, &mut self.scene.camera);
        self.frame(|it| (it.aim, it.is_pointer_down) = (Some(Aim::At(to)), true));
        self.frame(|it| it.aim = Some(Aim::At(to)));
    }

    fn orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.scene.hand.orders)
    }
}

#[test]
fn a_box_selects_the_fighters_and_a_right_click_sends_them_in_one_order() {
    let mut it = Fixture::new(DESKTOP);
    it.drag(vec2(5.0, 5.0), 0.0, vec2(1270.0, 520.0));
    let goal = it.hall() + samestep::Vec2::from_ints(0, 8);
    let pixel = it.pixel(goal);
    it.frame(|it| (it.aim, it.right_clicked) = (Some(Aim::At(pixel)), true));
    let [Order::Attack(squad, to)] = &it.orders()[..] else {
        panic!("no attack was ordered");
    };
    assert_eq!((squad.len(), to.round()), (8, goal));
}

#[test]
fn a_finger_scrolls_at_once_and_draws_a_box_after_resting() {
    for size in PHONES {
        let mut it = Fixture::new(size);
        let (from, to) = (vec2(size.x * 0.3, 20.0), vec2(size.x * 0.3 + 30.0, 50.0));
        let before = it.pixel(it.hall());
        it.drag(from, 0.0, to);
        assert!(it.pixel(it.hall()).distance(before + 30.0) < 0.1);
        assert!(it.scene.hand.selection.units.is_empty());

        it.drag(
            Vec2::ONE,
            0.4,
            vec2(size.x, it.scene.bar.as_ref().unwrap().field_area.h),
        );
        assert!(!it.scene.hand.selection.units.is_empty());
        assert_eq!(it.orders(), []);
    }
}

#[test]
fn taps_alone_train_build_and_gather() {
    for size in PHONES {
        let mut it = Fixture::new(size);
        it.tap(it.pixel(it.hall()));
        it.tap_button(Action::Train(UnitKind::Worker));
        it.tap_button(Action::Use(Tool::Build(BuildingKind::Tower)));
        it.tap(it.pixel(it.hall()));
        it.tap(it.pixel(it.hall() + samestep::Vec2::from_ints(0, -7)));
        it.tap_button(Action::SelectWorkers);
        let mines = it.game().mines().values().map(|mine| mine.area.center());
        it.tap(it.pixel(mines.min_by_key(|at| at.distance(it.hall())).unwrap()));
        let orders = it.orders();
        assert!(
            matches!(&orders[..], [Order::Train(..), Order::Build(BuildingKind::Tower, _), Order::Gather(squad, _)] if squad.len() == 6),
            "{orders:?}"
        );
    }
}
