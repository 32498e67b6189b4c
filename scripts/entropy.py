#!/usr/bin/env python3
"""Read a sweep into Python: how the tilings of a square board by 1x1 and 2x2 squares grow per cell.

Usage: entropy.py [LAST_N]
"""

import json
import math
import subprocess
import sys


def counts(last: int) -> dict[int, int]:
    command = ["tilecount", "sweep", "{n}x{n}", "--squares", "1,2", "-p", f"n=0..{last}", "--format", "jsonl"]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    # Counts are strings, since most JSON readers would round them.
    return {row["n"]: int(row["count"]) for row in map(json.loads, lines)}


def main() -> None:
    logs = [math.log(count) for count in counts(int(sys.argv[1]) if len(sys.argv) > 1 else 24).values()]
    # The second difference cancels what the edges and corners add.
    for n in range(2, len(logs)):
        print(n, f"{math.exp((logs[n] - 2 * logs[n - 1] + logs[n - 2]) / 2):.9f}")


if __name__ == "__main__":
    main()
