//! What a sweep counts, in words.

use crate::grid::NamedBoard;
use crate::questions::request::values::TIMES;
use crate::questions::sweep::braces;
use crate::{Setting, Template};

/// Gives a title such as `Tilings of the n × n board by squares of sides 1, 2`.
pub fn in_words(template: &Template) -> String {
    let is_maximal = |rule: &str| rule.eq_ignore_ascii_case("maximal");
    let is_packing = template.has(Setting::Pack) || template.texts(Setting::Rule).any(is_maximal);
    let has_leaps = template.has(Setting::Apart) || template.has(Setting::Dominate);
    let kind = if is_packing || has_leaps {
        "Packings"
    } else {
        "Tilings"
    };
    let name = template.text(Setting::Board).unwrap_or_default();
    let mut title = format!("{kind} of the {}", board(name));
    if template.has(Setting::Remove) {
        title += " with cells removed";
    }
    if template.has(Setting::Optional) {
        title += " with optional cells";
    }
    title += &format!(" by {}", tiles(template));
    let given = |setting| listed(template, setting).map(|list| plain(&list));
    let conditions = [
        given(Setting::Lattice).map(|kind| format!("on the {kind} lattice")),
        given(Setting::Orient).map(|how| format!("orientation {how}")),
        given(Setting::Wrap).map(|how| format!("wrapping {how}")),
        given(Setting::Rule),
        leaps(template, Setting::Apart).map(|leaps| format!("apart by {leaps}")),
        leaps(template, Setting::Dominate).map(|leaps| format!("dominating by {leaps}")),
        given(Setting::Weight).map(|weights| format!("with weights {weights}")),
        question(template),
        given(Setting::Symmetric).map(|names| format!("kept by {names}")),
        template.has(Setting::Distinct).then(|| {
            let kind = template.text(Setting::Distinct).unwrap_or("symmetry");
            format!("up to {}", plain(kind))
        }),
        given(Setting::Modulus).map(|modulus| format!("modulo {modulus}")),
    ];
    for condition in conditions.into_iter().flatten() {
        title += &format!(", {condition}");
    }
    title
}

/// Joins the setting's values with commas, if it has any.
fn listed(template: &Template, setting: Setting) -> Option<String> {
    let list = Vec::from_iter(template.texts(setting)).join(",");
    template.has(setting).then_some(list)
}

/// A leap may have a comma of its own, so leaps are joined by a word.
fn leaps(template: &Template, setting: Setting) -> Option<String> {
    let list = Vec::from_iter(template.texts(setting).map(plain)).join(" or ");
    template.has(setting).then_some(list)
}

fn question(template: &Template) -> Option<String> {
    let in_words = |name: &str| match name.to_lowercase().as_str() {
        "total" => "tiles".into(),
        "symmetry" => "symmetries".into(),
        "each" => "each tile".into(),
        _ => plain(name),
    };
    let names = template
        .texts(Setting::By)
        .chain(template.texts(Setting::Sum));
    let mut counted = Vec::from_iter(names.map(in_words)).join(" and ");
    if counted.is_empty() {
        counted = in_words("total");
    }
    let wordings = [
        (Setting::Fewest, "with the fewest"),
        (Setting::Most, "with the most"),
        (Setting::Sum, "adding up their"),
        (Setting::By, "by number of"),
    ];
    let (_, wording) = wordings
        .iter()
        .find(|(setting, _)| template.has(*setting))?;
    Some(format!("{wording} {counted}"))
}

/// Gives a title such as `{n}x{n}, squares 1,2`. Stored plots of release 0.1 have such titles, by
/// which `--resume` knows them.
pub fn as_typed(template: &Template) -> String {
    let mut parts = Vec::from_iter(listed(template, Setting::Board));
    for (kind, setting) in [
        ("squares", Setting::Squares),
        ("tiles", Setting::Tiles),
        ("tiles of", Setting::TileFile),
        ("pieces of", Setting::Pieces),
    ] {
        parts.extend(listed(template, setting).map(|list| format!("{kind} {list}")));
    }
    parts.join(", ")
}

fn board(name: &str) -> String {
    let (family, size) = name.split_once(':').unwrap_or_default();
    match (NamedBoard::find(family), sides(name)) {
        (Some(named), _) => named.in_words(&plain(size)),
        (None, Some(sides)) => format!("{sides} board"),
        (None, None) => format!("board {}", plain(name)),
    }
}

/// Spells a size such as `{n}x{2n+1}` as `n × (2n+1)`. It gives `None` for any other name.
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

fn tiles(template: &Template) -> String {
    let by_side = [Setting::Squares, Setting::Cubes, Setting::Triangles];
    let squares = by_side.into_iter().flat_map(|setting| {
        let shapes = setting.name();
        template
            .texts(setting)
            .map(move |sides| match plain(sides).as_str() {
                "all" => format!("{shapes} of any side"),
                sides => format!("{shapes} of sides {sides}"),
            })
    });
    let listed = template.texts(Setting::Tiles).map(plain);
    let files = template
        .texts(Setting::TileFile)
        .chain(template.texts(Setting::Pieces));
    let in_files = files.map(|path| format!("the shapes in {}", plain(path)));
    let kinds: Vec<_> = squares.chain(listed).chain(in_files).collect();
    match kinds.is_empty() {
        true => "its own pieces".into(),
        false => kinds.join(" and "),
    }
}

/// Gives the text without its braces, and with a blank after each comma.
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
