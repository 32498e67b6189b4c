#!/usr/bin/env bash
# Does one shard of a count or a sweep, or goes on with it, and leaves it in FOLDER/shard-INDEX.
# Usage: shard.sh PROGRAM FOLDER SHARDS INDEX count|sweep ARGUMENT...    In a Slurm array, INDEX is "array".
# This file needs no other, since Slurm and SSH run a copy of it.
set -euo pipefail

program=$1 folder=$2 shards=$3 index=$4
shift 4
job=("$@")

unless_given() {
    local argument
    for argument in "${job[@]}"; do
        if [[ $argument == "$1" || $argument == "$1"=* ]]; then return; fi
    done
    job+=("$1" "$2")
}

if [[ $index == array ]]; then
    index=$SLURM_ARRAY_TASK_ID
    cpus=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
    mebibytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cpus))}
    unless_given --threads "$cpus"
    # The allocation must also hold the pages of a checkpoint on their way to disk.
    if ((mebibytes > 0)); then unless_given --memory "$((mebibytes * 9 / 10))MiB"; fi
fi

mkdir -p "$folder"
shard=$folder/shard-$index
# Outlive SIGTERM, or the job would end before the program has saved.
trap : TERM
if [[ $1 == count ]]; then
    "$program" "${job[@]}" --quiet --shard "$index/$shards" --checkpoint "$folder/checkpoint-$index" > "$shard.partial"
    mv "$shard.partial" "$shard"
else
    # A case that hits a limit still has its row, and merge reports it.
    "$program" "${job[@]}" --quiet --shard "$index/$shards" -o "$shard" --resume || [[ $? == 3 && -f $shard ]]
fi
cat "$shard"
