"""How a result shows itself without importing ``rendering``, which registers each form here."""

from functools import singledispatch


@singledispatch
def as_page(result: object) -> str:
    raise NotImplementedError(f"{type(result).__name__} has no page.")


@singledispatch
def as_fragment(result: object) -> str:
    raise NotImplementedError(f"{type(result).__name__} has no form for a notebook.")


@singledispatch
def as_text(result: object) -> str:
    return repr(result)


class Displayed:
    def to_html(self) -> str:
        """One page that has no script and loads nothing."""
        return as_page(self)

    def _repr_html_(self) -> str:
        return as_fragment(self)

    def __str__(self) -> str:
        return as_text(self)
