#!/usr/bin/env bash
# Runs a count or a sweep in shards with GNU parallel, and prints the merged result.
# Usage: parallel.sh SHARDS FOLDER [PARALLEL OPTION...] -- count|sweep ARGUMENT...
# Each machine runs one shard at a time, keeps its progress in its own FOLDER, and needs tilecount on its PATH (or at
# $TILECOUNT). The same command goes on from there.
set -euo pipefail

here=$(dirname "$0")
# shellcheck source=scripts/cluster/arguments.sh
source "$here/arguments.sh"
returned=$(mktemp -d)
trap 'rm -rf "$returned"' EXIT

quoted() {
    local word apostrophe="'\\''"
    for word; do printf "'%s' " "${word//\'/"$apostrophe"}"; done
}

# Whole command lines go in as input, where parallel replaces no braces.
for ((index = 0; index < shards; index++)); do
    quoted bash -c "$(< "$here/shard.sh")" shard.sh "${TILECOUNT:-tilecount}" "$folder" "$shards" "$index" "${job[@]}"
    printf '\0'
done | parallel --null --jobs 1 --results "$returned/{#}" "${scheduler_options[@]}" > /dev/null || {
    echo "some shards failed; the same command goes on with them" >&2
    exit 1
}

files=()
for ((number = 1; number <= shards; number++)); do files+=("$returned/$number"); done
tilecount merge "${merge_options[@]}" "${files[@]}"
