//! `tilecount merge`.

use tilecount::{Result, Shard};

use super::count::Question;
use super::sweep::{self, Format};
use super::{bad_input, input, within};

const EXAMPLES: &str = "\
Examples:
  for i in 0 1; do tilecount count 20x20 --squares 1,2 --shard $i/2 > part-$i.shard; done
  tilecount merge part-0.shard part-1.shard";

/// Join the shards of a count or a sweep into what the unsharded command prints
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Every shard, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// For a sweep [default: that of the shards]
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
    /// Print JSON, even if the shards were made without --json
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let read = |path: &String| {
            Ok(encoding_rs::UTF_8
                .decode(&input::read(path)?)
                .0
                .into_owned())
        };
        let texts = self.files.iter().map(read).collect::<Result<Vec<_>>>()?;
        let files: Vec<_> = self
            .files
            .iter()
            .map(|path| input::name(path))
            .zip(texts)
            .collect();
        if !files
            .iter()
            .any(|(_, text)| text.trim_start().starts_with("tilecount count"))
        {
            return sweep::merge(&files, self.format.or(self.json.then_some(Format::Jsonl)));
        } else if self.format.is_some() {
            return Err(bad_input(
                "--format is for the shards of a sweep, and these are a count's",
            ));
        }
        let shards = files
            .iter()
            .map(|(name, text)| text.parse().map_err(within(name)))
            .collect::<Result<Vec<Shard>>>()?;
        // The odd one out is named, not whichever comes second.
        let siblings = |shard: &Shard| {
            shards
                .iter()
                .filter(|other| other.is_sibling_of(shard))
                .count()
        };
        let usual = (0..shards.len())
            .rev()
            .max_by_key(|&index| siblings(&shards[index]))
            .unwrap_or(0);
        for (index, (shard, (name, _))) in shards.iter().zip(&files).enumerate() {
            if !shard.is_sibling_of(&shards[usual]) {
                return Err(bad_input(format!(
                    "{name}: this shard is from another job than {}",
                    files[usual].0
                )));
            } else if let Some(twin) = shards[..index]
                .iter()
                .position(|other| other.part() == shard.part())
            {
                return Err(bad_input(format!(
                    "{name}: this is the same shard as {}",
                    files[twin].0
                )));
            }
        }
        let outcome =
            Shard::merge(&shards).map_err(within(format!("the job of {}", files[usual].0)))?;
        let no_question = |_| {
            bad_input(format!(
                "{}: this shard was not made by 'tilecount count'",
                files[usual].0
            ))
        };
        let mut question: Question =
            serde_json::from_str(&shards[usual].note).map_err(no_question)?;
        question.json |= self.json;
        question.answer(&outcome)
    }
}
