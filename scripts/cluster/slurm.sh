#!/usr/bin/env bash
# Submits a count or a sweep as a Slurm array, and a job that merges its shards into FOLDER/result.
# Usage: slurm.sh SHARDS FOLDER [SBATCH OPTION...] -- count|sweep ARGUMENT...
# The nodes must share FOLDER, the program and any input files. The same command goes on from what FOLDER holds.
set -euo pipefail

here=$(dirname "$0")
# shellcheck source=scripts/cluster/arguments.sh
source "$here/arguments.sh"
program=$(realpath "$(command -v tilecount || echo "tilecount is not on PATH" >&2)")
if [[ -e $folder/result ]]; then
    echo "$folder/result exists; name another folder, or delete that file" >&2
    exit 2
fi
mkdir -p "$folder"
logs=${folder//%/%%}

submit() { sbatch --parsable --requeue --open-mode=append --job-name=tilecount "${scheduler_options[@]}" "$@"; }
array=$(submit --array="0-$((shards - 1))" --output="$logs/shard-%a.log" \
    "$here/shard.sh" "$program" "$folder" "$shards" array "${job[@]}")
merge=$(submit --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes --cpus-per-task=1 \
    --output="$logs/merge.log" "$here/merge.sh" "$program" "$folder" "$shards" "${merge_options[@]}")
echo "Array ${array%%;*} counts, and job ${merge%%;*} writes $folder/result"
