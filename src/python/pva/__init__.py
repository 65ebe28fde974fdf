"""libpva's name for `tilescope.pva`."""

from tilescope.pva import *  # noqa: F401, F403
from tilescope.pva import __version__ as __version__  # noqa: F401

from . import pva_core as pva_core  # noqa: F401
