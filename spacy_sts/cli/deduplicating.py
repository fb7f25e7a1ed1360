"""``dedup``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from contextlib import nullcontext

from spacy_sts.api.table_scoring import DECIMALS, describe_conflicts
from spacy_sts.cli import indexing, output
from spacy_sts.cli import options as shared
from spacy_sts.compare.conflict import KINDS
from spacy_sts.index import Deduplication, Duplicate, KeptApart
from spacy_sts.index.entries import Id
from spacy_sts.index.index import DEFAULT_DUPLICATE_SCORE
from spacy_sts.index.inputs import check_min_score
from spacy_sts.index.veto import check_veto
from spacy_sts.tables import Output, write_table

_COLUMNS = (
    "group", "id", "text", "action", "duplicate_of", "close_to", "reason", "sts_score",
    "sts_verdict", "sts_conflicts",
)  # fmt: skip


def declare_dedup(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="FILE", help=indexing.TEXTS)
    parser.add_argument(
        "--veto",
        default=",".join(KINDS),
        metavar="KINDS",
        help="the conflicts that keep texts apart, or none (default: %(default)s)",
    )
    parser.add_argument("--strict", action="store_true", help='merge only if the verdict is "same"')
    indexing.add_least(parser, "score", 5, DEFAULT_DUPLICATE_SCORE)
    parser.add_argument(
        "--kept-apart", action="store_true", help="also list the close texts that are in no group"
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of CSV")
    indexing.add_texts(parser)
    shared.add_output(parser, "also write the table without its duplicates")
    shared.add_model(parser)
    shared.add_workers(parser)
    parser.set_defaults(run=_dedup)


def _dedup(options: Namespace) -> None:
    kinds = [] if options.veto == "none" else options.veto.replace(",", " ").split()
    veto, min_score = check_veto(kinds), check_min_score(options.min_score)
    cleaned = shared.output_of(options)
    if cleaned.path is None and cleaned != Output():
        options.misuse("the options for writing tables need --output FILE")
    if cleaned.path == "-" and (options.json or options.kept_apart):
        options.misuse("with --output -, standard output holds the cleaned table alone")
    table, rows = indexing.read_texts(options)
    with nullcontext() if cleaned.path is None else write_table(cleaned, table) as writer:
        with indexing.open_workers(options) as workers:
            index = indexing.build(options, rows, workers)
        result = index.deduplicate(
            min_score=min_score, veto=veto, strict=options.strict, progress=workers["progress"]
        )
        removed = {each.id for each in result.removed}
        for key, _, row in rows:
            if writer and key not in removed:
                writer.write(row)
    if options.json:
        refused = [{"id": key, "error": row.error} for key, _, row in rows if row.error]
        output.print_json({**result.to_dict(), "refused": refused})
    elif cleaned.path != "-":
        listed = _report(result, {key: text for key, text, _ in rows}, options.kept_apart)
        output.print_csv(_COLUMNS, (list(map(cells.get, _COLUMNS)) for cells in listed))
    output.say_table_notes(table, writer)
    repeats, groups = len(result.removed), len(result.groups)
    close = output.counted(len(result.kept_apart), "close pair")
    output.say(
        f"found {output.counted(repeats, 'duplicate')} in {output.counted(groups, 'group')}, "
        f"among {output.counted(len(index), 'text')}"
        + (f"; kept {close} apart (see --kept-apart)." if result.kept_apart else ".")
    )


def _report(
    result: Deduplication, texts: Mapping[Id, str], ungrouped: bool
) -> Iterator[dict[str, object]]:
    notes: dict[Id, dict[str, object]] = {}
    for each in result.removed:
        notes[each.id] = {"action": "removed", "duplicate_of": each.duplicate_of}
    for close in result.kept_apart:
        conflicts = describe_conflicts(close.conflicts)
        notes[close.id] = {"close_to": close.close_to, "reason": close.reason}
        notes[close.id]["sts_conflicts"] = conflicts
    pairs: list[Duplicate | KeptApart] = [*result.removed, *result.kept_apart]
    for pair in pairs:
        notes[pair.id] |= {"sts_score": round(pair.score, DECIMALS), "sts_verdict": pair.verdict}
    groups: dict[Id, int | None] = {
        key: number for number, group in enumerate(result.groups, 1) for key in group
    }
    if ungrouped:
        groups |= {close.id: groups.get(close.id) for close in result.kept_apart}
    for key, number in groups.items():
        yield {"group": number, "id": key, "text": texts[key], "action": "kept"} | notes.get(
            key, {}
        )
