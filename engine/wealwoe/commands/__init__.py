"""What a seat can ask the table to do. JSON's `for` and `as` are `for_` and `as_` here."""

from typing import TypeAlias

from wealwoe.commands.base import Command as Command
from wealwoe.commands.base import OnRoll as OnRoll
from wealwoe.commands.base import Throws
from wealwoe.commands.characters import *
from wealwoe.commands.clock import *
from wealwoe.commands.combat import *
from wealwoe.commands.devices import *
from wealwoe.commands.objections import *
from wealwoe.commands.pools import *
from wealwoe.commands.record import *
from wealwoe.commands.rolls import *
from wealwoe.commands.rolls import Roll as Roll
from wealwoe.commands.seats import *
from wealwoe.commands.trust import *

Throwing: TypeAlias = Throws | Roll
