#!/usr/bin/env bash
# Recomputes and verifies each term that docs/records.md lists, and compares. All of them take about an hour and a half on
# two cores, and up to 9 GiB.
# Usage: records.sh [PATTERN]    Only the terms whose "BOARD SQUARES" matches, such as '^2.x.* 1..3'.
set -euo pipefail

terms=$(sed -nE 's/^\| ([0-9]+x[0-9]+) \| ([^ ]+) \|.* ([0-9]+) \|$/\1 \2 \3/p' "$(dirname "$0")/../docs/records.md")
grep -E -- "${1:-.}" <<< "$terms" | while read -r board squares listed; do
    SECONDS=0
    count=$(tilecount count "$board" --squares "$squares" --verify)
    if [[ $count != "$listed" ]]; then
        echo "$board with squares $squares is $count, not the listed $listed" >&2
        exit 1
    fi
    echo "$board with squares $squares is confirmed, in $SECONDS s"
done
