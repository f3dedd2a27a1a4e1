"""Rule systems: faces in, a reading out. These names are all that a new one needs."""

from wealwoe.systems.contract import check_system
from wealwoe.systems.fields import Field
from wealwoe.systems.system import System
from wealwoe.terms import Reading

__all__ = ["Field", "Reading", "System", "check_system"]
