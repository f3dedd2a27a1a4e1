"""Facts, in the game's own words.

`by` is the seat that acted, `for` (in Python `for_`) the player that the GM stood in for, and
`roll` a roll's number. A `grade` says where faces came from. In JSON an event has all its fields,
apart from those added after release 1.0, which are left out at their default.
"""

from typing import TYPE_CHECKING

from wealwoe.events.base import KINDS
from wealwoe.events.base import Event as Event
from wealwoe.events.characters import *
from wealwoe.events.clock import *
from wealwoe.events.combat import *
from wealwoe.events.devices import *
from wealwoe.events.objections import *
from wealwoe.events.pools import *
from wealwoe.events.rolls import *
from wealwoe.events.seats import *
from wealwoe.events.secrets import *
from wealwoe.events.trust import *

if not TYPE_CHECKING:  # a type checker follows the imports above
    __all__ = sorted(["Event", *(cls.__name__ for _, _, cls in KINDS)])
