"""Progress bars on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm


@contextmanager
def progress_bar(
    task: str, unit: str, total: int | None, *, shown: bool
) -> Iterator[Callable[[int], object]]:
    """Yields the function that counts finished items."""
    if not shown:
        # Even a disabled bar would start tqdm's thread and take a lock between processes.
        yield int
        return
    with tqdm(desc=task, total=total, unit=f" {unit}", leave=False) as bar:
        yield bar.update
