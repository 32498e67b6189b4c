//! The text on a plot.

pub const FONT: &str = "sans-serif";
/// A label of more characters than this would crowd out the plot.
pub const LONGEST_LABEL: usize = 60;
/// The size of a label's font, in pixels.
pub const LABEL_SIZE: u32 = 15;
/// The width of a character over its size: more than the mean in any usual font.
const CHARACTER_WIDTH: f64 = 0.6;
/// From here on, a number on the x axis is written with an exponent.
const LEAST_SCIENTIFIC: f64 = 1e7;
/// Ticks are found by adding floats, so they are rounded to one part in this many.
const TICK_PRECISION: f64 = 1e6;

const SUPERSCRIPT_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Makes the user's text fit to draw. XML cannot hold control characters or U+FFFE and U+FFFF, even
/// escaped.
pub fn printable(text: &str, longest: usize) -> String {
    let is_barred = |mark: char| mark.is_control() || matches!(mark, '\u{fffe}' | '\u{ffff}');
    text.chars()
        .take(longest)
        .map(|mark| if is_barred(mark) { ' ' } else { mark })
        .collect()
}

/// Estimates the width of a text, as a multiple of its font's size. Only the viewer knows which
/// font that is.
pub fn width_of(text: &str) -> f64 {
    text.chars().count() as f64 * CHARACTER_WIDTH
}

pub fn x_tick(x: f64) -> String {
    if x.abs() < LEAST_SCIENTIFIC {
        let rounded = (x * TICK_PRECISION).round() / TICK_PRECISION;
        rounded.to_string()
    } else {
        format!("{x:.2e}")
    }
}

/// The exponent of a tick on a log axis, if it is at a whole power of ten.
pub fn whole_exponent(y: f64) -> Option<i64> {
    let is_whole = (y - y.round()).abs() < 1.0 / TICK_PRECISION;
    is_whole.then_some(y.round() as i64)
}

/// Writes a power of ten, such as `10¹²`.
pub fn power_of_ten(exponent: i64) -> String {
    if exponent == 0 {
        return "1".into();
    }
    let raised: String = exponent.to_string().chars().map(superscript).collect();
    format!("10{raised}")
}

fn superscript(digit_or_minus: char) -> char {
    match digit_or_minus.to_digit(10) {
        Some(digit) => SUPERSCRIPT_DIGITS[digit as usize],
        None => '⁻',
    }
}

/// Writes `10^exponent` seconds, such as `100 ms`.
pub fn duration(exponent: i64) -> String {
    let (unit, exponent_of_unit) = match exponent {
        0.. => ("s", 0),
        -3.. => ("ms", -3),
        _ => ("µs", -6),
    };
    let amount = 10_f64.powi((exponent - exponent_of_unit) as i32);
    format!("{amount} {unit}")
}
