"""Finds the goldens of tests that were renamed or removed."""

from __future__ import annotations

import subprocess
from pathlib import Path

from .judge import Settings


def find_orphans(settings: Settings, tests: dict[Path, list[list[str]]], prune: bool) -> str:
    """`tests` has the names of all tests in each of some files. Returns what tracegold printed."""
    printed = ""
    for folder in sorted({file.parent for file in tests}):
        goldens = folder / "tracegold" / "golden"
        if not goldens.is_dir():
            continue
        files = [file for file in tests if file.parent == folder]
        living = "".join("\t".join([file.stem, *name]) + "\n" for file in files for name in tests[file])
        # A file that was not collected keeps its goldens for as long as it exists.
        present = {file.stem for file in folder.iterdir() if file.is_file()}
        gone = {entry.name for entry in goldens.iterdir() if entry.is_dir() and "." not in entry.name} - present
        for scope in sorted({file.stem for file in files} | gone):
            command = [settings.program, "judge", "--color=never", f"--root={goldens.parent}", f"--name={scope}"]
            command += ["--living=-", *(["--prune"] if prune else [])]
            ran = subprocess.run(
                command, cwd=settings.directory, input=living.encode(), capture_output=True, check=False
            )
            printed += (ran.stdout + ran.stderr).decode(errors="replace")
    return printed.rstrip()
