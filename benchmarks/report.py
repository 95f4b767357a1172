"""Prints the comparison. Usage: report.py DIRECTORY, which holds the results as JSON files.

If matplotlib is installed, it also draws the main matrix there as matrix.svg.
"""

import importlib.util
import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

# Results indexed by group, then "row/column", then implementation.
Cell = dict[str, dict[str, Any]]
Groups = dict[str, dict[str, Cell]]


def read_results(directory: Path) -> Groups:
    groups: Groups = defaultdict(lambda: defaultdict(dict))
    for file in sorted(directory.glob("*.json")):
        for result in json.loads(file.read_text())["benchmarks"]:
            group, row, column, implementation = result["name"].split("/")[:4]
            group = "one-core" if file.stem == "one-core" else group
            groups[group][f"{row}/{column}"][implementation] = result
    return groups


def get_best_baseline_time(cell: Cell) -> float | None:
    """Includes the times of baselines whose counts are incorrect."""
    return min(
        (result["real_time"] for name, result in cell.items() if name != "ours"), default=None
    )


def compute_speedups(cells: dict[str, Cell]) -> dict[str, float]:
    return {
        name: baseline / cell["ours"]["real_time"]
        for name, cell in cells.items()
        if "ours" in cell and (baseline := get_best_baseline_time(cell))
    }


def format_result(implementation: str, result: dict[str, Any]) -> str:
    label = "WRONG" if result.get("error_occurred") else result.get("label")
    return f"{implementation} {result['real_time']:.3f}" + (f" ({label})" if label else "")


def print_group(group: str, cells: dict[str, Cell]) -> None:
    ratios = compute_speedups(cells)
    print(f"\n{group} (ms)")
    for name, cell in cells.items():
        ratio = f"{ratios[name]:6.2f}x" if name in ratios else ""
        print(f"  {name:28} {ratio:7}", "  ".join(format_result(*entry) for entry in cell.items()))
    if ratios:
        mean = statistics.geometric_mean(ratios.values())
        print(f"  geometric mean {mean:.2f}x the best baseline; min {min(ratios.values()):.2f}x")


def draw_matrix(cells: dict[str, Cell], path: Path) -> None:
    from matplotlib.figure import Figure

    distributions = list(dict.fromkeys(name.split("/")[0] for name in cells))
    figure = Figure(figsize=(11, 3), layout="constrained")
    for distribution, axes in zip(
        distributions, figure.subplots(1, len(distributions), sharey=True), strict=True
    ):
        row = {
            name.split("/")[1]: cell
            for name, cell in cells.items()
            if name.startswith(distribution)
        }
        baselines = [get_best_baseline_time(cell) for cell in row.values()]
        ours = [cell["ours"]["real_time"] for cell in row.values()]
        axes.bar(list(row), baselines, -0.4, align="edge", color="0.65", label="Best baseline")
        axes.bar(list(row), ours, 0.4, align="edge", color="tab:blue", label="GPUHistogram")
        axes.set(title=distribution, xlabel="bins")
        axes.tick_params("x", labelrotation=60)
    figure.axes[0].set_ylabel("ms (lower is better)")
    figure.axes[-1].legend(loc="upper left")
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    directory = Path(sys.argv[1])
    groups = read_results(directory)
    for group in sorted(groups, key=lambda name: name == "matrix"):
        print_group(group, groups[group])
    if compute_speedups(groups["matrix"]) and importlib.util.find_spec("matplotlib"):
        draw_matrix(groups["matrix"], directory / "matrix.svg")


if __name__ == "__main__":
    main()
