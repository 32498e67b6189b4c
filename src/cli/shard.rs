//! The value of `--shard`.

use std::str::FromStr;

/// Part `index`, from 0, of `shards` parts. It is written as `I/N`.
#[derive(Clone, Copy)]
pub struct ShardArg {
    pub index: u32,
    pub shards: u32,
}

impl FromStr for ShardArg {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const ADVICE: &str = "give I/N with I from 0 to N-1, such as 0/4";
        let (index, shards) = text.split_once('/').ok_or(ADVICE)?;
        match (index.parse(), shards.parse()) {
            (Ok(index), Ok(shards)) if index < shards => Ok(Self { index, shards }),
            _ => Err(ADVICE),
        }
    }
}
