"""Print the saved results as Markdown tables.

python -m benchmarks.boostclean.tables RESULTS_FOLDER
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

METHODS = [
    "NC",
    "Q",
    "IC",
    "Q+IC",
    "Best-1",
    "Worst-1",
    "Unguarded-3",
    "NC ensemble",
    "Paper's library",
    "BC-3",
    "BC-5",
]
RIVALS = ["Paper's library", "Cells only", "NC ensemble", "Oracle"]
SPOILED = ["Unspoiled", "NC", "BC-3", *RIVALS]
RESAMPLES = 2000


def load(folder: Path) -> pd.DataFrame:
    runs = []
    for path in sorted(folder.glob("*.json")):
        task, condition, seed = path.stem.split("-")
        for model, result in json.loads(path.read_text()).items():
            cleaned = result["plan"] != ["no cleaning"]
            names = {"task": task, "condition": condition, "seed": seed, "model": model}
            runs.append({**names, "cleaned": cleaned, **result["scores"]})
    return pd.DataFrame(runs)


def markdown(header, lines):
    return "\n".join("| " + " | ".join(line) + " |" for line in [header, ["---"] * len(header), *lines]) + "\n"


def gain(runs, method):
    """The mean gain of a method, and the half-width of its 95% interval over seeds."""
    gains = runs[method] - runs["NC"]
    return f"{gains.mean():+.2f} ± {stats.t.ppf(0.975, len(gains) - 1) * gains.sem():.2f}"


def won_back(runs, method):
    """Each task counts once, however many seeds it has."""
    means = runs.groupby(["model", "task"])[SPOILED].mean().sum()
    return f"{(means[method] - means['NC']) / (means['Unspoiled'] - means['NC']):.0%}"


def interval(runs):
    """95% for BC-3's share, from resampling each task's seeds."""
    draws, won, lost = np.random.default_rng(0), 0, 0
    for _, task in runs.groupby("task"):
        seeds = task.groupby("seed")[SPOILED].sum()
        picks = draws.integers(len(seeds), size=(RESAMPLES, len(seeds)))
        won += (seeds["BC-3"] - seeds["NC"]).to_numpy()[picks].mean(axis=1)
        lost += (seeds["Unspoiled"] - seeds["NC"]).to_numpy()[picks].mean(axis=1)
    return "{:.0%} to {:.0%}".format(*np.quantile(won / lost, [0.025, 0.975]))


def main():
    results = load(Path(sys.argv[1]))
    lines = []
    for (model, task), runs in results[results.condition == "plain"].groupby(["model", "task"]):
        means = [f"{runs[method].mean():.1f}" for method in METHODS]
        gains = [gain(runs, method) for method in ("Paper's library", "BC-3")]
        lines.append([model, task, *means, *gains, f"{runs.cleaned.sum()} of {len(runs)}"])
    print(markdown(["Model", "Task", *METHODS, "Paper's library over NC", "BC-3 over NC", "Seeds cleaned"], lines))

    detail, pooled = [], []
    for condition, spoiled in results[results.condition != "plain"].groupby("condition"):
        for (model, task), runs in spoiled.groupby(["model", "task"]):
            means = [f"{runs[method].mean():.1f}" for method in SPOILED]
            detail.append([condition, model, task, *means, f"{runs.cleaned.sum()} of {len(runs)}"])
        for model, runs in [*spoiled.groupby("model"), ("both", spoiled)]:
            lost = (runs["Unspoiled"] - runs["NC"]).groupby([runs.model, runs.task]).mean().mean()
            shares = [won_back(runs, "BC-3"), interval(runs), *(won_back(runs, method) for method in RIVALS)]
            pooled.append([condition, model, f"{lost:.1f}", *shares])
    print(markdown(["Frames", "Model", "Points lost", "BC-3", "95% interval", *RIVALS], pooled))
    print(markdown(["Frames", "Model", "Task", *SPOILED, "Seeds cleaned"], detail))


if __name__ == "__main__":
    main()
