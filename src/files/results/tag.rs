//! The last field of a shard's row, which says where the row belongs and what was asked:
//!
//! ```text
//! v2:SHARD/SHARDS:CASE/CASES:PARAMETERS:QUESTION:GREATEST_K:CHECKSUM
//! ```

use super::check::with_checksum;
use super::ordinal::Ordinal;

const VERSION: &str = "v2";

/// The values of K that a case has rows for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KValues {
    /// It has one row, with no K.
    Count,
    /// It has the row of the fewest tiles, or of the most.
    OneK,
    EachK,
}

impl KValues {
    fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::OneK => "one-k",
            Self::EachK => "each-k",
        }
    }

    fn parse(name: &str) -> Option<Self> {
        let all = [Self::Count, Self::OneK, Self::EachK];
        all.into_iter().find(|it| it.name() == name)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub shard: Ordinal,
    /// The case's place among all those of the sweep, not only the shard's.
    pub case: Ordinal,
    /// The first version of the format does not hold this.
    pub k_values: Option<KValues>,
}

/// All that the field holds.
#[derive(Clone, Copy)]
pub struct TagField {
    pub tag: Tag,
    /// The names alone do not tell a last parameter `k` from the column `k` of `--by`.
    pub parameters: usize,
    pub greatest_k: Option<u64>,
}

impl TagField {
    /// The checksum is over the rest of the field and all that is `covered`.
    pub fn to_text(self, covered: &[String]) -> String {
        let Tag { shard, case, .. } = self.tag;
        let parameters = self.parameters;
        let k_values = self.tag.k_values.map_or("", KValues::name);
        let greatest_k = self.greatest_k.map(|k| k.to_string()).unwrap_or_default();
        let body = format!("{VERSION}:{shard}:{case}:{parameters}:{k_values}:{greatest_k}");
        with_checksum(body, covered)
    }

    /// Reads the field. To check its checksum, write it again and compare.
    pub fn parse(field: &str) -> Option<Self> {
        let parts: Vec<_> = field.split(':').collect();
        let [VERSION, shard, case, parameters, k_values, greatest_k, _] = parts[..] else {
            return None;
        };
        let tag = Tag {
            shard: Ordinal::parse(shard)?,
            case: Ordinal::parse(case)?,
            k_values: Some(KValues::parse(k_values)?),
        };
        Some(Self {
            tag,
            parameters: parameters.parse().ok()?,
            greatest_k: greatest_k.parse().ok(),
        })
    }
}
