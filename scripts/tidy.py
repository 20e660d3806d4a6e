"""Runs clang-tidy on the given C++ files, skipping those already found clean as they are now.

Usage: tidy.py BUILD_FOLDER CACHE_FOLDER FILE...

A clean result is remembered under a hash of the source, the project's headers that it includes,
its flags, the configuration and the installed packages. The checkout's path is not part of it, so
all clones on a machine share the results.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
TOOLCHAIN = Path(os.environ["CMAKE_PREFIX_PATH"])


@cache
def includes_of(file: Path) -> list[str]:
    return INCLUDE.findall(file.read_text())


@dataclass(frozen=True)
class Unit:
    source: Path
    command: str

    def files(self) -> set[Path]:
        """The source and every header of the project that it may reach, ignoring #if."""
        folders = [Path(word[2:]) for word in shlex.split(self.command) if word.startswith("-I")]
        found = {self.source}
        unread = [self.source]
        while unread:
            file = unread.pop()
            for name in includes_of(file):
                for folder in [file.parent, *folders]:
                    header = (folder / name).resolve()
                    if header not in found and header.is_relative_to(ROOT) and header.is_file():
                        found.add(header)
                        unread.append(header)
        return found

    def key(self) -> str:
        configs = {folder / ".clang-tidy" for folder in self.source.parents}
        inputs = self.files() | {c for c in configs if c.is_relative_to(ROOT) and c.is_file()}
        contents = [(str(file.relative_to(ROOT)), file.read_text()) for file in sorted(inputs)]
        facts = [self.command.replace(str(ROOT), ""), contents, pinned_versions()]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


@cache
def pinned_versions() -> list[str]:
    """The exact builds of clang-tidy, the compiler and the pinned packages with headers."""
    names = re.findall(r"- (\S+)=", (ROOT / "environment.yml").read_text())
    records = sorted((TOOLCHAIN / "conda-meta").glob("*.json"))
    pinned = [record for record in records if record.name.rsplit("-", 2)[0] in names]
    relevant = re.compile(rb'"(bin/clang-tidy|bin/[^"]*g\+\+"|include/)')
    return [record.name for record in pinned if relevant.search(record.read_bytes())]


def check(unit: Unit, build: Path, marker: Path) -> bool:
    result = subprocess.run(
        # The flags are GCC's, and so are the compiler warnings that count.
        ["clang-tidy", "--quiet", "-p", build, "--extra-arg=-w", unit.source],
        capture_output=True,
        text=True,
        check=False,
    )
    clean = result.returncode == 0
    if clean and marker.name == unit.key():  # Unless it was edited meanwhile.
        marker.touch()
    report = "" if clean else f"\n{result.stdout}{result.stderr}"
    print(f"  {unit.source.relative_to(ROOT)}{report}", flush=True)
    return clean


def main(build: Path, results: Path, wanted: set[Path]) -> int:
    entries = json.loads((build / "compile_commands.json").read_text())
    units = {Path(e["file"]): Unit(Path(e["file"]), e["command"]) for e in entries}
    # A header is checked through one source that includes it, unless a chosen one already does.
    chosen = [unit for source, unit in units.items() if source in wanted]
    unreached = wanted.difference(*(unit.files() for unit in chosen))
    for unit in units.values():
        if unreached and unreached & unit.files():
            chosen.append(unit)
            unreached -= unit.files()
    for file in sorted(unreached):
        print(f"error: no target of the build uses {file.relative_to(ROOT)}")

    results.mkdir(parents=True, exist_ok=True)
    markers = {unit: results / unit.key() for unit in chosen}
    due = [unit for unit in chosen if not markers[unit].exists()]
    print(f"clang-tidy: {len(due)} to check, {len(chosen) - len(due)} known clean", flush=True)
    with ThreadPoolExecutor(int(os.environ.get("JOBS", len(os.sched_getaffinity(0))))) as pool:
        outcomes = list(pool.map(lambda unit: check(unit, build, markers[unit]), due))
    return 0 if all(outcomes) and not unreached else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), {Path(f).resolve() for f in sys.argv[3:]}))
