"""``link``."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from spacy_sts.cli import indexing, output
from spacy_sts.cli import options as shared
from spacy_sts.index.index import DEFAULT_LINK_RELEVANCE
from spacy_sts.index.inputs import check_min_relevance
from spacy_sts.tables import write_table

_RESULTS = "sts_relevance", "sts_score", "sts_verdict", "sts_conflicts", "sts_unchecked"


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
    indexing.add_least(parser, "relevance", 1, DEFAULT_LINK_RELEVANCE)
    shared.add_table(parser, "TEXT[,TEXT...]")
    shared.add_output(parser)
    shared.add_model(parser)
    shared.add_workers(parser)
    parser.set_defaults(run=_link)


def _link(options: Namespace) -> None:
    least = check_min_relevance(options.min_relevance)
    if options.left == options.right == "-":
        options.misuse("only one of the tables can be standard input")
    left, queries = indexing.read_records(options, options.left, options.columns)
    columns = options.right_columns or options.columns
    right, stored = indexing.read_records(options, options.right, columns, "--right-columns")
    output.refuse_to_replace(options.output, options.right)
    rows = {each.id: each.row for each in stored}
    with (
        write_table(shared.output_of(options), left, _RESULTS, right=right) as writer,
        indexing.open_workers(options) as workers,
    ):
        matches = indexing.build(options, stored, workers).link(
            [query.text for query in queries],
            one_to_one=options.one_to_one,
            min_relevance=least,
            **workers,
        )
        for query, match in zip(queries, matches, strict=True):
            if match is None:
                writer.write(query.row)
            else:
                cells = indexing.match_cells(match)
                writer.write(query.row, [*map(cells.get, _RESULTS)], rows[match.id])
    output.say_table_notes(right)
    output.say_table_notes(left, writer)
    linked = [match for match in matches if match]
    conflicting = sum(bool(match.conflicts) for match in linked)
    output.say(
        f"linked {len(linked):,} of {output.counted(len(queries), 'row')}, "
        f"{conflicting:,} of them with a conflict."
    )
