#!/usr/bin/env python3
"""Times `tooltrail show` against `jq empty` on the same files, and takes its peak memory.

Usage: show.py SESSION.jsonl...

Each session is read with its sub-agents' files. The two programs take turns, so that a
machine whose speed drifts affects both alike. Times are medians, with a warm page cache.
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 11
MB = 1_000_000
# The unit of ru_maxrss.
RSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass
class Run:
    seconds: float
    peak_bytes: int


def run(command: list[str], home: str) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env={"HOME": home, "PATH": os.environ["PATH"]})
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return Run(time.perf_counter() - start, usage.ru_maxrss * RSS_BYTES)


def measure(session: Path, home: str) -> str:
    files = [session, *sorted(session.with_suffix("").rglob("*.jsonl"))]
    commands = [[str(ROOT / "target/release/tooltrail"), "show", str(session)], ["jq", "empty", *map(str, files)]]
    warm_up, *rounds = ([run(command, home) for command in commands] for _ in range(ROUNDS + 1))
    ours, theirs = (statistics.median(each.seconds for each in runs) for runs in zip(*rounds))
    peak = max(runs[0].peak_bytes for runs in [warm_up, *rounds])
    size = sum(file.stat().st_size for file in files)
    cells = [f"{session.stat().st_size / MB:.0f} MB", f"{size / MB:.0f} MB in {len(files)}", f"{ours * 1000:.0f} ms"]
    cells += [f"{theirs * 1000:.0f} ms", f"{theirs / ours:.1f}×", f"{peak / MB:.0f} MB"]
    return f"| {' | '.join(cells)} |"


def main(sessions: list[Path]) -> None:
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    print("| Session | All files | `show` | `jq empty` | Faster by | Peak memory |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home:
        for session in sessions:
            print(measure(session, home), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(argument) for argument in sys.argv[1:]])
