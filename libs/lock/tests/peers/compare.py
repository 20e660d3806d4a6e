"""Measures the library beside Redisson's RLock on one Redis. Fails if a target is missed.

Usage: compare.py LOCK_WORKER
"""

import os
import socket
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 3
ROUND_MS = 2000
CROWD = 10_000


@dataclass(frozen=True)
class Scenario:
    name: str
    processes: int
    threads: int  # In each process.
    keys: int
    target: float
    warm_up_ms: int


SCENARIOS = [
    Scenario("64 threads, 64 keys", 1, 64, 64, target=2, warm_up_ms=12_000),
    Scenario("64 threads in 2 processes, 1 key", 2, 32, 1, target=2, warm_up_ms=8000),
    Scenario("1 thread", 1, 1, 1, target=1, warm_up_ms=3000),
]


class Worker:
    def __init__(self, stack: ExitStack, command: list[str]) -> None:
        self.process = start(stack, command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, command: str) -> None:
        print(command, file=self.process.stdin, flush=True)

    def answer(self) -> list[list[int]]:
        rows = []
        for line in self.process.stdout:
            if line == "done\n":
                return rows
            rows.append([int(word) for word in line.split()])
        sys.exit(f"{self.process.args[0]} ended early")


def start(stack: ExitStack, command: list[str], **streams: int) -> subprocess.Popen:
    process = stack.enter_context(subprocess.Popen(command, text=True, **streams))
    stack.callback(process.kill)
    return process


def start_redis(stack: ExitStack) -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    start(stack, command, stdout=subprocess.DEVNULL)
    for _ in range(200):
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return f"redis://127.0.0.1:{port}"
        time.sleep(0.05)
    sys.exit("Redis did not start")


def cycle(workers: list[Worker], scenario: Scenario, millis: int) -> list[list[int]]:
    """Each thread's waits, in microseconds."""
    taking_part = workers[: scenario.processes]
    for worker in taking_part:
        worker.send(f"cycle {scenario.threads} {scenario.keys} {millis}")
    return [waits for worker in taking_part for waits in worker.answer()]


def fairness(threads: list[list[int]]) -> float:
    """Jain's index of the threads' acquisitions: 1 if all are equal, 1/n if one got them all."""
    counts = [len(waits) for waits in threads]
    return sum(counts) ** 2 / (len(counts) * sum(count**2 for count in counts))


def report(name: str, rounds: list[list[list[int]]]) -> float:
    rates = [sum(map(len, threads)) * 1000 // ROUND_MS for threads in rounds]
    waits = sorted(wait for threads in rounds for own in threads for wait in own)
    rate = statistics.median(rates)
    print(
        f"  {name:9}{rate:8,}/s  p99 wait {waits[len(waits) * 99 // 100] / 1000:7.2f} ms"
        f"  longest {waits[-1] / 1000:7.1f} ms"
        f"  fairness {statistics.median(map(fairness, rounds)):.3f}  rounds {rates}"
    )
    return rate


def compare(ours: list[Worker], theirs: list[Worker], scenario: Scenario) -> bool:
    cycle(theirs, scenario, scenario.warm_up_ms)
    cycle(ours, scenario, 500)
    # In turns, so that a change in the machine's load meets both.
    rounds = [[cycle(side, scenario, ROUND_MS) for side in (ours, theirs)] for _ in range(ROUNDS)]
    print(scenario.name)
    our_rate = report("Holdfast", [pair[0] for pair in rounds])
    ratio = our_rate / report("Redisson", [pair[1] for pair in rounds])
    print(f"  {ratio:.2f} times; the target is {scenario.target}", flush=True)
    return ratio >= scenario.target


def main() -> None:
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before the run", flush=True)
    with ExitStack() as stack:
        url = start_redis(stack)
        peer = str(Path(__file__).with_name("peer"))
        ours = [Worker(stack, [sys.argv[1], url]) for _ in range(2)]
        theirs = [Worker(stack, [peer, "redisson", url]) for _ in range(2)]
        # The second JVM runs only under contention, which is too slow to warm it up.
        cycle(theirs[1:], SCENARIOS[0], SCENARIOS[0].warm_up_ms)
        met = [compare(ours, theirs, scenario) for scenario in SCENARIOS]
        ours[0].send(f"crowd {CROWD}")
        [[acquired, millis]] = ours[0].answer()
    print(
        f"{acquired:,} threads waited on as many keys; all had acquired {millis} ms after release"
    )
    if not all(met):
        sys.exit("a target was missed")


if __name__ == "__main__":
    main()
