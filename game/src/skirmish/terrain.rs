//! The land and the first bases. The land is one eighth, mirrored, so all eight sites are alike.

use samestep_core::{Angle, Fx, Noise, Rect, Seat, Segment, SetupError, Step, Vec2, fx};

use super::{Building, BuildingKind, Mine, Setup, Skirmish, Tiles, Unit, UnitKind};

const FIRST_WORKERS: u16 = 6;
const MINE_CRYSTAL: u16 = 6000;
const CLEARING: Fx = fx!(15);
const HALF_ROAD: Fx = fx!(3);
/// Spreads points evenly over a disc, as the seeds of a sunflower are.
const GOLDEN_ANGLE: Angle = Angle::from_bits(25_033);

impl Setup {
    /// Returns the eight places for a base, going round.
    pub fn sites(&self) -> [Vec2; 8] {
        mirrored(self.first_site()).map(|offset| self.field().center() + offset)
    }

    fn first_site(&self) -> Vec2 {
        (Vec2::new(fx!(0.37), fx!(0.155)) * self.field().size()).round()
    }
}

fn mirrored(Vec2 { x, y }: Vec2) -> [Vec2; 8] {
    [
        (x, y),
        (y, x),
        (-y, x),
        (-x, y),
        (-x, -y),
        (-y, -x),
        (y, -x),
        (x, -y),
    ]
    .map(|(x, y)| Vec2::new(x, y))
}

impl Skirmish {
    pub(super) fn lay_out_land(&mut self, setup: &Setup, seed: u64) -> Result<(), SetupError> {
        let (middle, site) = (setup.field().center(), setup.first_site());
        let to_neighbours = [
            Vec2::new(site.x, Fx::ZERO),
            Vec2::splat(site.x.midpoint(site.y)),
        ];
        let roads =
            [to_neighbours[0], to_neighbours[1], Vec2::ZERO].map(|to| Segment::new(site, to));
        let (noise, tile) = (Noise::new(seed).with_octaves(2), Vec2::ONE * Tiles::WIDTH);
        for x in (1..middle.x.to_int()).step_by(Tiles::WIDTH as usize) {
            for y in (1..=x).step_by(Tiles::WIDTH as usize) {
                let spot = Vec2::from_ints(x, y);
                let is_rock = noise.at(spot / 15) > fx!(0.08)
                    && spot.distance(site).min(spot.length()) > CLEARING
                    && roads.iter().all(|road| road.distance(spot) > HALF_ROAD);
                for offset in mirrored(spot).into_iter().filter(|_| is_rock) {
                    self.rocks.add_disc(middle + offset, Fx::ZERO);
                    let rock = Rect::from_center_size(middle + offset, tile);
                    self.map.add_obstacle(&rock.corners())?;
                }
            }
        }
        let beside_sites = [-4, 4].map(|y| mirrored(site + Vec2::from_ints(10, y)));
        let in_the_middle = mirrored(Vec2::from_ints(5, 5)).into_iter().step_by(2);
        for offset in beside_sites.into_iter().flatten().chain(in_the_middle) {
            let (area, crystal) = (Rect::from_center_size(middle + offset, tile), MINE_CRYSTAL);
            self.map.add_obstacle(&area.corners())?;
            self.mines.insert(Mine { area, crystal }).ok();
        }
        Ok(())
    }

    /// Spaces the players out over the sites, and gives each a hall, workers and an army.
    pub(super) fn found_bases(&mut self, step: &Step<'_, Self>) {
        let (setup, count) = (step.setup(), step.players().count());
        for (index, (seat, ())) in step.players().enumerate() {
            let site = setup.sites()[index * 8 / count];
            let player = &mut self.players[seat];
            (player.has_played, player.is_standing) = (true, true);
            player.crystal = setup.crystal.into();
            self.place(Building::finished(seat, BuildingKind::Hall, site));

            let inwards = (setup.field().center() - site).normalize();
            self.muster(seat, UnitKind::Worker, FIRST_WORKERS, site - inwards * 5);
            let (archers, front) = (
                setup.army / 2,
                Fx::from_int(setup.army.into()).sqrt() * fx!(0.37),
            );
            let camp = site + inwards * (front + fx!(6));
            self.muster(seat, UnitKind::Archer, archers, camp);
            let van = camp + inwards * (front * 2 + Fx::ONE);
            self.muster(seat, UnitKind::Soldier, setup.army - archers, van);
        }
    }

    fn muster(&mut self, seat: Seat, kind: UnitKind, count: u16, center: Vec2) {
        let mut angle = Angle::ZERO;
        for index in 0..count {
            angle += GOLDEN_ANGLE;
            let spot = center + angle.direction() * Fx::from_int(index.into()).sqrt() * fx!(0.52);
            self.enlist(Unit::new(seat, kind, self.map.nearest(spot)), None);
        }
    }
}
