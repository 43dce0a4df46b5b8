#!/usr/bin/env python3
"""Fuzzes each reader and parser in turn, from seeds that it cuts out of the fixtures."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
ROOT = FUZZ.parent
READERS = {
    "claude": ["claude/**/*.jsonl", "browser/*"],
    "codex": ["codex*/*"],
    "pi": ["pi*/*"],
    "gemini": ["gemini/**/*.json*"],
    "opencode": ["opencode/*"],
    "copilot": ["copilot/*/*.jsonl"],
    "cursor": ["written/cursor.jsonl"],
    "vscode-copilot": ["written/vscode/chatSessions/*"],
    "cline": ["written/cline/*.messages.json"],
    "roo": ["written/roo/api_*"],
    "qwen": ["written/qwen/*"],
    "droid": ["written/droid/*.jsonl"],
    "amp": ["written/amp/*"],
    "kimi": ["written/kimi*/**/wire.jsonl"],
    "goose": ["written/goose.jsonl"],
    "kiro": ["written/kiro/*.jsonl"],
    "antigravity": ["written/antigravity/*"],
    "acp": ["stored/hosted-*"],
    "ag-ui": ["streams/ag-ui*"],
    "ai-sdk": ["streams/ai-sdk*"],
}
# The tests whose strings are a parser's seeds.
PARSERS = {
    "shell": ["core/tests/core/shell.rs", "core/src/classify/script.rs", "core/tests/core/browser_families.rs"],
    "patch": ["core/tests/core/codex.rs", "core/tests/core/cards.rs"],
    "snapshot": ["core/tests/core/browser_families.rs", "core/tests/core/passwords.rs"],
    "telegram": ["telegram/tests/messages.rs", "terminal/tests/layout.rs"],
}
# libFuzzer is guided by coverage. The code has no `unsafe`, so it runs without a sanitizer, on stable Rust.
RUSTFLAGS = [
    "--cfg=fuzzing",
    "-Cdebug-assertions",
    "-Ccodegen-units=16",
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=4",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
]


def shortened(value: object) -> object:
    if isinstance(value, dict):
        return {key: shortened(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [shortened(inner) for inner in value[:8]]
    return value[:400] if isinstance(value, str) else value


def windows(file: Path) -> Iterator[str]:
    """Short runs of a transcript's records, each after its first."""
    text = file.read_text()
    if file.suffix == ".json":
        whole = json.loads(text)
        for start in range(len(whole["messages"])):
            yield json.dumps(shortened({**whole, "messages": whole["messages"][start : start + 2]})) + "\n"
        return
    lines = [json.dumps(shortened(json.loads(line))) if line[0] == "{" else line for line in text.split("\n") if line]
    for start in range(1, len(lines), 3):
        yield "\n".join([lines[0], *lines[start : start + 8], ""])


def strings(source: Path) -> Iterator[str]:
    for raw, plain in re.findall(r'r#"(.*?)"#|"((?:[^"\\]|\\.)*)"', source.read_text(), re.DOTALL):
        yield raw or re.sub(r"\\\n\s*", "", plain).replace("\\n", "\n").replace('\\"', '"')


def fuzz(name: str, seconds: int) -> bool:
    if name in READERS:
        seeds = [seed for pattern in READERS[name] for file in ROOT.glob(f"fixtures/{pattern}") for seed in windows(file)]
    else:
        seeds = [seed for source in PARSERS[name] for seed in strings(ROOT / "crates" / source)]
    corpus = FUZZ / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_text(seed)
    artifacts = FUZZ / "artifacts" / name
    artifacts.mkdir(parents=True, exist_ok=True)
    # Naming the platform keeps the flags away from build scripts, which cannot be linked with them.
    command = ["cargo", "run", "--release", "--target=host-tuple", "--package=tooltrail-fuzz"]
    target = f"--example={'reader' if name in READERS else name}"
    limits = [f"-max_total_time={seconds}", "-max_len=16384", "-timeout=20", "-print_final_stats=1"]
    arguments = [*command, target, "--", str(corpus), f"-artifact_prefix={artifacts}/", *limits]
    environment = {**os.environ, "RUSTFLAGS": " ".join(RUSTFLAGS)}
    return subprocess.run(arguments, cwd=ROOT, env=environment).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*READERS, *PARSERS], help=", ".join([*READERS, *PARSERS]))
    parser.add_argument("--seconds", type=int, default=600, help="for each (default: 600)")
    args = parser.parse_args()
    failed = [name for name in args.names if not fuzz(name, args.seconds)]
    sys.exit(f"Findings are in fuzz/artifacts, from: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
