"""Time spacy_sts and its peers in turn on the same two cores, and print medians and ratios."""

import csv
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.plot import draw_plot
from benchmarks.process import WITHOUT_TORCH, Outcome, check_out, cpu_name, run_command, run_python
from benchmarks.systems import SYSTEMS
from benchmarks.workloads import different_texts
from training.markdown import markdown_table
from training.options import ROOT, parse_options

SMALL, LARGE = 10_000, 100_000
LINKED = 500, 5_000
# Ten times 10,000 words would pass the limit on a text's length.
DIFFED = 2_900, 10_000, 29_000
COMPARED = [
    ("core", "stsb-roberta-large"),
    ("core", "all-MiniLM-L6-v2"),
    ("lite", "all-MiniLM-L6-v2"),
    ("en_core_web_sm", "en_core_web_sm with sts"),
]
HEADER = ["Measure", f"Measured on {cpu_name()}"]
# A system that takes this long is timed well enough by one round.
_LONG_SECONDS = 45


def peers(data: Path, rounds: int) -> str:
    outcomes: dict[str, list[Outcome]] = {name: [] for name in SYSTEMS}
    for _ in range(rounds):
        for name, runs in outcomes.items():
            if not runs or runs[0].seconds < _LONG_SECONDS:
                runs.append(run_python("-m", "benchmarks.systems", name, data))
    rates = {name: median(run.figures["rate"] for run in runs) for name, runs in outcomes.items()}
    rows, points = [], {}
    for name, runs in outcomes.items():
        pearson, memory = runs[0].figures["pearson"], median(run.megabytes for run in runs)
        rows.append(
            [name, f"{rates[name]:,.1f}", f"{pearson:.3f}" if pearson else "", f"{memory:,.0f}"]
        )
        points[name] = rates[name], pearson
    draw_plot(points, ROOT / "docs" / "peers.png")
    ratios = [[f"Speed of {a} over {b}", f"{rates[a] / rates[b]:.2f}"] for a, b in COMPARED]
    table = markdown_table(["System", "Pairs/s", "Pearson", "Peak MB"], rows)
    return f"{table}\n\n{markdown_table(HEADER, [*ratios, *start_up()])}"


def _compared(measure: str, first: float, second: float, unit: str) -> list[str]:
    digits = 0 if min(first, second) > 20 else 2
    amounts = f"{first:,.{digits}f} / {second:,.{digits}f} {unit}"
    return [measure, f"{first / second:.2f} ({amounts})"]


def start_up() -> Iterator[list[str]]:
    texts = "A man is playing a guitar.", "A person plays the guitar."
    runs = [
        (run_command("score", *texts), run_python("-c", WITHOUT_TORCH + "import spacy"))
        for _ in range(5)
    ]
    ours, bare = (median(run[side].seconds for run in runs) for side in (0, 1))
    yield _compared("Time of `spacy-sts score A B` over `import spacy`", ours, bare, "s")
    yield ["Its memory", f"{runs[0][0].megabytes:,.0f} MB"]


def files(data: Path, work: Path) -> Iterator[list[str]]:
    texts = different_texts(data, 2 * LARGE)

    def score(count: int, *options: object, cores: int = 1) -> Outcome:
        path = work / "pairs.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            pairs = zip(texts[: 2 * count : 2], texts[1::2], strict=False)
            csv.writer(file).writerows([("text_a", "text_b"), *pairs])
        output = work / "scores.csv"
        arguments = "--model", "lite", "--input", path, "--output", output, *options
        return run_command("score", *arguments, cores=cores)

    small, large, parallel = score(SMALL), score(LARGE), score(LARGE, "--jobs", 2, cores=2)
    name = f"{LARGE:,} pairs over {SMALL:,}"
    yield _compared(f"Time for {name}", large.seconds, small.seconds, "s")
    yield _compared(f"Memory for {name}", large.megabytes, small.megabytes, "MB")
    yield _compared("One core over `--jobs 2`", large.seconds, parallel.seconds, "s")


def _workload(name: str, data: Path, count: int, model: str = "lite") -> Outcome:
    return run_python("-m", "benchmarks.workloads", name, data, count, model)


def index(data: Path, work: Path) -> Iterator[list[str]]:
    small, large = (_workload("index", data, count, "core") for count in (SMALL, LARGE))
    for step, unit in (("build", "s"), ("duplicates", "s"), ("search", "ms")):
        first, second = (
            run.figures[step] * (1000 if unit == "ms" else 1) for run in (large, small)
        )
        name = f"Index {step}, {LARGE:,} texts over {SMALL:,}"
        yield _compared(name, first, second, unit)
    search, pair = (1000 * large.figures[step] for step in ("search", "pair"))
    yield _compared(f"A search of {LARGE:,} texts over one pair", search, pair, "ms")
    yield [f"Index memory, {LARGE:,} texts", f"{large.megabytes:,.0f} MB"]
    recall = _workload("recall", data, 2000).figures
    measured = f"{recall['share']:.1%} of {recall['queries']} queries"
    yield ["Top match of 2,000 equals exhaustive scoring's", measured]


def link(data: Path, work: Path) -> Iterator[list[str]]:
    few, many = (_workload("link", data, count, "core").figures["seconds"] for count in LINKED)
    name = f"Linking {LINKED[1]:,} rows a side over {LINKED[0]:,}"
    yield _compared(name, many, few, "s")


def documents(data: Path, work: Path) -> Iterator[list[str]]:
    short, long = _workload("documents", data, 500), _workload("documents", data, 5000)
    seconds = long.figures["seconds"], short.figures["seconds"]
    yield _compared("Time for texts of 5,000 words over 500", *seconds, "s")
    yield ["Memory for texts of 5,000 words", f"{long.megabytes:,.0f} MB"]


def verify(data: Path, work: Path) -> Iterator[list[str]]:
    seconds = _workload("verify", data, 2000, "core").figures
    name = "Verifying 150 words by a processed source of 2,000, over 30 short pairs one by one"
    yield _compared(name, seconds["answer"], seconds["pairs"], "s")
    name = "Verifying by a raw source of 20,000 words over 2,000"
    yield _compared(name, seconds["large"], seconds["small"], "s")


def diff(data: Path, work: Path) -> Iterator[list[str]]:
    small, usual, large = (_workload("diff", data, n, "core").figures for n in DIFFED)
    name = f"Processing and diffing texts of {DIFFED[1]:,} words, over processing them"
    yield _compared(name, usual["both"], usual["processing"], "s")
    name = f"Processing and diffing texts of {DIFFED[2]:,} words over {DIFFED[0]:,}"
    yield _compared(name, large["both"], small["both"], "s")


def service(data: Path, work: Path) -> Iterator[list[str]]:
    peaks = _workload("service", data, LARGE, "core").figures
    for tenths in (1, 2, 5, 10):
        yield [f"Memory after {LARGE * tenths // 10:,} requests", f"{peaks[tenths - 1]:,.0f} MB"]


def against(revision: str, data: Path, work: Path, part: str) -> Iterator[list[str]]:
    """Today's code and that revision's, in turn."""
    packages = ROOT, check_out(revision, work / "revisions" / revision)
    jobs = {
        "peers": ("benchmarks.systems", "core", data),
        "verify": ("benchmarks.workloads", "verify", data, 2000, "core"),
        "link": ("benchmarks.workloads", "link", data, LINKED[1], "core"),
    }
    for name in [part] if part in jobs else jobs:
        now, then = (run_python("-m", *jobs[name], package=each).figures for each in packages)
        for figure in sorted(now.keys() - {"pearson"}):
            unit = "pairs/s" if figure == "rate" else "s"
            yield _compared(f"{name}, {figure}: over {revision}", now[figure], then[figure], unit)


def main() -> None:
    scaling = {
        "files": files,
        "index": index,
        "link": link,
        "documents": documents,
        "verify": verify,
        "diff": diff,
        "service": service,
    }
    choices = {"--part": ["all", "peers", *scaling], "--rounds": ["3", "1"]}
    texts = {"--against": "a git revision, to run scoring, verify and link beside today's code"}
    options = parse_options(__doc__, choices=choices, texts=texts)
    if options.against:
        rows = against(options.against, options.data, options.work, options.part)
        print(markdown_table(HEADER, rows))
        return
    if options.part in ("all", "peers"):
        print(peers(options.data, int(options.rounds)), end="\n\n", flush=True)
    for name, part in scaling.items():
        if options.part in ("all", name):
            print(markdown_table(HEADER, part(options.data, options.work)), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
