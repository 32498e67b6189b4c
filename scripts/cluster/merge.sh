#!/usr/bin/env bash
# Joins the shards in FOLDER into FOLDER/result, which appears only once it is whole. If that fails, it shows the end of
# each shard's log.
# Usage: merge.sh PROGRAM FOLDER SHARDS [MERGE OPTION...]
set -euo pipefail

program=$1 folder=$2 shards=$3 files=() status=0
shift 3
for ((index = 0; index < shards; index++)); do files+=("$folder/shard-$index"); done
"$program" merge "$@" "${files[@]}" > "$folder/result.partial" || status=$?
if ((status == 0 || status == 3)); then
    mv "$folder/result.partial" "$folder/result"
else
    rm "$folder/result.partial"
    for ((index = 0; index < shards; index++)); do
        tail -n 3 "$folder/shard-$index.log" 2> /dev/null | sed "s/^/shard $index: /" >&2 || true
    done
fi
exit "$status"
