import json
import os
import threading
import time

# Between two looks at the clock. Scripted time passes only by looking.
ROUND = range(0 if "TRACEGOLD_CLOCKS" in os.environ else 100_000)
_BLOCK_BYTES = 100_000
_kept: list[bytes] = []
_records: list[dict[str, object]] = []
_open_calls: dict[str, list["Call"]] = {}


class Call:
    """Measures one call of a function, for truth.jsonl."""

    def __init__(self, name: str, thread: str = "", is_counted: bool = True, has_known_callers: bool = True) -> None:
        self.name = name
        self.stack = _open_calls.setdefault(f"{os.getpid()} {threading.get_ident()}", [])
        self.thread: str = self.stack[0].thread if self.stack else thread
        self.record: dict[str, object] = {"name": name, "thread": self.thread}
        if has_known_callers:
            self.record["callers"] = [call.name for call in self.stack]
        if is_counted:
            self.record["calls"] = 1
        self.bytes = 0
        self.asleep = 0.0

    def __enter__(self) -> "Call":
        self.stack.append(self)
        self.wall, self.cpu = time.monotonic(), time.thread_time()
        return self

    def __exit__(self, *_: object) -> None:
        wall, cpu = time.monotonic() - self.wall, time.thread_time() - self.cpu
        self.stack.pop()
        _records.append({**self.record, "wall": wall, "cpu": cpu, "asleep": self.asleep, "bytes": self.bytes})

    def keep(self, blocks: int, size: int = _BLOCK_BYTES) -> None:
        for _ in range(blocks):
            _kept.append(bytes(size))
        for call in self.stack:
            call.bytes += blocks * size

    def needs(self, milliseconds: int) -> bool:
        """Whether the call has used less CPU time than that. It also allocates, for the profilers of memory."""
        if self.bytes == 0:
            self.keep(milliseconds // 5)
        return time.thread_time() - self.cpu < milliseconds / 1000

    def has_slept(self) -> None:
        asleep = time.monotonic() - self.wall
        for call in self.stack:
            call.asleep += asleep


def write_truth() -> None:
    with open("truth.jsonl", "a", encoding="utf-8") as file:
        file.write("".join(json.dumps(record) + "\n" for record in _records))
