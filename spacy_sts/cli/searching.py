"""``search``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from spacy_sts.cli import indexing, output
from spacy_sts.cli import options as shared
from spacy_sts.cli.indexing import GivenRow
from spacy_sts.index import Index, Match, inputs
from spacy_sts.index.folder import INDEX_FORMAT
from spacy_sts.index.index import DEFAULT_TOP_K, columns_of
from spacy_sts.support.results import plain
from spacy_sts.tables import Output, write_table
from spacy_sts.tables.rows import Row
from spacy_sts.text.checks import check_text

_RESULTS = (
    "sts_score", "sts_conflicts", "sts_unchecked", "sts_relevance", "sts_verdict", "sts_same",
    "sts_confidence",
)  # fmt: skip


def declare_search(parser: ArgumentParser) -> None:
    asked = parser.add_mutually_exclusive_group(required=True)
    asked.add_argument("query", nargs="?", metavar="QUERY")
    asked.add_argument("--queries", metavar="FILE", help=indexing.TEXTS)
    parser.add_argument("--query-columns", metavar="COLUMNS", help="those that make up a query")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--input", metavar="FILE", help=indexing.TEXTS)
    source.add_argument("--index", metavar="DIR", help="a saved index")
    parser.add_argument("--save-index", metavar="DIR", help="save the index for later searches")
    parser.add_argument(
        "--top-k", type=int, default=DEFAULT_TOP_K, metavar="N", help="(default: %(default)s)"
    )
    parser.add_argument(
        "--rank",
        choices=inputs.RANKS,
        default=inputs.BY_SCORE,
        help="relevance is the better at finding a question or a record (default: %(default)s)",
    )
    indexing.add_least(parser, "score", 5, "what a match must reach")
    indexing.add_least(parser, "relevance", 1, "likewise")
    parser.add_argument("--json", action="store_true", help="print JSON instead of CSV")
    indexing.add_texts(parser)
    shared.add_output(parser)
    shared.add_model(parser)
    shared.add_workers(parser)
    parser.set_defaults(run=_search, min_score=0, min_relevance=0)


def _search(options: Namespace) -> None:
    if options.json and shared.output_of(options) != Output():
        options.misuse("give --json or --output, not both")
    if options.query_columns and options.queries is None:
        options.misuse("--query-columns needs --queries FILE")
    if options.queries == options.input == "-":
        options.misuse("only one of --queries and --input can be standard input")
    output.refuse_to_replace(options.output, options.input)
    if options.queries is None:
        check_text(options.query)
        table, queries, prefix = None, [GivenRow(1, options.query, Row(1, ()), options.query)], ""
    else:
        columns = options.query_columns
        table, queries = indexing.read_records(options, options.queries, columns, "--query-columns")
        prefix = "match_"
    writer = None
    if options.json:
        found = _find(options, queries)
        results = [
            {"id": key, "text": text, "error": row.error, "matches": plain(matches)}
            for (key, text, row, _), matches in zip(queries, found, strict=True)
        ]
        output.print_json({"queries": results} if table else {"matches": plain(found[0])})
    else:
        added = f"{prefix}id", f"{prefix}text", *_RESULTS
        with write_table(shared.output_of(options), table, added) as writer:
            for query, matches in zip(queries, _find(options, queries), strict=True):
                for match in matches:
                    cells = indexing.match_cells(match)
                    writer.write(query.row, [match.id, match.text, *map(cells.get, _RESULTS)])
                if table and not matches:
                    writer.write(query.row)
    if table:
        output.say_table_notes(table, writer)


def _find(options: Namespace, queries: Sequence[GivenRow]) -> list[list[Match]]:
    top_k, min_score = (
        inputs.check_top_k(options.top_k),
        inputs.check_least("score", options.min_score, 5),
    )
    least = inputs.check_least("relevance", options.min_relevance, 1)
    if options.save_index is not None:
        output.check_destination(INDEX_FORMAT, options.save_index)
    with indexing.open_workers(options) as workers:
        if options.index is None:
            table, rows = indexing.read_texts(options)
            output.say_table_notes(table)
            index = indexing.build(options, rows, workers)
        else:
            index = Index.from_disk(shared.load_pipeline(options), options.index)
        if options.save_index is not None:
            index.to_disk(options.save_index)
        found = index.search_many(
            indexing.paired(queries, columns_of(index)),
            top_k=top_k,
            rank=options.rank,
            min_score=min_score,
            min_relevance=least,
            # One query is not worth sending the index anywhere.
            **({} if options.queries is None else workers),
        )
    among = f"among {output.counted(len(index), 'text')}"
    if options.queries is not None:
        output.say(f"{sum(map(bool, found)):,} of {len(found):,} queries have a match {among}.")
    elif not found[0]:
        relevance = f", with a relevance of {least:g} or more," if least else ""
        output.say(f"no match of {min_score:g} or more{relevance} {among}.")
    return found
