"""``link``."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from spacy_sts.cli import indexing, output, reviewing
from spacy_sts.cli import options as shared
from spacy_sts.index.index import columns_of, link_with_doubts
from spacy_sts.index.inputs import check_least
from spacy_sts.index.workers import Workers
from spacy_sts.tables import write_table

_RESULTS: tuple[str, ...] = (
    "sts_relevance", "sts_score", "sts_verdict", "sts_conflicts", "sts_unchecked", "sts_confidence",
)  # fmt: skip


def declare_link(parser: ArgumentParser) -> None:
    parser.add_argument("left", metavar="LEFT", help=indexing.TEXTS)
    parser.add_argument("right", metavar="RIGHT", help="the table to find each row's match in")
    parser.add_argument("--right-columns", metavar="COLUMNS", help="(default: as --columns)")
    parser.add_argument(
        "--one-to-one",
        action=BooleanOptionalAction,
        default=True,
        help="whether a right row matches one left row at most (default: yes)",
    )
    indexing.add_least(parser, "confidence", 1, "what a link must reach (default: the model's)")
    indexing.add_least(parser, "relevance", 1, "given alone, links by relevance instead")
    reviewing.add_review(parser)
    shared.add_table(parser, "TEXT[,TEXT...]")
    shared.add_output(parser)
    shared.add_model(parser)
    shared.add_workers(parser, default=None)
    parser.set_defaults(run=_link)


def _link(options: Namespace) -> None:
    bars = options.min_confidence, options.min_relevance
    for name, least in zip(("confidence", "relevance"), bars, strict=True):
        check_least(name, least or 0, 1)
    if options.review and bars[0] is None and bars[1] is not None:
        options.misuse("--review goes by confidence: add --min-confidence, or drop --min-relevance")
    if options.left == options.right == "-":
        options.misuse("only one of the tables can be standard input")
    left, queries = indexing.read_records(options, options.left, options.columns)
    columns = options.right_columns or options.columns
    right, stored = indexing.read_records(options, options.right, columns, "--right-columns")
    output.refuse_to_replace(options.output, options.right)
    rows = {each.id: each.row for each in stored}
    results = _RESULTS + (indexing.COLUMN_RESULTS if len(right.layout.texts) > 1 else ())
    with (
        reviewing.open_review(options) as review,
        write_table(shared.output_of(options), left, results, right=right) as writer,
        indexing.open_workers(options, len(queries)) as workers,
    ):
        index = indexing.build(options, stored, workers)
        given = indexing.paired(queries, columns_of(index))
        matches, doubts = link_with_doubts(
            index, given, options.one_to_one, bars, None, Workers(**workers)
        )
        review([doubt._replace(a_id=queries[int(doubt.a_id)].id) for doubt in doubts])
        for query, match in zip(queries, matches, strict=True):
            if match is None:
                writer.write(query.row)
            else:
                cells = indexing.match_cells(match)
                writer.write(query.row, [*map(cells.get, results)], rows[match.id])
    output.say_table_notes(right)
    output.say_table_notes(left, writer)
    linked = [match for match in matches if match]
    conflicting = sum(bool(match.conflicts) for match in linked)
    output.say(
        f"linked {len(linked):,} of {output.counted(len(queries), 'row')}, "
        f"{conflicting:,} of them with a conflict; "
        + reviewing.tally(options, len(queries), len(doubts))
    )
