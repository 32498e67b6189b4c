//! Knuth's format for exact-cover problems, as his program DLX1 takes it.
//!
//! ```text
//! | A line that starts with a bar is a comment.
//! a b c | x y
//! a x
//! b c y
//! ```
//!
//! The first other line names the primary items and, after a bar, the secondary ones. Each further
//! line is an option.

use std::fmt;

use hashbrown::HashMap;

use super::reading::Reading;
use super::text::{Line, all_lines, decode};
use crate::cover::explicit::{Lists, MOST_ENTRIES, too_many_entries};
use crate::error::{Error, Result};

const BAR: char = '|';
/// So much of a name is enough to find it by, and keeps a message short.
const LONGEST_NAME_QUOTED: usize = 40;

/// What a `.dlx` file holds. It displays as such a file.
#[derive(Clone, Debug)]
pub(crate) struct Dlx {
    /// The names of the primary items, and then those of the secondary ones.
    pub names: Vec<String>,
    pub primary: usize,
    /// The items of each option, as they are written. At least one of them is primary.
    pub options: Lists<u32>,
}

impl Dlx {
    pub fn read(bytes: &[u8]) -> Result<Reading<Self>> {
        let text = decode(bytes)?;
        let is_comment = |line: &Line| line.text.trim_start().starts_with(BAR);
        let lines = all_lines(&text)?.into_iter();
        let mut lines = lines.filter(|line| !line.is_blank() && !is_comment(line));
        let Some(header) = lines.next() else {
            let cause = "the items are missing; name them on the first line that is no comment";
            return Err(Error::at_line(1, cause));
        };
        let (names, primary) = items_of(header)?;
        let mut numbers = HashMap::new();
        for (number, &name) in (0_u32..).zip(&names) {
            if numbers.insert(name, number).is_some() {
                return Err(header.fault(format!("the item {} is named twice", quoted(name))));
            }
        }
        let mut options = Lists::new();
        let mut passed_over = Vec::new();
        // For each item, this has the last line that took it.
        let mut last_lines = vec![0; names.len()];
        for line in lines {
            let mut items = Vec::new();
            for name in line.text.split_whitespace() {
                let item = *numbers
                    .get(name)
                    .ok_or_else(|| line.fault(why_no_item(name, header)))?;
                if std::mem::replace(&mut last_lines[item as usize], line.number) == line.number {
                    return Err(line.fault(format!("the option has {} twice", quoted(name))));
                }
                items.push(item);
            }
            if options.entries() + items.len() > MOST_ENTRIES {
                return Err(too_many_entries());
            }
            if items.iter().any(|&item| (item as usize) < primary) {
                options.push(items);
            } else {
                passed_over.push(line);
            }
        }
        let note = passed_over.first().map(|line| {
            let others = passed_over.len() - 1;
            let and_others = if others > 0 {
                format!(", as are {others} more")
            } else {
                String::new()
            };
            line.remark(format!(
                "an option with no primary item is never chosen, and is left out{and_others}"
            ))
        });
        let dlx = Self {
            names: names.into_iter().map(String::from).collect(),
            primary,
            options,
        };
        Ok(Reading::new(dlx, note.into_iter().collect()))
    }
}

/// Reads the names of the items, and gives them with the number of primary ones.
fn items_of(header: Line<'_>) -> Result<(Vec<&str>, usize)> {
    let mut names = Vec::new();
    let mut primary = None;
    for word in header.text.split_whitespace() {
        let is_bar = word.strip_prefix(BAR) == Some("");
        if is_bar && primary.replace(names.len()).is_some() {
            let cause = "the items have a second '|'; a comment needs a line of its own";
            return Err(header.fault(cause));
        }
        if !is_bar && word.contains([BAR, ':']) {
            return Err(header.fault(format!(
                "the name {} has a '|' or a ':'; multiplicities are not read, and the bar before \
                 the secondary items needs a space on each side",
                quoted(word)
            )));
        }
        names.extend((!is_bar).then_some(word));
    }
    if names.len() > MOST_ENTRIES {
        return Err(too_many_entries());
    }
    let primary = primary.unwrap_or(names.len());
    Ok((names, primary))
}

fn why_no_item(word: &str, header: Line) -> String {
    if word.contains(BAR) {
        "an option has no '|'; a comment needs a line of its own".into()
    } else if word.contains(':') {
        format!(
            "{} gives an item a colour, and colours are not read",
            quoted(word)
        )
    } else {
        format!(
            "{} is none of the items on line {}",
            quoted(word),
            header.number
        )
    }
}

fn quoted(name: &str) -> String {
    format!("'{name:.LONGEST_NAME_QUOTED$}'")
}

impl fmt::Display for Dlx {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (primary, secondary) = self.names.split_at(self.primary);
        out.write_str(&primary.join(" "))?;
        if !secondary.is_empty() {
            write!(out, " {BAR} {}", secondary.join(" "))?;
        }
        writeln!(out)?;
        for items in self.options.iter() {
            let names: Vec<_> = items
                .iter()
                .map(|&it| &self.names[it as usize][..])
                .collect();
            writeln!(out, "{}", names.join(" "))?;
        }
        Ok(())
    }
}
