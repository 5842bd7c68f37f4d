use super::*;

const BOOTS: Item = Item::Equipment(Gear::Boots, Grade::Bronze);

#[test]
fn a_hero_picks_up_loot_until_the_bag_is_full() {
    let mut m = Match::staged("", &[(Sun, 0, 0)]);
    for find in [[Find::Item(BOOTS); 9].as_slice(), &[Find::Crystals(3)]].concat() {
        m.game.drop_loot(find, at(30, 0), &m.setup);
    }
    m.run(5);
    assert_eq!(m.finds().len(), 10);
    m.hold(&[A], EAST, 40);
    assert_eq!((m.hero(A).bag[7], m.hero(A).crystals), (Some(BOOTS), 3));
    assert_eq!(m.finds(), [Find::Item(BOOTS); 2]);
}

#[test]
fn loot_vanishes_after_thirty_seconds_or_when_there_is_too_much() {
    let mut m = Match::staged("", &[(Sun, 0, 0)]);
    (1..=100).for_each(|count| m.game.drop_loot(Find::Crystals(count), at(50, 0), &m.setup));
    assert_eq!((m.finds().len(), m.finds()[0]), (96, Find::Crystals(5)));
    assert_eq!(m.run_until(2000, |m| m.finds().is_empty()), 1800);
}

#[test]
fn supplies_heal_up_to_full_health_and_are_used_up() {
    for (item, health, healed) in [
        (Item::Bread, 10, 35),
        (Item::Potion, 10, 80),
        (Item::Potion, 100, 20),
    ] {
        let mut m = Match::staged("", &[(Sun, 0, 0)]);
        (m.hero_mut(A).bag[3], m.hero_mut(A).body.health) = (Some(item), health);
        m.order(A, Order::Use(3));
        assert_eq!(
            (m.hero(A).body.health, m.hero(A).bag[3]),
            (health + healed, None)
        );
        assert_eq!(m.deeds(Deed::Healed(A, healed)), 1);
    }
}

#[test]
fn a_supply_is_not_wasted_on_the_unhurt_or_the_fallen() {
    for health in [120, 0] {
        let mut m = Match::staged("", &[(Sun, 0, 0)]);
        (m.hero_mut(A).body.health, m.hero_mut(A).body.respawn_ticks) = (health, 100);
        m.order(A, Order::Use(0));
        assert_eq!(
            (m.hero(A).body.health, m.hero(A).bag[0]),
            (health, Some(Item::Bread))
        );
    }
}

#[test]
fn equipment_changes_places_with_what_is_worn() {
    let mut m = Match::staged("", &[(Sun, 0, 0)]);
    m.hero_mut(A).bag[1..3]
        .copy_from_slice(&[Some(BOOTS), Some(Item::Equipment(Gear::Boots, Grade::Gold))]);
    m.order(A, Order::Use(1));
    m.order(A, Order::Use(2));
    assert_eq!(m.hero(A).worn, [None, None, Some(Grade::Gold)]);
    assert_eq!(m.hero(A).bag[1..3], [None, Some(BOOTS)]);
}

#[test]
fn a_blade_adds_damage_armour_stops_it_and_boots_add_speed() {
    let mut m = Match::staged("sword_damage=40", &[(Sun, 0, 0), (Moon, 12, 0)]);
    m.hero_mut(A).worn = [Some(Grade::Bronze), Some(Grade::Silver), Some(Grade::Gold)];
    m.run(1);
    assert_eq!((m.wounds(B), m.wounds(A)), (46, 31));
    m.sheathe();
    m.hold(
        &[A],
        Input {
            walk: [-1, 0],
            ..IDLE
        },
        60,
    );
    assert_near(m.position(A), at(-56, 0));
}

#[test]
fn discarding_empties_a_slot_and_a_slot_that_does_not_exist_is_ignored() {
    let mut m = Match::staged("", &[(Sun, 0, 0)]);
    m.hero_mut(A).body.health = 1;
    m.order(A, Order::Use(8));
    m.order(A, Order::Discard(255));
    assert_eq!(m.hero(A).bag[0], Some(Item::Bread));
    m.order(A, Order::Discard(0));
    assert_eq!((m.hero(A).bag[0], m.hero(A).body.health), (None, 1));
}
