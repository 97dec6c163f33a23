"""Checks the tables and plain JSON that take the most memory within the default limits. scripts/bench runs it."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import run_once, working_folder

DOCUMENT_BYTES = 128 << 20
MOST_MEMORY = 4_000_000_000
REFUSED = 2


@dataclass
class Extreme:
    """A head, then items until there are `count` or the file is as large as may be, then a tail."""

    what: str
    file: str
    count: int
    head: str
    item: Callable[[int], str]
    tail: str = ""
    status: int = 0

    def write(self) -> None:
        room = DOCUMENT_BYTES - len(self.head) - len(self.tail)
        with Path(self.file).open("w") as out:
            out.write(self.head)
            for text in map(self.item, range(self.count)):
                room -= len(text)
                if room < 0:
                    break
                out.write(text)
            out.write(self.tail)


WIDE_HEADER = ",".join(f"c{i}_us" for i in range(100)) + "\n"
WIDE_ROW = ",".join("1" * 100) + "\n"

# Each count is just within a limit of docs/limits.md, or else just past it where the status says so.
EXTREMES = (
    Extreme("A list of times", "a.json", 9_000_000, '{"times_us":[', lambda _: "1,", "1]}"),
    Extreme("A longer one, which is refused", "a.json", 16_700_000, '{"times_us":[', lambda _: "1,", "1]}", REFUSED),
    Extreme("Times with a key each", "a.json", 2_200_000, "{", lambda i: f'"t{i:x}_us":1,', '"z":[1]}'),
    Extreme(
        "More of them, which are refused", "a.json", 16_700_000, "{", lambda i: f'"t{i:x}_us":1,', '"z":1}', REFUSED
    ),
    Extreme("Records of one value", "a.json", 5_500_000, "[", lambda _: '{"t_us":1},', '{"t_us":1}]'),
    Extreme("Rows of two cells", "a.csv", 12_500_000, "name,self_us\n", lambda _: "a,1\n"),
    Extreme("Rows of 100 cells", "a.csv", 490_000, WIDE_HEADER, lambda _: WIDE_ROW),
    Extreme("Rows that are spans", "a.csv", 10_000_000, "name,start_us,end_us\n", lambda _: "a,1,2\n"),
    Extreme("Lines with a label each", "a.txt", 7_100_000, "", lambda i: f"t{i:x}_us: 1\n"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--limits", action="store_true", required=True)
    with working_folder(parser.parse_args().build.resolve()):
        print("\n| Input | File MB | Seconds | Peak MB |\n|---|--:|--:|--:|")
        peak = 0
        for extreme in EXTREMES:
            extreme.write()
            run = run_once(f"tracegold check {extreme.file}", extreme.status)
            peak = max(peak, run.peak_bytes)
            size = Path(extreme.file).stat().st_size
            print(f"| {extreme.what} | {size / 1e6:.0f} | {run.seconds:.1f} | {run.peak_bytes / 1e6:.0f} |", flush=True)
    if peak > MOST_MEMORY:
        raise SystemExit(f"One of them took more than {MOST_MEMORY:,} bytes.")


if __name__ == "__main__":
    main()
