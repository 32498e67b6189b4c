//! Measurements, rounded for people to read.

const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
/// A year has this many seconds, to four digits, which is one more than is shown.
const YEAR: f64 = 3.156e7;
const MILLISECOND: f64 = 1e-3;
const MICROSECOND: f64 = 1e-6;

/// Spells a time with three digits and a unit. A unit above the second is used from two of it on,
/// since "90.0 s" reads better than "1.50 min".
pub fn describe_seconds(seconds: f64) -> String {
    let (unit, name) = match seconds {
        _ if seconds >= 2.0 * YEAR => (YEAR, "years"),
        _ if seconds >= 2.0 * DAY => (DAY, "days"),
        _ if seconds >= 2.0 * HOUR => (HOUR, "h"),
        _ if seconds >= 2.0 * MINUTE => (MINUTE, "min"),
        _ if seconds >= 1.0 => (1.0, "s"),
        _ if seconds >= MILLISECOND => (MILLISECOND, "ms"),
        _ => (MICROSECOND, "µs"),
    };
    format!("{} {name}", three_digits(seconds / unit))
}

/// Rounds a number to about three digits, as in 1.23, 12.3, 123 or 1.2e9.
pub fn three_digits(value: f64) -> String {
    match value {
        // More than seven digits cannot be counted at a glance.
        1e7.. => format!("{value:.1e}"),
        // These bounds are where rounding reaches 100 and 10.
        99.95.. => format!("{value:.0}"),
        9.995.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}
