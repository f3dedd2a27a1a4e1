"""The replies to typed lines."""

from attrs import frozen

from wealwoe.commands import Command
from wealwoe.field_types import Count
from wealwoe.views.encoding import View
from wealwoe.views.replies import CommandReply, Done


@frozen(kw_only=True)
class SaidReply(CommandReply):
    """A line's last record, the events of all of them, and what its seat alone is told."""

    lines: tuple[str, ...]


@frozen(kw_only=True)
class LinesReply(Done):
    """The answer to a typed question, for the seat that asked."""

    seq: Count
    lines: tuple[str, ...]


@frozen(kw_only=True)
class LineReply(Done):
    seq: Count
    commands: tuple[Command, ...]


@frozen(kw_only=True)
class Completion(View):
    text: str
    note: str


@frozen(kw_only=True)
class CompletionsReply(Done):
    """`word` is the end of the line, which a completion's `text` replaces."""

    seq: Count
    word: str
    completions: tuple[Completion, ...]


@frozen(kw_only=True)
class PartyReply(Done):
    """`left_out` names the columns and rows of the question's text that were not read."""

    csv: str
    commands: tuple[Command, ...] = ()
    left_out: tuple[str, ...] = ()
