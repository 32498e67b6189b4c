#!/usr/bin/env bash
# Runs a count or a sweep in shards with GNU parallel, and prints the merged result.
# Usage: parallel.sh SHARDS FOLDER [PARALLEL OPTION...] -- count|sweep ARGUMENT...
# Each machine runs one shard at a time, keeps its progress in its own FOLDER, and needs tilecount on its PATH (or at
# $TILECOUNT). The same command goes on from there.
# The option -u is not set, since under it an empty array is an error before bash 4.4.
set -eo pipefail

here=$(dirname "$0")
# shellcheck source=scripts/cluster/arguments.sh
source "$here/arguments.sh"
returned=$(mktemp -d)
trap 'rm -rf "$returned"' EXIT

# Quotes its arguments as words for a shell. It leaves no @ in them, since parallel takes what follows one as the
# machines for the job.
quoted() {
    local word apostrophe="'\"'\"'" at="'\"\$(printf '\\100')\"'"
    for word; do
        word=${word//\'/$apostrophe}
        word=${word//@/$at}
        printf "'%s' " "$word"
    done
}

# Whole command lines go in as input, where parallel replaces no braces.
in_parallel() { parallel --null --jobs 1 "${scheduler_options[@]}" "$@"; }

# This has a line of "MACHINE<tab>FILE" for each file in each machine's FOLDER.
# shellcheck disable=SC2016  # The other shell expands it.
stored=$(quoted sh -c 'ls "$1" 2> /dev/null || true' sh "$folder" | in_parallel --onall --tag) || true

# Prints "@A+B" for the machines that hold some of a shard's work, or else nothing.
machines_for() {
    awk -F '\t' -v shard="$1" '
        ($2 == "checkpoint-" shard || $2 == "shard-" shard) && !seen[$1]++ { printf "%s%s", found++ ? "+" : "@", $1 }
    ' <<< "$stored"
}

command=$(quoted bash -c "$(< "$here/shard.sh")" shard.sh "${TILECOUNT:-tilecount}" "$folder" "$shards")
status=0
for ((index = 0; index < shards; index++)); do
    printf '%s\0' "$command$(quoted "$index" "${job[@]}")$(machines_for "$index")"
done | in_parallel --hostgroups --results "$returned/{#}" > /dev/null || status=$?

files=()
for ((index = 0; index < shards; index++)); do
    file=$returned/$((index + 1))
    files+=("$file")
    if [[ -s $file.err ]]; then sed "s/^/shard $index: /" "$file.err" >&2; fi
done
if ((status != 0)); then
    echo "some shards failed; their work is kept, and the command that began it goes on with them" >&2
    exit 1
fi
# $TILECOUNT may be a path on the other machines alone.
program=$(command -v "${TILECOUNT:-tilecount}" || echo tilecount)
"$program" merge "${merge_options[@]}" "${files[@]}"
