"""Compares the gateway with a direct connection, a bare relay and two npm proxies.

Usage: gateway.py FOLDER, where FOLDER holds toolsluice and bench-peer. Everything stays on loopback.
"""

import random
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from subjects import Bench, Subject

WARM_UP_CALLS = 1000
ROUNDS = 20
CALLS_PER_ROUND = 500
LARGE_RESULT = 8_000_000
LARGE_ROUNDS = 15
STARTS = 15
PAUSE_SECONDS = 0.1


@dataclass
class Figures:
    """Times are in seconds."""

    round_trip: float
    slow_round_trip: float
    cpu: float
    megabytes: float
    large: float


def take_turns(subjects: list[Subject], rounds: int, calls: int, size: int = 5) -> list[list[float]]:
    """The time of each call, by subject. A noisy moment hits them all, and none always follows the same one."""
    times: list[list[float]] = [[] for _ in subjects]
    for number in range(rounds):
        for subject, own in random.Random(number).sample(list(zip(subjects, times)), len(subjects)):
            # Node goes on collecting garbage after its turn.
            time.sleep(PAUSE_SECONDS)
            subject.connection.resume()
            own += [subject.connection.call(size) for _ in range(calls)]
    return times


def measure(subjects: list[Subject]) -> list[Figures]:
    take_turns(subjects, 1, WARM_UP_CALLS)
    cpu_before = [subject.cpu_seconds() for subject in subjects]
    small = take_turns(subjects, ROUNDS, CALLS_PER_ROUND)
    cpu = [(each.cpu_seconds() - before) / (ROUNDS * CALLS_PER_ROUND) for each, before in zip(subjects, cpu_before)]
    megabytes = [subject.megabytes() for subject in subjects]
    large = take_turns(subjects, LARGE_ROUNDS, 1, LARGE_RESULT)
    return [
        Figures(median(small[at]), quantiles(small[at], n=100)[-1], cpu[at], megabytes[at], median(large[at]))
        for at in range(len(subjects))
    ]


def print_figures(subjects: list[Subject], figures: list[Figures]) -> None:
    print("| Path | Median round trip | 99th percentile | CPU per call | Memory | 8 MB result |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for subject, own in zip(subjects, figures):
        print(
            f"| {subject.name} | {own.round_trip * 1e6:.0f} µs | {own.slow_round_trip * 1e6:.0f} µs "
            f"| {own.cpu * 1e6:.0f} µs | {own.megabytes:.0f} MB | {own.large * 1e3:.0f} ms |"
        )


def print_targets(figures: list[Figures], start_delay: float, sandbox_delay: float) -> None:
    direct, relay, _, run, wide, busy, _, sandboxed, serve, *peers = figures
    targets = [
        ("`serve`'s round trip ÷ the faster proxy's", serve.round_trip / min(peer.round_trip for peer in peers), 0.5),
        ("`serve`'s CPU per call ÷ the better proxy's", serve.cpu / min(peer.cpu for peer in peers), 0.25),
        ("`serve`'s memory ÷ the smaller proxy's", serve.megabytes / min(peer.megabytes for peer in peers), 0.2),
        ("`run`'s round trip ÷ the bare relay's", run.round_trip / relay.round_trip, 2),
        ("8 MB through `run` ÷ direct", run.large / direct.large, 1.5),
        ("8 MB through `serve` ÷ direct", serve.large / direct.large, 1.5),
        ("Milliseconds that `run` adds from start to first reply", start_delay * 1e3, 30),
        ("Milliseconds that the sandbox adds to that", sandbox_delay * 1e3, 50),
        ("Round trip in the sandbox ÷ outside", sandboxed.round_trip / run.round_trip, 1.05),
        ("CPU per call with 5,000 tools ÷ with 10", wide.cpu / run.cpu, 1.2),
        ("CPU per call with 100,000 charges ÷ with none at the start", busy.cpu / run.cpu, 1.2),
    ]
    print("\n| Measure | Result | Target, at most | Met |\n| --- | ---: | ---: | --- |")
    for name, result, most in targets:
        print(f"| {name} | {result:.2f} | {most:g} | {'yes' if result <= most else 'no'} |")


def main() -> None:
    with ExitStack() as stack:
        bench = Bench(Path(sys.argv[1]).resolve(), stack)
        run = bench.add_server("echo", 10)
        token = bench.command("grant", "add", "echo", "bench")
        busy = bench.stdio("`run`, 100,000 charges in the window", bench.add_server("busy", 10))
        take_turns([busy], 1, 100_000)
        sandboxed = bench.add_server("sandboxed", 10, sandboxed=True)
        commits = str(bench.home / "commits.db")
        subjects = [
            bench.stdio("Direct (the server's own figures)", bench.echo),
            bench.stdio("Bare relay", [bench.peer, "relay", *bench.echo]),
            bench.stdio("Bare relay that commits one row", [bench.peer, "commit", commits, *bench.echo]),
            bench.stdio("`run`", run),
            bench.stdio("`run`, 5,000 tools in the policy", bench.add_server("wide", 5000)),
            busy,
            bench.stdio("`run`, with masking and flows", bench.add_server("masking", 10, reviews_results=True)),
            bench.stdio("`run`, in the sandbox", sandboxed),
            bench.http("`serve`", [bench.toolsluice, "serve", "--port", "{port}"], "/mcp/echo", token),
            *bench.npm_proxies(),
        ]
        figures = measure(subjects)
        alone, gated, confined = (
            median(bench.seconds_to_first_reply(each) for _ in range(STARTS)) for each in (bench.echo, run, sandboxed)
        )
        print_figures(subjects, figures)
        print_targets(figures, gated - alone, confined - gated)


if __name__ == "__main__":
    main()
