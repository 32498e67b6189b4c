//! The limit of a year on work that no lack of memory would stop.

const SECONDS_PER_YEAR: f64 = 365.25 * 24.0 * 3600.0;
/// The digits of a larger number cannot be counted at a glance.
const MOST_SPELLED_OUT: f64 = 1e6;

/// The years to two digits, as in 1.8, 1100 or 6.2e36.
pub(super) fn years_if_past_one(seconds: f64) -> Option<String> {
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
