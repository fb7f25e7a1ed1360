"""A decision's figures, as ``train`` and ``evaluate`` print them."""

from collections.abc import Mapping
from textwrap import shorten
from typing import Any

_COLUMNS = "Threshold  Precision  Recall     F1  Accuracy  Wrong yes  Wrong no"


def _cells(each: Any) -> str:
    return (
        f"{each.threshold:9.3f}  {each.precision:9.3f}  {each.recall:6.3f}  {each.f1:5.3f}  "
        f"{each.accuracy:8.3f}  {each.wrong_yes:9}  {each.wrong_no:8}"
    )


def print_decisions(results: Mapping[str, Any]) -> None:
    width = max(map(len, results))
    print(f"{'':{width}}  {'pairs':>7}  {_COLUMNS}")
    for name, result in results.items():
        print(f"{name:{width}}  {result.pairs:7}  {_cells(result)}")


def print_precision(result: Any, precision: float | None) -> None:
    if found := result.for_precision:
        print(
            f"\nThe threshold {found.threshold} reaches a precision of {found.precision:.3f}, at a "
            f"recall of {found.recall:.3f}."
        )
    elif precision:
        print(f"\nNo threshold reaches a precision of {precision:g} with 10 yeses or more.")


def _shown(text: str) -> str:
    return shorten("".join(each if each.isprintable() else " " for each in text), 200)


def print_evaluation(name: str, result: Any, base: str, precision: float | None) -> None:
    print_decisions({**({f"{name}, by {base}": result.base} if result.base else {}), name: result})
    print(f"\n{_COLUMNS}", *map(_cells, result.by_threshold), sep="\n")
    print_precision(result, precision)
    for each in result.worst:
        label = "yes" if each.label else "no"
        print(
            f"\nPair {each.position + 1} is labelled {label}, with a chance of {each.chance:.3f}:"
        )
        print(f"  {_shown(each.a)}\n  {_shown(each.b)}")
    print()
