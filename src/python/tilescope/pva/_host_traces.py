"""libpva's names for host traces, which are not read."""

from __future__ import annotations

from typing import NoReturn


def openTrace(*args: object, **kwargs: object) -> NoReturn:
    """Always raises NotImplementedError."""
    raise NotImplementedError(
        "Tilescope does not read host traces (.pvti, TraceReport). Open them with the Poplar SDK's own libpva or with "
        "the PopVision System Analyser."
    )


class TraceReport:
    """Making one raises NotImplementedError."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        openTrace()


Process = Thread = Event = TraceReport
