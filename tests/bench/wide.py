"""`make bench-wide`: every route, job and command, on a small database and on a large one."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

import history
import load
import output
import routes
import workloads
from load import PROGRAMS
from output import Results, progress
from stack import Stack, api_of, running_stack

PARTS = ("routes", "commands", "expiry", "fairness", "batching")
SMALL = 1000
FILL_CLIENTS = 512
HOT_CLIENTS = 256
COMMAND_SECONDS = 30
# Above this, cost counts as growing with history.
GREATEST_RATIO = 1.5


class Survey:
    def __init__(self, stack: Stack, options: argparse.Namespace, results: Results) -> None:
        self.stack = stack
        self.options = options
        self.results = results
        self.results |= {"history": {}, "milliseconds": {}}
        self.api = api_of(stack.env)
        self.sequence = 0

    def measure(self) -> None:
        parts = self.options.parts
        load.run(history.set_up(self.api), 1, count=1).without_failures()
        for size, stays in (("small", SMALL), ("large", self.options.stays)):
            if {"routes", "commands", "expiry"} & set(parts):
                middle = self.fill(size, stays)
            if "routes" in parts:
                progress(f"{size}: routes")
                self.time_chains(size, routes.among_stays(self.api), middle)
                self.time_chains(size, routes.after_stays(self.stack.env), self.sequence)
                self.sequence += self.options.samples
            if "commands" in parts:
                self.time_commands(size)
            if "expiry" in parts:
                self.time_expiry(size)
        if "fairness" in parts:
            self.fairness()
        if "batching" in parts:
            self.batching()

    def note(self, name: str, size: str, milliseconds: float | str) -> None:
        """Text says why there is no figure."""
        self.results["milliseconds"].setdefault(name, {})[size] = milliseconds

    def fill(self, size: str, stays: int) -> int:
        """Gives a sequence number in the middle of the new stays."""
        made = self.results["history"][size] = {}
        for name, share, steps in history.kinds(self.api):
            count = max(stays * share // 1000, 25)
            progress(f"{size}: making {count:,} {name}")
            result = load.run(
                steps, FILL_CLIENTS, count=count, seconds=self.options.fill, first=self.sequence
            ).without_failures()
            made[name] = {"count": result.succeeded, "per_second": result.rate}
        self.stack.database.await_none("outbox")
        first, self.sequence = self.sequence, self.sequence + stays
        return first + result.succeeded // 2

    def time_chains(self, size: str, chains: Iterable[routes.Chain], first: int) -> None:
        """The median of one client, who stops early on a chain that is slow."""
        for chain in chains:
            steps = [step for _, step in chain]
            result = load.run(steps, 1, count=self.options.samples, seconds=1, first=first)
            if result.failed:
                progress(f"FAILED: {[name for name, _ in chain]}: {result.first_failure}")
            for (name, _), latency in zip(chain, result.step_latency_ms, strict=True):
                if name:
                    self.note(name, size, "failed" if result.failed else latency["p50"])

    def time_commands(self, size: str) -> None:
        # Reconciling asks the provider about each payment, so both sizes get a period with five.
        start = datetime.now(UTC).isoformat()
        paid = routes.paid_in_sandbox(self.api, self.stack.env["HOLDFAST_SANDBOX_URL"], "stripe")
        load.run(paid, 1, count=5).without_failures()
        newest = self.stack.database.run("SELECT id FROM reservations ORDER BY id DESC LIMIT 1")
        commands = {
            "reconcile": ["--from", start, "--to", datetime.now(UTC).isoformat()],
            "migrate": [],
            "doctor": [],
            "locks": [],
            "explain": [newest],
            "audit": [],
            "events": ["--from-start", "--exit-at-end", "--subject", newest],
            "demo": [],
        }
        for name, arguments in commands.items():
            progress(f"{size}: holdfast {name}")
            self.note(f"holdfast {name}", size, self.time_command([name, *arguments]))

    def time_command(self, arguments: list[str]) -> float | str:
        start = time.monotonic()
        try:
            done = subprocess.run(
                [PROGRAMS / "holdfast", *arguments],
                env=os.environ | self.stack.env,
                capture_output=True,
                text=True,
                timeout=COMMAND_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return f"over {COMMAND_SECONDS} s"
        if done.returncode != 0:
            progress(f"FAILED: {done.stdout}{done.stderr}")
            return "failed"
        return (time.monotonic() - start) * 1000

    def time_expiry(self, size: str) -> None:
        holds, database = self.options.holds, self.stack.database
        progress(f"{size}: expiry of {holds:,} holds")
        load.run(
            [workloads.book(self.api, "expiring")], FILL_CLIENTS, count=holds
        ).without_failures()
        database.await_none("outbox")
        # Booking takes more than a second, so no policy could make them all due at once.
        database.run("""
            UPDATE reservations SET expires_at = now() WHERE status = 'pending' AND id IN (
              SELECT reservation_id FROM reservation_items WHERE resource_id = 'expiring')""")
        seconds = database.await_none("resources WHERE id = 'expiring' AND taken > 0")
        self.note(f"expiry of {holds:,} holds", size, seconds * 1000)
        database.await_none("outbox")

    def fairness(self) -> None:
        progress("A cold key beside a hot one")
        seconds = self.options.seconds

        def cold() -> dict[str, float]:
            result = load.run([workloads.book(self.api, "cold")], 16, rate=200, seconds=seconds)
            return result.without_failures().latency_ms

        alone = cold()
        with ThreadPoolExecutor() as background:
            steps = workloads.hot(self.api)
            hot = background.submit(load.run, steps, FILL_CLIENTS, seconds=seconds + 0.5)
            time.sleep(0.25)
            beside = cold()
        self.results["fairness_ms"] = {
            "cold key alone": alone,
            "cold key beside the hot one": beside,
            "the hot key": hot.result().without_failures().latency_ms,
        }

    def batching(self) -> None:
        progress("Batches beside no batches")
        self.stack.configure("reservation-2", {"HOLDFAST_BATCH_LIMIT": "1"})
        self.stack.command("up", "reservation-2")
        unbatched = replace(self.api, reservation_urls=[self.stack.url("reservation-2")])
        rates: dict[str, list[float]] = {"default": [], "HOLDFAST_BATCH_LIMIT=1": []}
        for _ in range(3):
            for done, api in zip(rates.values(), (self.api, unbatched), strict=True):
                self.stack.database.await_none("outbox")
                done.append(
                    load.run(workloads.hot(api), HOT_CLIENTS, seconds=self.options.seconds).rate
                )
        self.results["batching_per_second"] = rates


def print_tables(results: Results) -> None:
    rows = [["History made", "small", "large", "per second"]]
    for name, large in results["history"].get("large", {}).items():
        counts = (results["history"]["small"][name]["count"], large["count"], large["per_second"])
        rows.append([name, *(f"{count:,.0f}" for count in counts)])
    output.print_table(rows)

    rows = [["Milliseconds", "small", "large", "ratio", ""]]
    for name, sizes in results["milliseconds"].items():
        small, large = sizes["small"], sizes["large"]
        cells = [ms if isinstance(ms, str) else f"{ms:,.2f}" for ms in (small, large)]
        if isinstance(small, str) or isinstance(large, str):
            rows.append([name, *cells, "", ""])
        else:
            ratio = large / small
            rows.append([name, *cells, f"{ratio:.2f}", "grows" if ratio > GREATEST_RATIO else ""])
    output.print_table(rows)

    if fairness := results.get("fairness_ms"):
        rows = [[name, f"{ms['p50']:.2f}", f"{ms['p99']:.2f}"] for name, ms in fairness.items()]
        output.print_table([["Milliseconds", "p50", "p99"], *rows])
    if batching := results.get("batching_per_second"):
        rows = [
            [name, *(f"{figure(rates):,.0f}" for figure in (statistics.median, min, max))]
            for name, rates in batching.items()
        ]
        output.print_table(
            [[f"hot, {HOT_CLIENTS} clients, per second", "median", "min", "max"], *rows]
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to measure")
    add("--stays", type=int, default=1_000_000, help="timed reservations in the large database")
    add("--fill", type=float, default=120, help="seconds at most for each kind of history")
    add("--holds", type=int, default=100_000, help="that expire at once")
    add("--samples", type=int, default=100, help="of each route, 400 at most")
    add("--seconds", type=float, default=2, help="of each run of fairness and batching")
    add("--smoke", action="store_true", help="only see that all works; the figures mean nothing")
    options = parser.parse_args()
    if options.smoke:
        options.stays, options.holds, options.samples, options.seconds = 2000, 500, 3, 0.2
    if options.stays < SMALL or not 1 <= options.samples <= 400:
        parser.error(f"--stays must be {SMALL} at least, and --samples from 1 to 400")

    def measure(results: Results) -> None:
        progress("Starting the stack")
        with running_stack() as stack:
            Survey(stack, options, results).measure()

    results = json.loads(output.record("bench-wide", vars(options), measure).read_text())
    print_tables(results)
    if any("failed" in sizes.values() for sizes in results["milliseconds"].values()):
        sys.exit("error: some requests or commands failed; see FAILED above")


if __name__ == "__main__":
    main()
