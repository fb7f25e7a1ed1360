"""``score`` and ``explain``."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing

from spacy_sts.api.explaining import explain_pairs, judge_pairs
from spacy_sts.api.scoring import score_pairs
from spacy_sts.api.table_scoring import DECIMALS, AddedColumns, score_rows
from spacy_sts.cli import options as shared
from spacy_sts.cli.output import (
    counted,
    page_writer,
    print_json,
    say,
    say_table_notes,
    shows_progress,
    warn_of_file_names,
)
from spacy_sts.support.progress import progress_bar
from spacy_sts.tables import Output, open_pairs, write_table

_NEED_INPUT = ("keep_going", "conflicts", "coverage", "columns", "scheduler")
_QUOTE_THE_TEXT = "To compare what the file holds, give that, in quotes."


def declare_score(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="the two texts")
    parser.add_argument("--input", metavar="FILE", help="a table of pairs; - for standard input")
    parser.add_argument(
        "--verdict", action="store_true", help="print it too, or add sts_verdict and sts_same"
    )
    parser.add_argument(
        "--conflicts", action="store_true", help="add sts_conflicts and sts_unchecked"
    )
    parser.add_argument(
        "--coverage", action="store_true", help="add sts_coverage_a and sts_coverage_b"
    )
    shared.add_table(parser, "A,B")
    shared.add_output(parser)
    shared.add_model(parser)
    shared.add_workers(parser)
    parser.set_defaults(run=_score)


def _score(options: Namespace) -> None:
    if len(options.texts) != (2 if options.input is None else 0):
        options.misuse("give two texts, each in quotes, or else --input FILE")
    if options.input is not None:
        _score_table(options)
        return
    if shared.output_of(options) != Output():
        options.misuse("--output needs --input FILE")
    for name in _NEED_INPUT:
        if getattr(options, name):
            options.misuse(f"--{name.replace('_', '-')} needs --input FILE")
    warn_of_file_names(options.texts, _QUOTE_THE_TEXT)
    nlp = shared.load_pipeline(options)
    if options.verdict:
        [verdict] = judge_pairs(nlp, [options.texts])
        print(f"{verdict.score:.{DECIMALS}f}\t{verdict.label}")
    else:
        print(f"{score_pairs(nlp, [options.texts])[0]:.{DECIMALS}f}")


def _score_table(options: Namespace) -> None:
    rows = empty = 0
    # Rows that are printed to the terminal show the progress themselves.
    show_bar = shows_progress() and not (options.output in (None, "-") and sys.stdout.isatty())
    nlp = shared.load_pipeline(options)
    columns = AddedColumns(nlp, options.conflicts, options.coverage, options.verdict)
    with ExitStack() as stack:
        table = stack.enter_context(open_pairs(options.input, **shared.table_options(options)))
        executor = stack.enter_context(shared.open_cluster(options.scheduler))
        writer = stack.enter_context(write_table(shared.output_of(options), table, columns.names))
        scored = score_rows(table, columns, n_process=options.jobs, executor=executor)
        advance = stack.enter_context(progress_bar("Scoring", "rows", None, shown=show_bar))
        for row, cells in stack.enter_context(closing(scored)):
            writer.write(row.row, cells)
            rows += not row.row.error
            empty += row.has_empty_text and not row.row.error
            advance(1)
    say_table_notes(table, writer)
    skipped = f"; {counted(empty, 'row')} with an empty text got no score" if empty else ""
    guessed = table.header is None and options.header is None
    first = "; the first row counted as a pair, not a header (see --header)" if guessed else ""
    say(f"scored {counted(rows - empty, 'row')}{skipped}{first}.")


def declare_explain(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs=2, metavar="TEXT", help="the two texts")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--html", metavar="FILE", help="also write a page")
    shared.add_model(parser)
    parser.set_defaults(run=_explain)


def _explain(options: Namespace) -> None:
    warn_of_file_names(options.texts, _QUOTE_THE_TEXT)
    with page_writer(options.html) as write_page:
        [explanation] = explain_pairs(shared.load_pipeline(options), [options.texts])
        if write_page:
            write_page(explanation.to_html())
    if options.json:
        print_json(explanation.to_dict())
    else:
        print(explanation)
