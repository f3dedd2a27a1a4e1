"""What a seat can ask the table to do.

An accepted command appends one record, which holds all its events. Types are strict, so `"3"`,
`3.0` and `true` are not 3, and a field that is unknown, missing or given twice is an error that
names it. In Python, JSON's `for` and `as` are `for_` and `as_`.
"""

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
