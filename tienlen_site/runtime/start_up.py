import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def lasting_objects() -> Iterator[None]:
    """Imports make little garbage. Looking for it takes a quarter of start-up, and lengthens each later collection."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
