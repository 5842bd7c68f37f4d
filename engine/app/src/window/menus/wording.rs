//! Times and counts in words.

/// Seconds since 1970, from a clock that a browser has too.
pub fn now() -> i64 {
    macroquad::miniquad::date::now() as i64
}

/// How long ago a moment was, which is given in seconds since 1970.
pub fn ago(moment: i64) -> String {
    elapsed(now().saturating_sub(moment))
}

fn elapsed(seconds: i64) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().find(|(length, _)| seconds >= *length) {
        Some((length, unit)) => format!("{} ago", count(seconds / length, unit)),
        None => "Just now".to_owned(),
    }
}

pub fn count(number: i64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_told_in_its_largest_unit_and_never_lies_in_the_future() {
        assert_eq!(
            [-5, 59, 60, 7300, 86_400].map(elapsed),
            [
                "Just now",
                "Just now",
                "1 minute ago",
                "2 hours ago",
                "1 day ago"
            ]
        );
    }
}
