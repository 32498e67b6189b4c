#!/usr/bin/env bash
# Joins the shards in FOLDER into FOLDER/result, which appears only once it is whole.
# Usage: merge.sh PROGRAM FOLDER SHARDS [MERGE OPTION...]
set -euo pipefail

program=$1 folder=$2 shards=$3 files=() status=0
shift 3
for ((index = 0; index < shards; index++)); do files+=("$folder/shard-$index"); done
"$program" merge "$@" "${files[@]}" > "$folder/result.partial" || status=$?
if ((status == 0 || status == 3)); then mv "$folder/result.partial" "$folder/result"; fi
exit "$status"
