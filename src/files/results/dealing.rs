//! Which shard does which case. Stored shards rely on this staying as it is.

/// Gives the shard of the case with this rank, where the largest case has rank 0.
///
/// Cases are dealt back and forth (0 1 2 2 1 0 0 ...), so no shard gets the largest of every round.
pub fn shard_of_rank(rank: usize, shards: usize) -> usize {
    let round = rank / shards;
    let turn = rank % shards;
    if round.is_multiple_of(2) {
        turn
    } else {
        shards - 1 - turn
    }
}
