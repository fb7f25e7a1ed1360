"""``verify``."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import cast

from spacy_sts.api.table_scoring import DECIMALS, score_rows
from spacy_sts.api.table_verifying import VerifiedColumns
from spacy_sts.api.verifying import verify_pairs
from spacy_sts.cli import options as shared
from spacy_sts.cli import output
from spacy_sts.errors import InputError
from spacy_sts.support.progress import progress_bar
from spacy_sts.tables import Output, PairRow, PairTable, open_pairs, write_table
from spacy_sts.tables.names import QUESTION_NAMES, SOURCE_NAMES, name_key
from spacy_sts.tables.rows import as_text
from spacy_sts.tables.source import STANDARD_STREAM, Source
from spacy_sts.text.checks import MAX_CHARACTERS
from spacy_sts.verify.report import ShownAnswer, TableReport
from spacy_sts.verify.verifier import check_case

BELOW_THE_BAR = 3
"""The exit status, which tells a failed check from a failed run."""


def _share(value: str) -> float:
    if not 0 <= (share := float(value)) <= 1:
        raise ArgumentTypeError(f"expected a number from 0 to 1, not {value!r}")
    return share


def declare_verify(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="the text, and then its sources")
    parser.add_argument(
        "--files", action="store_true", help="each TEXT names a text file; - for standard input"
    )
    parser.add_argument("--input", metavar="FILE", help="a table of texts and sources")
    parser.add_argument("--both", action="store_true", help="also check the source by the text")
    parser.add_argument("--question", metavar="TEXT", help="the question that the text answers")
    parser.add_argument(
        "--min-support", type=_share, metavar="CHANCE", help="the least of a supported claim"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with every claim")
    parser.add_argument("--html", metavar="FILE", help="also write a page")
    parser.add_argument(
        "--fail-under",
        type=_share,
        metavar="CHANCE",
        help=f"exit with {BELOW_THE_BAR} if a text is less likely to be faithful, from 0 to 1",
    )
    shared.add_table(parser, "TEXT,SOURCE[,QUESTION]")
    shared.add_output(parser)
    shared.add_model(parser)
    shared.add_workers(parser)
    parser.set_defaults(run=_verify)


def _verify(options: Namespace) -> None:
    if len(options.texts) == 1 or bool(options.texts) == (options.input is not None):
        options.misuse("give a text and its source, each in quotes, or else --input FILE")
    with_table = options.input is not None
    for name in ("files",) if with_table else ("keep_going", "columns", "scheduler"):
        if getattr(options, name):
            cause = "cannot go with" if with_table else "needs"
            options.misuse(f"--{name.replace('_', '-')} {cause} --input FILE")
    if not with_table and shared.output_of(options) != Output():
        options.misuse("--output needs --input FILE")
    failed = _verify_table(options) if with_table else _verify_text(options)
    if failed:
        sys.stdout.flush()
        output.say(f"{failed} under --fail-under {options.fail_under:g}.")
        raise SystemExit(BELOW_THE_BAR)


def read_text(path: str, encoding: str) -> str:
    lines, size = [], 0
    with ExitStack() as stack:
        for line in Source(path, encoding, stack).lines:
            if (size := size + len(line)) > MAX_CHARACTERS:
                raise InputError(
                    f"{path} has more than the limit of {MAX_CHARACTERS:,} characters. Split it."
                )
            lines.append(line)
    return "".join(lines)


def _verify_text(options: Namespace) -> str | None:
    texts = options.texts
    if options.files:
        if texts.count(STANDARD_STREAM) > 1:
            options.misuse("only one file can be standard input")
        texts = [read_text(path, options.encoding) for path in texts]
    else:
        output.warn_of_file_names(texts, "To read the file, add --files.")
    text, sources, _ = check_case(texts[0], texts[1:])
    with output.page_writer(options.html) as write_page:
        nlp = shared.load_pipeline(options)
        [result] = verify_pairs(
            nlp,
            [(text, sources)],
            both=options.both,
            question=options.question,
            min_support=options.min_support,
        )
        if write_page:
            write_page(result.to_html())
    if options.json:
        output.print_json(result.to_dict())
    else:
        print(result)
    faithful = round(result.faithful, DECIMALS) if result.claims or result.skipped else 0
    failed = faithful < (options.fail_under or 0)
    return f"the chance that it is faithful, {faithful:g}, is" if failed else None


def _question(table: PairTable, options: Namespace, row: PairRow) -> str | None:
    """From the third of ``--columns``, or else from a column that has a usual name."""
    if options.question is not None:
        return str(options.question)
    keys = list(map(name_key, table.header or ()))
    named = (keys.index(name) for name in QUESTION_NAMES if name in keys)
    column = next((i for i in named if i not in table.layout.texts), None)
    return as_text(row.row.cell(column if table.layout.extra is None else table.layout.extra))


def _verify_table(options: Namespace) -> str | None:
    rows = unchecked = failed = 0
    target = shared.output_of(options)
    printed = options.output in (None, STANDARD_STREAM)
    if options.json and printed and not target.format:
        target = replace(target, format="jsonl")
    show_bar = output.shows_progress() and not (printed and sys.stdout.isatty())
    nlp, report = shared.load_pipeline(options), TableReport()
    columns = VerifiedColumns(
        nlp, options.both, options.json, options.min_support, bool(options.html)
    )
    width, faithful = len(columns.names), columns.names.index("sts_faithful")
    reading = {**shared.table_options(options), "usual_names": SOURCE_NAMES, "lists": True}
    with ExitStack() as stack:
        write_page = stack.enter_context(output.page_writer(options.html))
        table = stack.enter_context(open_pairs(options.input, **reading))
        executor = stack.enter_context(shared.open_cluster(options.scheduler))
        writer = stack.enter_context(write_table(target, table, columns.names))
        asked = partial(_question, table, options)
        verified = score_rows(
            table, columns, n_process=options.jobs, executor=executor, label=asked
        )
        advance = stack.enter_context(progress_bar("Verifying", "rows", None, shown=show_bar))
        for row, cells in stack.enter_context(closing(verified)):
            writer.write(row.row, cells[:width])
            for answer in cells[width:]:
                report.add(table.where(row.line).rpartition(", ")[2], cast(ShownAnswer, answer))
            rows += 1
            unchecked += cells[0] is None
            failed += cast(float, cells[faithful] or 0) < (options.fail_under or 0)
            advance(1)
        if write_page:
            write_page(report.page(unchecked))
    output.say_table_notes(table, writer)
    empty = unchecked - table.refused
    skipped = f"; {output.counted(empty, 'row')} with an empty text got no result" if empty else ""
    guessed = table.header is None and options.header is None
    first = "; the first row counted as a pair, not a header (see --header)" if guessed else ""
    output.say(f"verified {output.counted(rows - unchecked, 'row')}{skipped}{first}.")
    return f"{failed:,} of {output.counted(rows, 'row')} fell" if failed else None
