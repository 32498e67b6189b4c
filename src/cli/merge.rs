//! `tilecount merge`.

use super::answer::Asked;
use super::sweep::{RowFormat, SequenceArgs, print_merged};
use crate::files::input::{self, TextFile};
use crate::files::results::{Merged, Record, most_typical, of_another_question};
use crate::{Error, Result, Shard};

/// The shard of a count begins with these words.
const COUNT_SHARD_OPENING: &str = "tilecount count";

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
    format: Option<RowFormat>,
    /// Print JSON, even if the shards were made without --json
    #[arg(long)]
    json: bool,
    /// Refuse shards of any question but the one for which --fingerprint printed this
    #[arg(long, value_name = "TEXT")]
    fingerprint: Option<String>,
    #[command(flatten)]
    sequence: SequenceArgs,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut files = Vec::new();
        for path in &self.files {
            files.push(input::read_text(path)?);
        }
        // One sound shard tells the kind, so that a damaged one is reported as such.
        if files.iter().any(is_count_shard) {
            self.merge_count(&files)
        } else {
            self.merge_sweep(&files)
        }
    }

    fn merge_sweep(&self, files: &[TextFile]) -> Result<()> {
        let format = if self.json {
            Some(RowFormat::Jsonl)
        } else {
            self.format
        };
        let merged = Merged::of(files, self.fingerprint.as_deref())?;
        print_merged(merged, format, self.sequence)
    }

    fn merge_count(&self, files: &[TextFile]) -> Result<()> {
        if self.format.is_some() || self.sequence != SequenceArgs::default() {
            return Err(Error::input(
                "--format, --value and --offset are for the shards of a sweep, and these are a count's",
            ));
        }
        let mut shards: Vec<Shard> = Vec::new();
        for file in files {
            let shard: Shard = file
                .text
                .parse()
                .map_err(|error: Error| error.within(file.name))?;
            let wanted = self.fingerprint.as_ref();
            if wanted.is_some_and(|wanted| *wanted != shard.fingerprint()) {
                return Err(of_another_question(file.name));
            }
            shards.push(shard);
        }
        let typical = most_typical(&shards, Shard::is_sibling_of).unwrap_or(0);
        check_one_job(files, &shards, typical)?;

        let name = files[typical].name;
        let outcome =
            Shard::merge(&shards).map_err(|error| error.within(format!("the job of {name}")))?;
        let Some(mut asked) = Asked::from_shard_note(&shards[typical].note) else {
            return Err(Error::input(format!(
                "{name}: this shard was not made by 'tilecount count'"
            )));
        };
        asked.json |= self.json;
        asked.print_answer(&Record::of_outcome(&outcome), None)
    }
}

fn is_count_shard(file: &TextFile) -> bool {
    file.text.trim_start().starts_with(COUNT_SHARD_OPENING)
}

/// Refuses a foreign or repeated shard. The library would too, but it cannot name the file.
fn check_one_job(files: &[TextFile], shards: &[Shard], typical: usize) -> Result<()> {
    for (index, shard) in shards.iter().enumerate() {
        let name = files[index].name;
        if !shard.is_sibling_of(&shards[typical]) {
            return Err(Error::input(format!(
                "{name}: this shard is from another job than {}",
                files[typical].name
            )));
        }
        let earlier = &shards[..index];
        if let Some(twin) = earlier
            .iter()
            .position(|other| other.part() == shard.part())
        {
            return Err(Error::input(format!(
                "{name}: this is the same shard as {}",
                files[twin].name
            )));
        }
    }
    Ok(())
}
