"""Disputing a roll, however old, and the GM's answer."""

from attrs import frozen

from wealwoe.commands.base import Sent, command
from wealwoe.field_types import Number, Prose


@command(59, "object", sender="any", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class Objection(Sent):
    """Object to a roll, even one that was cancelled or undone. It changes nothing in the game."""

    roll: Number
    text: Prose


@command(60, "answer", sender="gm", undo=False)
@frozen(kw_only=True, eq=False, repr=False)
class AnswerObjection(Sent):
    """GM: answer the objections to a roll."""

    roll: Number
    text: Prose
