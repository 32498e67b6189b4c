//! What a count would take, and the limit of a year on work that no lack of memory would stop.

use crate::runtime::Engine;

const SECONDS_PER_YEAR: f64 = 365.25 * 24.0 * 3600.0;
/// The digits of a larger number cannot be counted at a glance.
const MOST_SPELLED_OUT: f64 = 1e6;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Forecast {
    pub engine: Engine,
    pub states: f64,
    pub bytes: f64,
    pub disk_bytes: f64,
    pub seconds: f64,
    /// The parts of the bytes and the seconds that are for a plan, and not for the states.
    pub plan_bytes: f64,
    pub plan_seconds: f64,
    /// Whether it is guessed from a part of the work, and so may be far out.
    pub is_rough: bool,
    /// Whether the work ends by giving up, so that the next route's must be added to it.
    pub gives_up: bool,
}

impl Forecast {
    /// Gives the forecast of this work and then the other.
    pub fn then(self, other: Self) -> Self {
        Self {
            engine: self.engine.max(other.engine),
            states: self.states.max(other.states),
            bytes: self.bytes.max(other.bytes),
            disk_bytes: self.disk_bytes.max(other.disk_bytes),
            seconds: self.seconds + other.seconds,
            plan_bytes: self.plan_bytes.max(other.plan_bytes),
            plan_seconds: self.plan_seconds + other.plan_seconds,
            is_rough: self.is_rough || other.is_rough,
            gives_up: other.gives_up,
        }
    }
}

/// Spells a time of more than a year in years, to two digits, as in 1.8, 1100 or 6.2e36.
pub(crate) fn years_if_past_one(seconds: f64) -> Option<String> {
    let years = seconds / SECONDS_PER_YEAR;
    let with_exponent = format!("{years:.1e}");
    let spelled = match with_exponent.parse::<f64>() {
        Ok(rounded) if rounded < MOST_SPELLED_OUT => rounded.to_string(),
        _ => with_exponent,
    };
    (years > 1.0).then_some(spelled)
}

#[test]
fn years_are_rounded_to_two_digits() {
    let spelled = [0.9, 1.84, 1149.0, 6.21e36].map(|it| years_if_past_one(it * SECONDS_PER_YEAR));
    let expected = [None, Some("1.8"), Some("1100"), Some("6.2e36")];
    assert_eq!(spelled.each_ref().map(Option::as_deref), expected);
}
