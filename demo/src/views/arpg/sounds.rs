//! The sound of each event. All of the map is heard, so whatever happens often is quiet.

use samestep_app::Sound;
use samestep_app::Wave::{Noise, Sine, Square};
use samestep_games::arpg::{Attack, BOSS, Deed, Who};

pub fn of(deed: Deed) -> Option<Sound> {
    let (wave, from_hz, to_hz, seconds, volume) = match deed {
        Deed::Entered(Who::Hero(_)) => (Sine, 300.0, 900.0, 0.3, 0.15),
        Deed::Swung(..) => (Noise, 6000.0, 1800.0, 0.09, 0.07),
        Deed::Whirled(_) => (Noise, 900.0, 7000.0, 0.3, 0.16),
        Deed::Lightning(_) => (Noise, 12000.0, 400.0, 0.28, 0.2),
        Deed::Smoked(_) => (Sine, 240.0, 70.0, 0.6, 0.25),
        Deed::Landed(Attack::Stab) => (Square, 700.0, 380.0, 0.05, 0.04),
        Deed::Landed(Attack::Club) => (Noise, 500.0, 90.0, 0.18, 0.25),
        Deed::Landed(Attack::Quake) => (Noise, 220.0, 30.0, 0.8, 0.5),
        Deed::Landed(Attack::Meteor) => (Noise, 1400.0, 60.0, 0.6, 0.4),
        Deed::Dodged => (Sine, 350.0, 700.0, 0.08, 0.06),
        Deed::Hurt(Who::Hero(_), _) => (Square, 190.0, 110.0, 0.07, 0.07),
        Deed::Fell(Who::Hero(_)) => (Square, 330.0, 55.0, 0.6, 0.22),
        Deed::Fell(Who::Monster(BOSS)) => (Square, 130.0, 28.0, 1.4, 0.35),
        Deed::Fell(_) => (Square, 820.0, 200.0, 0.2, 0.1),
        Deed::Dug(_) => (Sine, 1900.0, 2300.0, 0.06, 0.06),
        Deed::PickedUp(..) => (Sine, 800.0, 1400.0, 0.1, 0.14),
        Deed::Delivered(..) => (Sine, 660.0, 1980.0, 0.45, 0.25),
        Deed::Healed(..) => (Sine, 330.0, 660.0, 0.35, 0.2),
        Deed::Equipped(_) => (Square, 1200.0, 900.0, 0.08, 0.08),
        Deed::Levelled(_) | Deed::Upgraded(..) => (Square, 440.0, 1320.0, 0.3, 0.1),
        _ => return None,
    };
    Some(Sound::new(wave, from_hz, to_hz, seconds, volume))
}
