//! Three contest formats, with the output that their judges expect.

use std::io::{self, Write};

use super::layout::Spacing;
use super::maze::{Maze, width};
use super::text::{self, Line, excerpt};
use crate::grid::Bitboard;
use crate::model::{Orient, Shape, TileSet};
use crate::{Error, ErrorKind, Options, Problem, Result, compose, flood};

/// A contest problem. `docs/contests.md` has the formats; the contests' limits of size do not apply.
///
/// ```
/// use tilecount::{Contest, Options};
/// let mut answer = Vec::new();
/// Contest::Squares.solve(b"2 3\n2\n1 2\n0 0 0\n0 0 0\n", &Options::default(), &mut answer)?;
/// assert_eq!(answer, b"3\n");
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contest {
    /// NTHU 11256: fill a partly covered board with squares.
    Squares,
    /// UVa 12291, Polyomino Composer.
    Compose,
    /// UVa 784, Maze Exploration.
    Maze,
}

impl Contest {
    /// Writes the answer to each case in turn, so those before a faulty case are not lost. Returns notes for the user.
    pub fn solve(
        self,
        input: &[u8],
        options: &Options,
        out: &mut dyn Write,
    ) -> Result<Vec<String>> {
        let text = text::decode(input)?;
        let lines = text::all_lines(&text)?;
        if lines.iter().all(Line::is_blank) {
            return Err(Error::input("the input is empty"));
        }
        match self {
            Self::Squares => squares(&lines, options, out).map(|()| Vec::new()),
            Self::Compose => compositions(&lines, options, out).map(|()| Vec::new()),
            Self::Maze => mazes(&text, &lines, out),
        }
    }
}

fn unwritten(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot write the answer: {error}"))
}

fn squares(lines: &[Line], options: &Options, out: &mut dyn Write) -> Result<()> {
    let mut tokens = lines
        .iter()
        .flat_map(|line| line.text.split_whitespace().map(move |token| (line, token)));
    let cut_short =
        |what: &str| lines[lines.len() - 1].fault(format!("the input ends before {what}"));
    let mut number = |what: &str, least: u64| {
        let (line, token) = tokens.next().ok_or_else(|| cut_short(what))?;
        token
            .parse()
            .ok()
            .filter(|&number| number >= least)
            .ok_or_else(|| line.fault(format!("{} cannot be {what}", excerpt(token))))
    };
    let (rows, cols) = (
        number("the number of rows", 0)? as usize,
        number("the number of columns", 0)? as usize,
    );
    let mut free = Bitboard::new(rows, cols)?;
    let sides = (0..number("the number of squares", 0)?).map(|_| number("the side of a square", 1));
    let tiles = TileSet::squares(sides.collect::<Result<Vec<_>>>()?)?;
    let mut digits = tokens.flat_map(|(line, token)| token.chars().map(move |digit| (line, digit)));
    for cell in (0..rows * cols).map(|index| (index / cols, index % cols)) {
        match digits
            .next()
            .ok_or_else(|| cut_short(&format!("row {} of the board is complete", cell.0 + 1)))?
        {
            (_, '0') => free.insert(cell),
            (_, '1') => {}
            (line, other) => {
                return Err(line.fault(format!("{other:?} is neither 0 (free) nor 1 (covered)")));
            }
        }
    }
    if let Some((line, _)) = digits.next() {
        return Err(line.fault(format!(
            "there is more here than a board of {rows}x{cols} holds"
        )));
    }
    writeln!(
        out,
        "{}",
        Problem::new(free.into(), tiles).count_with(options)?.count
    )
    .map_err(unwritten)
}

fn compositions(lines: &[Line], options: &Options, out: &mut dyn Write) -> Result<()> {
    let starts_case = |line: &Line| {
        line.text
            .trim_start()
            .starts_with(|mark: char| mark.is_ascii_digit())
    };
    let first = lines.iter().take_while(|line| line.is_blank()).count();
    for case in lines[first..].chunk_by(|_, next| !starts_case(next)) {
        let (header, body) = (&case[0], &case[1..]);
        let sizes: Vec<_> = header
            .text
            .split_whitespace()
            .map(str::parse::<usize>)
            .collect();
        let (large, small) = match sizes[..] {
            [Ok(0), Ok(0)] => break,
            [Ok(large), Ok(small)] => (large, small),
            _ => {
                return Err(header.fault(format!(
                    "{} is not the two sizes that start a case",
                    excerpt(header.text)
                )));
            }
        };
        Bitboard::check_size(large.max(small), large.max(small))?;
        // Blank lines are padding if the case is complete without them, and otherwise rows with no cell.
        let drawn: Vec<Line> = body
            .iter()
            .filter(|line| !line.is_blank())
            .copied()
            .collect();
        let rows = if drawn.len() >= large + small {
            &drawn[..]
        } else {
            body
        };
        if rows.len() < large + small || drawn.is_empty() {
            return Err(header.fault(format!(
                "this case is cut short: it has {} of its {} rows",
                drawn.len(),
                large + small
            )));
        }
        let (large_cells, small_cells) = (
            shape(header, &rows[..large])?,
            shape(header, &rows[large..][..small])?,
        );
        let surplus = rows[large + small..].iter().find(|line| !line.is_blank());
        if let Some(line) = surplus.filter(|line| line.text.trim_start().starts_with(['*', '.'])) {
            return Err(line.fault(format!(
                "a row too many for the case that starts at line {}",
                header.number
            )));
        }
        let pieces = compose(
            &large_cells,
            &Shape::new(&small_cells)?,
            Some(2),
            Orient::Fixed,
            options,
        )?;
        writeln!(out, "{}", u8::from(pieces.is_some())).map_err(unwritten)?;
        if let Some(line) = surplus {
            return Err(line.fault(format!(
                "{} is not the two sizes that start a case",
                excerpt(line.text)
            )));
        }
    }
    Ok(())
}

fn shape(header: &Line, rows: &[Line]) -> Result<Bitboard> {
    let mut cells = Bitboard::new(rows.len(), rows.len())?;
    for (row, line) in rows.iter().enumerate() {
        for (col, mark) in line
            .text
            .chars()
            .filter(|mark| !mark.is_whitespace())
            .enumerate()
        {
            match mark {
                '*' if col >= rows.len() => {
                    return Err(line.fault(format!("this row is longer than {}", rows.len())));
                }
                '*' => cells.insert((row, col)),
                '.' => {}
                _ => {
                    return Err(line.fault(format!(
                        "{mark:?} is neither '*' (a cell) nor '.' (no cell)"
                    )));
                }
            }
        }
    }
    if cells.is_empty() {
        Err(rows
            .first()
            .unwrap_or(header)
            .fault("this shape has no cell"))
    } else {
        Ok(cells)
    }
}

fn mazes(text: &str, lines: &[Line], out: &mut dyn Write) -> Result<Vec<String>> {
    let first = lines.iter().take_while(|line| line.is_blank()).count();
    let (header, lines) = (&lines[first], &lines[first + 1..]);
    let not_a_count = |_| {
        header.fault(format!(
            "{} is not the number of mazes",
            excerpt(header.text)
        ))
    };
    let declared: u64 = header.text.trim().parse().map_err(not_a_count)?;
    let is_separator =
        |line: &Line| !line.is_blank() && line.text.trim().bytes().all(|byte| byte == b'_');
    let (mut found, mut seen) = (0, 0);
    for case in lines.split_inclusive(is_separator) {
        seen += case.len();
        found += u64::from(!case.iter().all(Line::is_blank));
        let rows = &case[..case.len() - usize::from(is_separator(&case[case.len() - 1]))];
        let cols = rows
            .iter()
            .map(|line| width(Spacing::AS_IT_STANDS, line))
            .max()
            .unwrap_or(0);
        let maze = Maze::from_rows(text, rows, [rows.len(), cols], Spacing::AS_IT_STANDS, " *")?;
        let span = case[0].offset..lines.get(seen).map_or(text.len(), |next| next.offset);
        maze.write_span(span, &flood(maze.open(), &maze.find('*')), "#", out)
            .map_err(unwritten)?;
    }
    let note = format!(
        "line {}: the count is {declared}, but the number of mazes is {found}",
        header.number
    );
    Ok(Vec::from_iter((found != declared).then_some(note)))
}
