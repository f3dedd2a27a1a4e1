"""From a command as it was sent to the command and the events that its record holds."""

from typing import Any

from wealwoe.commands import Command
from wealwoe.errors import Refused
from wealwoe.events import Event
from wealwoe.host.hidden_characters import concealed
from wealwoe.host.hidden_clock import screened
from wealwoe.host.live import LiveHost, without_hidden_faces
from wealwoe.log import json_form, wire
from wealwoe.log.shapes import Malformed
from wealwoe.play.decide import decide
from wealwoe.state import State
from wealwoe.trust import signatures


def checked(command: Command) -> tuple[Command, list[Any]]:
    """The command and its stored form, or a refusal."""
    try:
        return command, wire.dump_command(command)
    except Malformed:
        pass  # The slower reading below takes lists and dicts, or says just what is wrong.
    if not isinstance(command, Command):
        raise Refused("bad-command", "Send a command, such as `Join`. For JSON, use `answer`.")
    try:
        command = json_form.tidied(command)
        return command, wire.dump_command(command)
    except Malformed as error:
        raise Refused("bad-command", str(error)) from None


def is_ascii(raw: list[Any]) -> bool:
    for value in filter(None, raw):
        if type(value) is not int and not str(value).isascii():
            return False
    return True


def played(state: State, sent: Command, host: LiveHost) -> tuple[Command, tuple[Event, ...], State]:
    """The command with its secrets sealed, its events, and the state that they lead to."""
    public = concealed(state, screened(state, sent, host), host)
    command = host.seal_dc(state.table, public)
    if command is not sent:
        command = signatures.as_recorded(command, sent)
    events, after = decide(state, command, host)
    if host.fresh or public is not sent:
        command = signatures.as_recorded(without_hidden_faces(command, events), sent)
        if public is not sent and sent.id is not None:
            host.keep_as_sent(command, sent)
    return command, events, after
