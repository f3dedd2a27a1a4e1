"""Facts, in the game's own words. `by` is who acted, and `for_` the player they stood in for."""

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
