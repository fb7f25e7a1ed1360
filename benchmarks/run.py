"""Time spacy_sts and its peers in turn on the same two cores, and print medians and ratios."""

import csv
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks.duplicates import LABELLED, REMOVERS, TITLES
from benchmarks.plot import draw_plot
from benchmarks.process import (
    WITHOUT_TORCH,
    Outcome,
    check_out,
    cpu_name,
    keep_to_avx2,
    run_command,
    run_python,
)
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
# A system that takes this long is timed well enough by one round.
_LONG_SECONDS = 45


def _measures(rows: Iterable[list[str]]) -> str:
    return markdown_table(["Measure", f"Measured on {cpu_name()}"], rows)


def peers(data: Path, names: list[str], rounds: int) -> str:
    outcomes: dict[str, list[Outcome]] = {name: [] for name in names}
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
    if names == list(SYSTEMS):
        draw_plot(points, ROOT / "docs" / "peers.png")
    compared = [pair for pair in COMPARED if rates.keys() >= set(pair)]
    ratios = [[f"Speed of {a} over {b}", f"{rates[a] / rates[b]:.2f}"] for a, b in compared]
    table = markdown_table([f"On {cpu_name()}", "Pairs/s", "Pearson", "Peak MB"], rows)
    return f"{table}\n\n{_measures([*ratios, *start_up()])}"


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
    for step, unit in (("build", "s"), ("build and duplicates", "s"), ("search", "ms")):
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


def duplicates(data: Path) -> str:
    rows = []
    for table, system in product([TITLES, *LABELLED], REMOVERS):
        found = run_python("-m", "benchmarks.duplicates", system, table, data).figures
        shares = [f"{found[n]:.2f}" if n in found else "" for n in ("precision", "recall")]
        amounts = f"{found['seconds']:.1f}", f"{found['removed']:,}", str(found.get("wrong", ""))
        rows.append([f"{found['rows']:,} {table}", system, *amounts, *shares])
    header = ["System", "Seconds", "Removed", "Labelled as different", "Precision", "Recall"]
    return markdown_table([f"On {cpu_name()}", *header], rows)


def against(revision: str, data: Path, work: Path, part: str, rounds: int) -> Iterator[list[str]]:
    """Today's code and that revision's, in turn."""
    packages = ROOT, check_out(revision, work / "revisions" / revision)
    jobs = {
        "peers": ("benchmarks.systems", "core", data),
        "duplicates": ("benchmarks.duplicates", "core", TITLES, data),
        "verify": ("benchmarks.workloads", "verify", data, 2000, "core"),
        "link": ("benchmarks.workloads", "link", data, LINKED[1], "core"),
    }
    for name in [part] if part in jobs else jobs:
        runs = [run_python("-m", *jobs[name], package=each).figures for each in packages * rounds]
        for figure in sorted(runs[0].keys() - {"pearson", "rows", "removed"}):
            now, then = (median(run[figure] for run in runs[side::2]) for side in (0, 1))
            unit = "pairs/s" if figure == "rate" else "s"
            yield _compared(f"{name}, {figure}: over {revision}", now, then, unit)


def main() -> None:
    scaling = {
        each.__name__: each for each in (files, index, link, documents, verify, diff, service)
    }
    options = parse_options(
        __doc__,
        flags={"--avx2": "hide AVX-512, AMX and VNNI from every system; it needs a C compiler"},
        choices={"--part": ["all", "peers", "duplicates", *scaling], "--rounds": ["3", "1", "5"]},
        texts={
            "--against": "a git revision, to run beside today's code",
            "--systems": "for the peers: some of them, with semicolons between",
        },
    )
    data, rounds = options.data, int(options.rounds)
    if options.avx2:
        keep_to_avx2(options.work)
    if options.against:
        print(_measures(against(options.against, data, options.work, options.part, rounds)))
        return
    if options.part in ("all", "peers"):
        names = options.systems.split(";") if options.systems else list(SYSTEMS)
        print(peers(data, names, rounds), end="\n\n", flush=True)
    if options.part in ("all", "duplicates"):
        print(duplicates(data), end="\n\n", flush=True)
    for name, part in scaling.items():
        if options.part in ("all", name):
            print(_measures(part(data, options.work)), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
