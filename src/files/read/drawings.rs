//! A file of several shapes, divided into drawings with their labels.

use super::cell::is_filler;
use super::coordinates::{self, List};
use super::drawing_doubts::{
    below_size, check_has_no_headings, check_is_not_double_spaced, settle_blanks,
};
use super::form::{Block, BlockKind};
use super::frame::skipped_title;
use super::grid::Grid;
use super::label::{Label, is_label};
use super::layers::{self, Layers};
use super::reader::{ReadAs, Reader};
use super::reading::Reading;
use super::text::{Line, excerpt};
use super::titles::is_title_of_shapes;
use crate::error::{Error, Result};
use crate::grid::Lattice;
use crate::message::{Message, message};
use crate::model::NamedShape;
use crate::setting::Setting;

/// Rows with no empty line or label among them, or a list of rows.
#[derive(Clone)]
struct Paragraph<'a> {
    labels: Vec<Label<'a>>,
    /// There is at least one row.
    rows: Vec<Line<'a>>,
    kind: BlockKind,
    /// Whether it is in one list with the paragraph before it.
    follows: bool,
}

/// A grid that has at least one row, below its labels.
pub(super) struct Drawing<'a> {
    pub labels: Vec<Label<'a>>,
    pub grid: Grid<'a>,
    pub kind: BlockKind,
}

impl<'a> Drawing<'a> {
    pub fn bare(grid: Grid<'a>) -> Self {
        Self {
            labels: Vec::new(),
            grid,
            kind: BlockKind::Text,
        }
    }
}

/// Reads the shapes of a file. `shapes_in` makes them of its drawings, and may add notes.
pub(super) fn read(
    blocks: &[Block],
    reader: &Reader,
    shapes_in: impl FnOnce(Vec<Drawing>, &mut Vec<Message>) -> Result<Vec<NamedShape>>,
) -> Result<Reading<Vec<NamedShape>>> {
    let mut titles = Vec::new();
    let paragraphs = paragraphs(blocks, reader.lattice, &mut titles)?;
    if paragraphs.is_empty() {
        return Err(match titles.first() {
            Some(title) => title.fault(format!("no piece follows {}", excerpt(title.text))),
            None => Error::input("the file holds no piece"),
        });
    }
    let notes = || Vec::from_iter(titles.iter().map(skipped_title));
    let as_drawings = || {
        let mut notes = notes();
        let shapes = shapes_in(drawings(paragraphs.clone(), reader)?, &mut notes)?;
        Ok(Reading::new(shapes, notes))
    };
    let lists = paragraphs
        .iter()
        .map(|it| List::of(&it.rows, it.kind, reader.lattice));
    let lists = Vec::from_iter(lists);
    if let Some(other) = lists.iter().position(Option::is_none) {
        if reader.read_as == Some(ReadAs::Coordinates) && lists.iter().any(Option::is_some) {
            return Err(paragraphs[other].rows[0].fault(coordinates::NO_LIST));
        }
        return as_drawings();
    }
    let lists = Vec::from_iter(lists.into_iter().flatten());
    coordinates::settle(&lists, reader, as_drawings, || {
        let paragraphs = each_alone(paragraphs.clone())?;
        let piece = |(list, it): (&List, Paragraph)| match &it.labels[..] {
            [_, second, ..] => Err(second.line.fault("a list has just one label")),
            labels => Ok(Label::put_on(labels.first(), list.shape(reader)?)),
        };
        let pieces = lists.iter().zip(paragraphs).map(piece);
        Ok(Reading::new(pieces.collect::<Result<_>>()?, notes()))
    })
}

fn paragraphs<'a>(
    blocks: &[Block<'a>],
    lattice: Lattice,
    titles: &mut Vec<Line<'a>>,
) -> Result<Vec<Paragraph<'a>>> {
    let mut paragraphs = Vec::new();
    let mut labels: Vec<Label> = Vec::new();
    let is_text = |block: &Block| block.kind == BlockKind::Text;
    for run in blocks.chunk_by(|above, below| is_text(above) && is_text(below)) {
        let (kind, follows) = (run[0].kind, run[0].follows);
        let mut add = |labels, rows: &[Line<'a>]| {
            let rows = rows.to_vec();
            paragraphs.push(Paragraph {
                labels,
                rows,
                kind,
                follows,
            });
        };
        let mut lines: Vec<_> = run.iter().flat_map(|it| &it.lines).copied().collect();
        if !is_text(&run[0]) {
            let is_board = run[0]
                .key
                .as_deref()
                .is_some_and(|it| it.eq_ignore_ascii_case("board"));
            if let Some(first) = lines.first().filter(|_| !is_board) {
                let above = std::mem::take(&mut labels);
                add(
                    Label::of_list(&run[0], first)?.map_or(above, |it| vec![it]),
                    &lines,
                );
            }
            continue;
        }
        if lattice.has_layers() {
            lines = layers::closed_up(&lines);
        }
        let is_row = |line: &Line| !line.is_empty() && !is_label(line);
        for mut rows in lines.chunk_by(|above, below| is_row(above) && is_row(below)) {
            while let [first, below @ ..] = rows {
                let new_labels = if is_label(first) {
                    Label::all_in(first)?
                } else if is_title_of_shapes(first, below, lattice) {
                    label_without_colon(first, below, titles)?
                } else if is_row(first) {
                    add(std::mem::take(&mut labels), rows);
                    break;
                } else {
                    Vec::new()
                };
                if !new_labels.is_empty() {
                    // Of two labels in a row, the first is a heading.
                    titles.extend(heading(&std::mem::replace(&mut labels, new_labels))?);
                }
                rows = below;
            }
        }
    }
    match labels.first() {
        Some(label) => Err(label.line.fault("no piece follows this label")),
        None => Ok(paragraphs),
    }
}

/// A title just above a drawing is its label if it has a count.
fn label_without_colon<'a>(
    line: &Line<'a>,
    below: &[Line],
    titles: &mut Vec<Line<'a>>,
) -> Result<Vec<Label<'a>>> {
    let text = line.text.trim_matches(is_filler);
    if !below.is_empty() && !text.contains(char::is_control) {
        let label = Label::parse(line, text.trim_start_matches(['#', '/', ' ']))?;
        if label.copies.is_some() {
            return Ok(vec![label]);
        }
    }
    titles.push(*line);
    Ok(Vec::new())
}

/// Takes labels that stand above several pieces as a heading. Fails if one has a count.
pub(super) fn heading<'a>(labels: &[Label<'a>]) -> Result<Option<Line<'a>>> {
    match labels.iter().find(|label| label.copies.is_some()) {
        Some(label) => Err(label.line.fault("a count needs just one piece below it")),
        None => Ok(labels.first().map(|label| label.line)),
    }
}

/// Takes each grid of a list as a piece. Fails unless that list is the only one, since the grids of
/// several may as well be the layers or the positions of one piece.
fn each_alone(mut paragraphs: Vec<Paragraph>) -> Result<Vec<Paragraph>> {
    let Some(second) = paragraphs.iter().find(|it| it.follows) else {
        return Ok(paragraphs);
    };
    if !paragraphs[1..].iter().all(|it| it.follows) {
        return Err(second.rows[0].fault(message!(
            "this grid may be a piece, or a position or a layer of the last; give each piece once, \
             or for layers set {}",
            Setting::Lattice
        )));
    }
    heading(&std::mem::take(&mut paragraphs[0].labels))?;
    Ok(paragraphs)
}

fn drawings<'a>(mut paragraphs: Vec<Paragraph<'a>>, reader: &Reader) -> Result<Vec<Drawing<'a>>> {
    let has_layers = reader.lattice.has_layers();
    if !has_layers {
        paragraphs = each_alone(paragraphs)?;
    } else if paragraphs.len() > 1 && paragraphs[1..].iter().all(|it| it.follows) {
        return Err(paragraphs[1].rows[0].fault(
            "this grid may be a layer or another tile; make each tile a list of its layers, and \
             put those in one list, or draw them with '--' between layers",
        ));
    }
    let mut drawings = Vec::new();
    for solid in paragraphs.chunk_by(|_, next| has_layers && next.follows) {
        let Paragraph {
            labels, rows, kind, ..
        } = solid[0].clone();
        let layers: Layers = match kind {
            BlockKind::Text if has_layers => layers::separated(below_size(&rows, reader)?)?,
            BlockKind::Text => vec![below_size(&rows, reader)?.to_vec()],
            _ => solid.iter().map(|layer| layer.rows.clone()).collect(),
        };
        if layers.is_empty() {
            return Err(rows[0].fault("no layer is above or below this line"));
        }
        let grid = Grid::cut(layers, kind, reader, false);
        drawings.push(Drawing { labels, grid, kind });
    }
    settle_blanks(&mut drawings, reader)?;
    if !reader.takes_rows_as_they_are() {
        check_is_not_double_spaced(&drawings)?;
        check_has_no_headings(&drawings)?;
    }
    Ok(drawings)
}
