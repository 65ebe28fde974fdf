"""Other names by which the annotations in libpva's reference call its classes."""

from types import SimpleNamespace

from tilescope._core import Memory, MemoryWithAndWithoutGaps, Tile, add_class_attribute

from ._base import List
from ._debug import DebugContext
from ._execution import Block
from ._memory import CategoryMemory
from ._report import InstrumentationSettings
from ._variables import VariableSize
from ._vertices import ComputeSet

Blocks = List[Block]
DebugContexts = List[DebugContext]
VariableSizes = List[VariableSize]
Computset = ComputeSet
ComputeInstrumentationLevel = InstrumentationSettings.ComputeInstrumentationLevel
ExternalExchangeInstrumentationLevel = InstrumentationSettings.ExternalExchangeInstrumentationLevel
execution = SimpleNamespace(ComputeSet=ComputeSet)

add_class_attribute(Tile, "Memory", Memory)
add_class_attribute(Memory, "Category", CategoryMemory)
add_class_attribute(Memory, "MemoryWithWithoutGaps", MemoryWithAndWithoutGaps)
