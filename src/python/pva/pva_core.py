"""The module in which libpva defines its classes."""

from tilescope.pva import *  # noqa: F401, F403
