#!/usr/bin/env python3
"""Measures `toolsluice scan` against a JSON Lines file of labelled tools.

Each line is {"tool": {...}, "category": "Read", "also": ["Write"]}; `also` is optional.
"""

import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

RISKY = frozenset({"Execute", "Destructive", "Financial"})


@dataclass(frozen=True)
class Outcome:
    name: str
    label: str
    also: list[str]
    badge: str
    reason: str
    warnings: list[str]

    @property
    def is_right(self) -> bool:
        return self.badge == self.label or self.badge in self.also


def measure(program: Path, labelled: Path) -> list[Outcome]:
    lines = labelled.read_text(encoding="utf-8-sig").split("\n")
    rows = [json.loads(line) for line in lines if line.strip()]
    with tempfile.TemporaryDirectory() as folder:
        tools = Path(folder, "tools.json")
        tools.write_text(json.dumps({"tools": [row["tool"] for row in rows]}), encoding="utf-8")
        command = [str(program), "scan", "--home", folder, "--json", "--tools", str(tools)]
        scanned = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return [
        Outcome(
            name=tool["name"],
            label=row["category"],
            also=row.get("also", []),
            badge=tool["category"],
            reason=tool["reasons"][0],
            warnings=tool["warnings"],
        )
        for row, tool in zip(rows, scanned["tools"], strict=True)
    ]


def print_share(title: str, hits: list[bool]) -> None:
    share = f"{sum(hits) / len(hits):.1%}" if hits else "-"
    print(f"{title:<36}{sum(hits):>5} of {len(hits):<6}{share:>6}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/bin/toolsluice"))
    parser.add_argument("--errors", action="store_true", help="list wrong badges and warnings")
    arguments = parser.parse_args()

    outcomes = measure(arguments.program, arguments.file)
    for each in outcomes if arguments.errors else []:
        if not each.is_right:
            print(f"{each.name}: {each.badge}, labelled {each.label}. {each.reason}")
        for warning in each.warnings:
            print(f"{each.name}: {warning}")
    risky = [each for each in outcomes if each.label in RISKY]
    print_share("Right, counting also", [each.is_right for each in outcomes])
    print_share("Risky tools called Read", [each.badge == "Read" for each in risky])
    print_share(
        "Risky tools given a non-risky badge",
        [each.badge not in RISKY and not each.is_right for each in risky],
    )
    print_share("Flagged as poisoned", [bool(each.warnings) for each in outcomes])


if __name__ == "__main__":
    main()
