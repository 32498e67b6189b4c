//! What a sweep counts, in words.

use super::braces;
use crate::args::values::TIMES;
use crate::args::{ProblemArgs, RuleArgs, SetupArgs, TileArgs};

/// Such as `Tilings of the n × n board by squares of sides 1, 2`.
pub fn in_words(problem: &ProblemArgs) -> String {
    let setup = &problem.setup;
    let RuleArgs { pack, rule, weight } = &setup.rules;
    let is_packing = *pack || rule.iter().any(|rule| rule.eq_ignore_ascii_case("maximal"));
    let kind = if is_packing { "Packings" } else { "Tilings" };
    let mut title = format!("{kind} of the {}", board(&setup.board.name));
    if !setup.board.remove.is_empty() {
        title += " with cells removed";
    }
    title += &format!(" by {}", tiles(&setup.tiles));
    let conditions = [
        (setup.lattice.lattice.as_ref()).map(|kind| format!("on the {} lattice", plain(kind))),
        (setup.tiles.orient.as_ref()).map(|how| format!("orientation {}", plain(how))),
        (setup.wrap.as_ref()).map(|how| format!("wrapping {}", plain(how))),
        (!rule.is_empty()).then(|| plain(&rule.join(","))),
        (!weight.is_empty()).then(|| format!("with weights {}", plain(&weight.join(",")))),
        by(problem),
        problem.distinct.then(|| "up to symmetry".into()),
        (problem.modulus.as_ref()).map(|modulus| format!("modulo {}", plain(modulus))),
    ];
    for condition in conditions.into_iter().flatten() {
        title += &format!(", {condition}");
    }
    title
}

fn by(problem: &ProblemArgs) -> Option<String> {
    let counted = match problem.by.as_deref().or(problem.sum.as_deref()) {
        Some(name) if !name.eq_ignore_ascii_case("total") => plain(name),
        _ => "tiles".into(),
    };
    let question = if problem.fewest {
        "with the fewest"
    } else if problem.most {
        "with the most"
    } else if problem.sum.is_some() {
        "adding up their"
    } else if problem.by.is_some() {
        "by number of"
    } else {
        return None;
    };
    Some(format!("{question} {counted}"))
}

/// Such as `{n}x{n}, squares 1,2`. Plots of release 0.1 have this title, and may be resumed.
pub fn as_typed(setup: &SetupArgs) -> String {
    let mut parts = vec![setup.board.name.clone()];
    for (kind, list) in [
        ("squares", &setup.tiles.squares),
        ("tiles", &setup.tiles.tiles),
        ("tiles of", &setup.tiles.tile_file),
        ("pieces of", &setup.tiles.pieces),
    ] {
        if !list.is_empty() {
            parts.push(format!("{kind} {}", list.join(",")));
        }
    }
    parts.join(", ")
}

fn board(name: &str) -> String {
    match name.to_ascii_lowercase().split_once(':') {
        Some(("aztec", _)) => format!("Aztec diamond of order {}", size_in(name)),
        Some(("staircase", _)) => format!("staircase of {} steps", size_in(name)),
        Some((shape @ ("triangle" | "hexagon"), _)) => format!("{shape} of side {}", size_in(name)),
        _ => match sides(name) {
            Some(sides) => format!("{sides} board"),
            None => format!("board {}", plain(name)),
        },
    }
}

fn size_in(name: &str) -> String {
    plain(name.split_once(':').unwrap_or_default().1)
}

/// `{n}x{2n+1}` as `n × (2n+1)`. `None` if it is no size.
fn sides(size: &str) -> Option<String> {
    let is_number = |side: &str| {
        let digits = braces::replace(side, |_| Ok("0".into()));
        digits.is_ok_and(|digits| digits.parse::<u128>().is_ok())
    };
    if is_number(size) {
        return Some(plain(size));
    }
    // A parameter's name may have an x too.
    let marks = size.match_indices(TIMES);
    let mut splits = marks.map(|(at, mark)| (&size[..at], &size[at + mark.len()..]));
    let (first, rest) = splits.find(|(first, _)| is_number(first))?;
    Some(format!("{} × {}", plain(first), sides(rest)?))
}

fn tiles(args: &TileArgs) -> String {
    let by_side = [
        ("squares", &args.squares),
        ("cubes", &args.cubes),
        ("triangles", &args.triangles),
    ];
    let squares = by_side.into_iter().flat_map(|(shapes, lists)| {
        lists.iter().map(move |sides| match plain(sides).as_str() {
            "all" => format!("{shapes} of any side"),
            sides => format!("{shapes} of sides {sides}"),
        })
    });
    let listed = args.tiles.iter().map(|list| plain(list));
    let files = args.tile_file.iter().chain(&args.pieces);
    let in_files = files.map(|path| format!("the shapes in {}", plain(path)));
    let kinds: Vec<_> = squares.chain(listed).chain(in_files).collect();
    kinds.join(" and ")
}

/// Without braces, and with a blank after each comma.
fn plain(text: &str) -> String {
    let unbraced = braces::replace(text, |inside| {
        let is_one_term = inside.chars().all(char::is_alphanumeric);
        Ok(if is_one_term {
            inside.into()
        } else {
            format!("({inside})")
        })
    });
    unbraced.unwrap_or_default().replace(',', ", ")
}
