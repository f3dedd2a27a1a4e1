"""The prompt on a terminal: editing, completion, history, and a bar that shows the table."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.styles import Style

from wealwoe.errors import Refused
from wealwoe.lines import board
from wealwoe.lines.completion import completions
from wealwoe.lines.line import Unclear
from wealwoe.lines.party import looks_like_party
from wealwoe.narration import labels
from wealwoe.narration.labels import shows_pools
from wealwoe.narration.phrases import counted
from wealwoe.systems.registry import title_of
from wealwoe_adapters.cli.prompt.session import Session
from wealwoe_adapters.terminal.painter import Painter

if TYPE_CHECKING:
    from wealwoe_adapters.cli.prompt.remote import RemoteSession

Sitting: TypeAlias = "Session | RemoteSession"

_PROMPT = "> "


def converse(session: Session, log: Path) -> None:
    """Take lines until `quit` or Ctrl-D. Ctrl-C drops the line, or the question being worked on."""
    _greet(session, log)
    _take_lines(session, log.with_name(f"{log.name}.history"))
    painter, records = session.painter, counted(session.table.state.seq, "record")
    painter.echo(painter.text(f"{log} holds {records}. Play it again to go on.", dim=True))


def converse_from_afar(session: "RemoteSession") -> None:
    """As `converse`, while what others do is printed above the line that is being typed."""
    client, own = session.client, session.painter
    who = f"You are {client.seat}" if client.seat else "You are watching"
    own.echo(own.text(f"{who}: {title_of(client.state.rules)}.", bold=True))
    own.echo(own.text("`help` lists the words, and Ctrl-D leaves.", dim=True))
    session.take_stock()
    with patch_stdout(raw=True) if sys.stdout.isatty() else nullcontext():
        session.painter = Painter()
        with session.listening():
            _take_lines(session, client.folder / "history")
    session.painter = own


def _take_lines(session: Sitting, history: Path) -> None:
    painter = session.painter
    read = _editor(session, history) if sys.stdout.isatty() else lambda: input(_PROMPT)
    while not session.over:
        try:
            typed = read()
        except KeyboardInterrupt:
            continue
        except EOFError:
            break
        try:
            if isinstance(session, Session) and "\n" in typed and looks_like_party(typed):
                session.seat_party(typed)
                continue
            # A paste may hold several lines. An empty line asks for the table.
            for line in typed.split("\n") if typed.strip() else ["state"]:
                if not session.over:
                    session.enter(line)
        except (Unclear, Refused) as error:
            painter.echo(board.MARGIN + painter.text(str(error), fg="red"))


def _greet(session: Session, log: Path) -> None:
    painter, state, seq = session.painter, session.state, session.table.state.seq
    news = f"resumed after record {seq}" if seq else "a new game"
    painter.echo(painter.text(f"{log}: {title_of(state.rules)}, {news}.", bold=True))
    first = "" if len(state.seats) > 1 else "Seat players with `join NAME...`. "
    painter.echo(painter.text(f"{first}`help` lists the words, and Ctrl-D leaves.", dim=True))
    session.take_stock()


def _editor(session: Sitting, history: Path) -> Callable[[], str]:
    editor: PromptSession[str] = PromptSession(
        _PROMPT,
        history=_History(history),
        auto_suggest=AutoSuggestFromHistory() if session.painter.colour else None,
        completer=_Completer(session),
        complete_while_typing=False,
        enable_history_search=True,
        reserve_space_for_menu=5,
        bottom_toolbar=lambda: ANSI(_bar(session)),
        style=Style.from_dict({"bottom-toolbar": "noreverse"}),
        color_depth=None if session.painter.colour else ColorDepth.MONOCHROME,
    )
    return editor.prompt


def _bar(session: Sitting) -> str:
    painter, state = session.painter, session.state
    if len(state.open) < 3:
        facts = [f"#{roll} {wait}" for roll, wait in board.awaited(state).items()]
    else:
        seats = dict.fromkeys(seat for roll in state.open for seat in roll.waiting_on)
        facts = [f"{len(state.open)} rolls wait on {', '.join(seats)}"]
    facts += ["a vote is open"] if state.proposal else []
    facts += [f"{state.turn}'s turn"] if state.turn else []
    facts += [f"shift {state.shift:+}"] if state.shift else []
    facts += [f"alarm {labels.alarm(state.clock)}"] if state.clock.turn else []
    facts += [f"{name} {turns}" for name, turns in state.clock.timers]
    facts += [f"inspired: {', '.join(state.inspiration)}"] if state.inspiration else []
    title = painter.pools(state) if shows_pools(state) else title_of(state.rules)
    return " | ".join([title, *map(painter.text, facts)])


class _Completer(Completer):
    def __init__(self, session: Sitting) -> None:
        self._session = session

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        session = self._session
        sender = None if isinstance(session, Session) else session.sender
        word, offered = completions(document.text_before_cursor, session.state, sender)
        safe = self._session.painter.text
        for text, note in offered.items():
            yield Completion(f"{text} ", -len(word), display=safe(text), display_meta=safe(note))


class _History(FileHistory):
    """For its owner's eyes only, as lines hold hidden DCs. A game goes on without it."""

    def load_history_strings(self) -> list[str]:
        try:
            return list(super().load_history_strings())
        except OSError:
            return []

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            os.close(os.open(self.filename, os.O_WRONLY | os.O_CREAT, 0o600))
            super().store_string(string)
