//! Which waiting room suits whom.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use samestep::relay::RoomSpec;

/// Ratings this far apart meet at once. The stronger wins about two of three.
const FIRST_REACH: u64 = 100;
const REACH_PER_SECOND: u64 = 20;
/// By then every rating is in reach, so a client's claim counts no further.
const MAX_SOUGHT_TIME: Duration = Duration::from_secs(3600);

/// A player's wish for a quick match, and that of the room that it opens.
#[derive(Clone)]
pub struct Search {
    /// Equal for the plans that are brought together.
    pub key: String,
    /// The same for all, unless the room is ranked.
    rating: i64,
    asked_at: Instant,
    /// Before that. `None` for a client that stays in the first room that it is given.
    sought: Option<Duration>,
}

/// A room that waits, as it is now.
pub struct Waiting {
    pub search: Search,
    pub players: usize,
    /// Whether all in it would ask again if it were closed.
    pub can_move: bool,
}

impl Search {
    pub fn new(plan: &RoomSpec, protocol: u8, rating: i64, now: Instant) -> Self {
        let RoomSpec {
            game,
            rules_version,
            capacity,
            is_ranked,
            is_kept,
            ..
        } = plan;
        Self {
            key: format!("{game} {rules_version} {capacity} {is_ranked} {protocol} {is_kept}"),
            rating,
            asked_at: now,
            sought: (plan.sought_ms)
                .map(|ms| Duration::from_millis(ms.into()).min(MAX_SOUGHT_TIME)),
        }
    }

    pub fn can_move(&self) -> bool {
        self.sought.is_some()
    }

    fn gap_to(&self, other: &Self) -> u64 {
        self.rating.abs_diff(other.rating)
    }

    /// One who can't be moved later must not be picky now.
    fn reach(&self, now: Instant) -> u64 {
        self.sought.map_or(u64::MAX, |before| {
            FIRST_REACH + REACH_PER_SECOND * (before + (now - self.asked_at)).as_secs()
        })
    }

    /// Each must have waited long enough, so that nobody gains by claiming a long wait.
    fn suits(&self, other: &Self, now: Instant) -> bool {
        self.key == other.key && self.gap_to(other) <= self.reach(now).min(other.reach(now))
    }

    /// The fullest that suits, and of those the nearest in rating, and the oldest.
    pub fn choose<'a, T>(&self, rooms: &'a [(T, Waiting)], now: Instant) -> Option<&'a T> {
        let suitable = rooms
            .iter()
            .filter(|(_, room)| self.suits(&room.search, now));
        let best = suitable.min_by_key(
            |(
                _,
                Waiting {
                    search, players, ..
                },
            )| { (Reverse(*players), self.gap_to(search), search.asked_at) },
        );
        best.map(|(room, _)| room)
    }
}

/// The rooms to close, so that their players ask again and meet those of another.
pub fn rooms_to_merge<T>(mut rooms: Vec<(T, Waiting)>, now: Instant) -> Vec<T> {
    rooms.sort_by_key(|(_, it)| (it.can_move, Reverse(it.players), it.search.asked_at));
    let (mut unpaired, mut closing) = (Vec::<Waiting>::new(), Vec::new());
    for (room, waiting) in rooms {
        let suits = |other: &Waiting| waiting.can_move && waiting.search.suits(&other.search, now);
        match unpaired.iter().position(suits) {
            Some(index) => {
                unpaired.remove(index);
                closing.push(room);
            }
            None => unpaired.push(waiting),
        }
    }
    closing
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alone(rating: i64, sought_ms: Option<u32>, now: Instant) -> (i64, Waiting) {
        let plan = RoomSpec {
            sought_ms,
            ..RoomSpec::default()
        };
        let search = Search::new(&plan, 2, rating, now);
        (
            rating,
            Waiting {
                can_move: search.can_move(),
                search,
                players: 1,
            },
        )
    }

    #[test]
    fn the_nearest_rating_is_chosen_and_a_claimed_wait_widens_nobody_elses_reach() {
        let now = Instant::now();
        let rooms = [1000, 1150, 1600].map(|rating| alone(rating, Some(0), now));
        let choice = |rating, sought| {
            alone(rating, sought, now)
                .1
                .search
                .choose(&rooms, now)
                .copied()
        };
        assert_eq!(choice(1090, Some(0)), Some(1150));
        assert_eq!(choice(1400, Some(0)), None);
        assert_eq!(choice(1400, Some(u32::MAX)), None);
    }

    #[test]
    fn unlike_ratings_meet_after_a_wait_and_only_one_who_can_move_is_moved() {
        let now = Instant::now();
        let merged = |sought: [Option<u32>; 2], seconds| {
            let rooms = vec![alone(1000, sought[0], now), alone(1400, sought[1], now)];
            rooms_to_merge(rooms, now + Duration::from_secs(seconds))
        };
        assert_eq!(merged([Some(0); 2], 14), [0; 0]);
        assert_eq!(merged([Some(0); 2], 15), [1400]);
        assert_eq!(merged([Some(10_000), None], 5), [1000]);
        assert_eq!(merged([None; 2], 99), [0; 0]);
    }
}
