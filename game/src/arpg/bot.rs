//! A bot that gathers, picks its fights, looks after its bag, and goes home in time.

use samestep_core::{Bot, Fx, Game, Rng, Seat, Vec2};

use super::{
    Arpg, Attack, CAMP_RADIUS, Find, Hero, Input, Item, MINE_REACH, MINES, Mood, Order, Setup,
    Skill, Species, Who,
};

/// It looks up this often, and holds its input in between, which keeps predictions right.
const GLANCE_TICKS: u32 = 10;
/// It gives an order at every so many glances. Any faster, and input delay would repeat them.
const GLANCES_AN_ORDER: u32 = 3;
/// Added to every distance, so that a trifle underfoot doesn't outweigh a prize nearby.
const DISTANCE_BIAS: i32 = 4;

/// Plays the game through ordinary input.
#[derive(Clone, Debug)]
pub struct ArpgBot {
    rng: Rng,
    clock: u32,
    held: Input,
    /// It goes home once it carries this many crystals.
    greed: u16,
}

/// Somewhere to go: what it is worth in crystals, and how near is near enough.
struct Errand {
    place: Vec2,
    worth: i32,
    reach: Fx,
}

impl Bot<Arpg> for ArpgBot {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            clock: rng.below(GLANCE_TICKS),
            held: Input::default(),
            greed: rng.between(14, 24) as u16,
            rng,
        }
    }

    fn play(&mut self, game: &Arpg, setup: &Setup, seat: Seat) -> Input {
        self.clock = (self.clock + 1) % (GLANCE_TICKS * GLANCES_AN_ORDER);
        let Some(hero) = game.living_hero(seat) else {
            self.held = Input::default();
            return self.held;
        };
        if self.clock.is_multiple_of(GLANCE_TICKS) {
            let outlook = Outlook { game, setup, hero };
            let errand = (outlook.escape())
                .or_else(|| outlook.homecoming(self.greed))
                .or_else(|| outlook.best_errand());
            self.held = outlook.fight();
            if let Some(Errand { place, reach, .. }) = errand {
                self.held = outlook.approach(self.held, place, reach);
            }
            if self.clock == 0 {
                self.held.order = outlook.order(&mut self.rng);
            }
        }
        self.held
    }
}

struct Outlook<'a> {
    game: &'a Arpg,
    setup: &'a Setup,
    hero: &'a Hero,
}

impl Outlook<'_> {
    fn here(&self) -> Vec2 {
        self.hero.body.position
    }

    fn health_percent(&self) -> u32 {
        u32::from(self.hero.body.health) * 100 / u32::from(self.setup.health)
    }

    fn approach(&self, input: Input, place: Vec2, reach: Fx) -> Input {
        let (body, layout) = (&self.hero.body, self.setup.map.layout());
        if !body.is_within(reach, place) || !layout.is_in_sight(self.here(), place) {
            input.going_to(place)
        } else if body.path().is_empty() {
            input
        } else {
            input.going_to(self.here())
        }
    }

    fn fight(&self) -> Input {
        let has_foe = |range| {
            let team = Some(self.hero.team);
            let mut foes = self.game.foes(team, self.here(), range, self.setup);
            // A spell in passing would only wake the boss.
            foes.any(|(who, place)| match who {
                Who::Monster(index) if Species::of(index) == Species::Boss => {
                    self.game.monsters[usize::from(index)].mood != Mood::Patrol
                        || self.hero.body.is_within(self.setup.sight, place)
                }
                _ => true,
            })
        };
        let is_worth_it = |skill: Skill| {
            self.hero.cooldowns[skill as usize] < GLANCE_TICKS as u16
                && has_foe(skill.range(self.setup))
        };
        Input {
            strike: has_foe(self.setup.sword_range),
            cast: Skill::ALL.map(is_worth_it),
            ..Input::default()
        }
    }

    /// The way out of a circle that the boss has marked.
    fn escape(&self) -> Option<Errand> {
        self.game.monsters.iter().find_map(|monster| {
            let Mood::Attack { attack, target, .. } = monster.mood else {
                return None;
            };
            let safe = attack.radius() + Fx::ONE;
            if matches!(attack, Attack::Stab | Attack::Club)
                || !self.hero.body.is_within(safe, target)
            {
                return None;
            }
            let way = self.here() - target + monster.body.facing / 4;
            Some(Errand {
                place: target + way.with_length(safe + Fx::ratio(1, 2)),
                worth: 0,
                reach: Fx::ZERO,
            })
        })
    }

    fn homecoming(&self, greed: u16) -> Option<Errand> {
        let (hero, camp) = (self.hero, self.hero.team.camp());
        let can_heal = self.setup.camp_healing > 0;
        let is_spent = self.health_percent() < 30 && hero.best_supply(self.setup).is_none();
        let is_resting = self.health_percent() < 90 && hero.body.is_within(CAMP_RADIUS, camp);
        // A path is longer than the straight line, and there may be a fight on it.
        let seconds = ((camp - self.here()).length() / hero.speed(self.setup)).to_int() * 5 / 4 + 3;
        let is_late = hero.crystals > 0 && self.game.ticks_left / Arpg::TICK_RATE < seconds as u32;
        let is_laden = hero.crystals >= greed && !self.has_loot_at_hand();
        (is_laden || is_late || can_heal && (is_spent || is_resting)).then_some(Errand {
            place: camp,
            worth: 0,
            reach: CAMP_RADIUS / 2,
        })
    }

    fn has_loot_at_hand(&self) -> bool {
        self.game.loot.iter().any(|loot| {
            self.hero.has_room_for(loot.find)
                && self.hero.body.is_within(Fx::from_int(4), loot.position)
        })
    }

    fn best_errand(&self) -> Option<Errand> {
        let Self { game, setup, hero } = *self;
        let mines = MINES.into_iter().zip(game.mines).map(|(place, mine)| {
            let distance = |hero: &Hero| (hero.body.position - place).length_squared();
            let is_taken = (game.living_heroes())
                .any(|(_, other)| other.team == hero.team && distance(other) < distance(hero));
            let is_here = hero.body.is_within(MINE_REACH, place);
            let worth = match i32::from(mine.crystals) {
                _ if mine.is_contested => 0,
                crystals if is_taken => crystals / 3,
                crystals if is_here => 3 * crystals,
                crystals => crystals,
            };
            (place, worth, MINE_REACH * Fx::ratio(3, 4))
        });
        let loot = game.loot.iter().map(|loot| {
            let worth = match loot.find {
                Find::Crystals(count) => 3 + i32::from(count),
                find => 5 * i32::from(hero.has_room_for(find)),
            };
            (loot.position, worth, Fx::ZERO)
        });
        let prey = game.bodies().map(|(who, body)| {
            let reach = setup.sword_range + who.radius() / 2;
            (body.position, self.worth_of_slaying(who), reach)
        });
        let home = (hero.team.camp(), i32::from(hero.crystals) / 2, Fx::ZERO);
        (mines.chain(loot).chain(prey).chain([home]))
            .filter(|&(_, worth, _)| worth > 0)
            .map(|(place, worth, reach)| Errand {
                place,
                worth,
                reach,
            })
            .max_by_key(|errand| {
                let tenths = (errand.place - self.here()).length().to_bits() / 6554;
                errand.worth * 10_000 / (tenths + 10 * DISTANCE_BIAS)
            })
    }

    fn worth_of_slaying(&self, who: Who) -> i32 {
        let Self { game, setup, hero } = *self;
        match who {
            Who::Hero(seat) => game.hero(seat).map_or(0, |rival| {
                let is_safe = rival.shield_ticks > 0
                    || rival.body.is_within(CAMP_RADIUS * 2, rival.team.camp());
                let is_cornered = rival.body.is_within(MINE_REACH * 2, self.here());
                let is_stronger = rival.body.health / 3 > hero.body.health / 2;
                if rival.team == hero.team || is_safe || is_stronger {
                    0
                } else if is_cornered {
                    6 + i32::from(rival.crystals)
                } else {
                    i32::from(rival.crystals) / 3
                }
            }),
            Who::Monster(index) if Species::of(index) == Species::Goblin => {
                2 + i32::from(setup.goblin_crystals)
            }
            Who::Monster(index) => {
                let boss = &game.monsters[usize::from(index)].body;
                let is_wounded = boss.health < setup.boss_health / 3 * 2;
                let is_fit = hero.level(setup) >= 4 && self.health_percent() >= 60;
                i32::from(is_wounded || is_fit) * i32::from(setup.boss_crystals) * 2 / 3
            }
        }
    }

    fn order(&self, rng: &mut Rng) -> Option<Order> {
        let Self { setup, hero, .. } = *self;
        let is_hurt = self.health_percent() < 45;
        let supply = hero.best_supply(setup).filter(|_| is_hurt);
        let skill = Skill::ALL[rng.below(3) as usize];
        let is_junk = |&slot: &u8| matches!(hero.bag[usize::from(slot)], Some(Item::Equipment(..)));
        (supply.or(hero.better_equipment()).map(Order::Use))
            .or(hero
                .can_upgrade(skill, setup)
                .then_some(Order::Upgrade(skill)))
            .or((0..hero.bag.len() as u8).find(is_junk).map(Order::Discard))
    }
}
