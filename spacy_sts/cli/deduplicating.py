"""``dedup``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from contextlib import nullcontext

from spacy_sts.api.table_scoring import DECIMALS, describe_conflicts
from spacy_sts.cli import indexing, output, reviewing
from spacy_sts.cli import options as shared
from spacy_sts.compare.conflict import KINDS
from spacy_sts.index import Duplicate, KeptApart
from spacy_sts.index.audit import Audit
from spacy_sts.index.cascade import DEFAULT_MIN_SAME, Bars
from spacy_sts.index.entries import Id
from spacy_sts.index.index import audit_of
from spacy_sts.index.workers import Workers
from spacy_sts.tables import Output, write_table

_COLUMNS: tuple[str, ...] = (
    "group", "id", "text", "action", "duplicate_of", "close_to", "reason", "sts_score",
    "sts_verdict", "sts_conflicts", "sts_same",
)  # fmt: skip
_OF_RECORDS = "sts_confidence", *indexing.COLUMN_RESULTS


def declare_dedup(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="FILE", help=indexing.TEXTS)
    indexing.add_least(parser, "same", 1, f"the bar for texts (default: {DEFAULT_MIN_SAME})")
    indexing.add_least(parser, "confidence", 1, "the bar for records (default: the model's)")
    indexing.add_least(parser, "score", 5, "given without --min-same, the score decides instead")
    parser.add_argument(
        "--veto",
        metavar="KINDS",
        help=f"the conflicts that keep texts apart, or none (default: {','.join(KINDS)})",
    )
    parser.add_argument("--strict", action="store_true", help='merge only if the verdict is "same"')
    reviewing.add_review(parser)
    parser.add_argument(
        "--kept-apart", action="store_true", help="also list the close texts that are in no group"
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of CSV")
    indexing.add_texts(parser)
    shared.add_output(parser, "also write the table without its duplicates")
    shared.add_model(parser)
    shared.add_workers(parser, default=None)
    parser.set_defaults(run=_dedup)


def _dedup(options: Namespace) -> None:
    kinds = None if options.veto is None else options.veto.replace(",", " ").split()
    bars = Bars.checked(
        options.min_same,
        options.min_score,
        [] if kinds == ["none"] else kinds,
        options.strict,
        options.min_confidence,
    )
    cleaned = shared.output_of(options)
    if cleaned.path is None and cleaned != Output():
        options.misuse("the options for writing tables need --output FILE")
    if cleaned.path == "-" and (options.json or options.kept_apart):
        options.misuse("with --output -, standard output holds the cleaned table alone")
    table, rows = indexing.read_texts(options)
    with (
        reviewing.open_review(options) as review,
        nullcontext() if cleaned.path is None else write_table(cleaned, table) as writer,
    ):
        with indexing.open_workers(options, len(rows)) as workers:
            index = indexing.build(options, rows, workers)
            audit = audit_of(index, bars, Workers(**workers))
        review(doubts := audit.doubts())
        for each in rows:
            if writer and each.id not in audit.first_of:
                writer.write(each.row)
    if options.json:
        refused = [{"id": key, "error": row.error} for key, _, row, _ in rows if row.error]
        output.print_json({**audit.result().to_dict(), "refused": refused})
    elif cleaned.path != "-":
        names = _COLUMNS + (_OF_RECORDS if options.record_columns else ())
        listed = _report(audit, {each.id: each.text for each in rows}, options.kept_apart)
        output.print_csv(names, (list(map(cells.get, names)) for cells in listed))
    output.say_table_notes(table, writer)
    repeats, groups = len(audit.first_of), len(audit.groups)
    close = output.counted(len(audit.close_to), "close pair")
    output.say(
        f"found {output.counted(repeats, 'duplicate')} in {output.counted(groups, 'group')}, "
        f"among {output.counted(len(index), 'text')}; "
        + f"kept {close} apart (see --kept-apart); " * bool(audit.close_to)
        + reviewing.tally(options, len(index), len(doubts))
    )


def _cells(pair: Duplicate | KeptApart) -> dict[str, object]:
    cells: dict[str, object] = {
        "sts_score": round(pair.score, DECIMALS),
        "sts_verdict": pair.verdict,
        "sts_same": round(pair.same, DECIMALS),
        "sts_confidence": pair.confidence and round(pair.confidence, DECIMALS),
        "sts_agreed": "; ".join(pair.agreed),
        "sts_differed": "; ".join(pair.differed),
    }
    if isinstance(pair, Duplicate):
        return cells | {"action": "removed", "duplicate_of": pair.duplicate_of}
    conflicts = describe_conflicts(pair.conflicts)
    return cells | {"close_to": pair.close_to, "reason": pair.reason, "sts_conflicts": conflicts}


def _report(audit: Audit, texts: Mapping[Id, str], ungrouped: bool) -> Iterator[dict[str, object]]:
    groups: dict[Id, int | None] = {
        key: number for number, group in enumerate(audit.groups, 1) for key in group
    }
    if ungrouped:
        groups |= {key: groups.get(key) for key in audit.close_to}
    pairs: list[Duplicate | KeptApart] = [*audit.removed(), *audit.kept_apart(groups)]
    notes = {pair.id: _cells(pair) for pair in pairs}
    for key, number in groups.items():
        yield {
            "group": number,
            "id": key,
            "text": texts[key],
            "action": "kept",
            **notes.get(key, {}),
        }
