"""A typed line as words, read one by one with no regard to letter case or spacing."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple, NoReturn, TypeVar

from wealwoe import limits
from wealwoe.characters import Sheet
from wealwoe.errors import WealwoeError
from wealwoe.host.spelling import character_names
from wealwoe.log.shapes import Malformed
from wealwoe.state import State

T = TypeVar("T")

SEAT_A_PLAYER = "Seat a player with `join NAME`"  # A chat has its own words for this.

_QUOTES = {'"': '"”', "“": '”“"', "„": "“”", "'": "'", "‘": "’", "«": "»", "「": "」"}
_GAP = re.compile(r"[\s,，、\u200b\ufeff]*")
_WORD = re.compile(r"[=:]|[^\s,，、=:\u200b\ufeff]+")
_NUMBER = re.compile(r"[+-]?[0-9]+")
_GLUED = re.compile(r"((?:2d10|d20|[+-]?[0-9]+)(?![0-9])|[a-z-]*[a-z](?=[-+#]?[0-9]|\+))(.+)")
_DASHES = str.maketrans("−–—_", "----")
_MOST_WORDS = 5000
_MOST_DIGITS = 15


class Unclear(WealwoeError, Malformed):
    """A line cannot be read. Its text says what to type instead."""


class Word(NamedTuple):
    """`key` is what the word is compared by. A quoted word has none: it is never a keyword."""

    text: str
    key: str
    start: int
    end: int


def fold(text: str) -> str:
    """The form in which two spellings of one name or keyword are equal."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_DASHES).split())


def written(name: str) -> str:
    """A name as it must be typed."""
    if re.fullmatch(r"[^\W\d_][\w'.-]*", name):
        return name
    return '"' + re.sub(r'(["”\\])', r"\\\1", name) + '"'


def brief(text: str) -> str:
    return f"`{text}`" if len(text) <= 40 else f"`{text[:37]}...`"


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    spellings = {fold(each): each for each in known}
    key = fold(word[: limits.NAME])
    # Two swapped letters are the commonest slip, and score badly in a short word.
    swaps = (key[:at] + key[at + 1] + key[at] + key[at + 2 :] for at in range(len(key) - 1))
    close = [swap for swap in swaps if swap in spellings]
    close = close or get_close_matches(key, spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def same_name(name: str, known: Iterable[str]) -> str | None:
    """The known name that this one spells: exactly, among names that differ only in case."""
    alike = {each for each in known if fold(each) == fold(name)}
    if name in alike:
        return name
    if len(alike) > 1:
        raise Unclear(f"{brief(name)} could be {' or '.join(sorted(alike))}. Spell it exactly.")
    return alike.pop() if alike else None


def rolls_of(sheets: Iterable[Sheet]) -> list[str]:
    return list({fold(name): name for sheet in sheets for name, _ in sheet.rolls}.values())


def _split(text: str) -> Iterator[Word]:
    at = 0
    while (gap := _GAP.match(text, at)) and (at := gap.end()) < len(text):
        if text[at] == "#" and not (gap.start() and text[at + 1 : at + 2].isdigit()):
            return
        word = _quoted(text, at)
        if word is None:
            found = _WORD.match(text, at)
            assert found  # whatever is no gap is a word
            word = Word(found[0], fold(found[0]), at, found.end())
        yield word
        at = word.end


def _quoted(text: str, at: int) -> Word | None:
    closers = _QUOTES.get(text[at])
    if closers is None:
        return None
    found = re.compile(rf"((?:\\.|[^\\{closers}])*+)[{closers}]", re.DOTALL).match(text, at + 1)
    if found:
        return Word(re.sub(rf"\\([\\{closers}])", r"\1", found[1]), "", at, found.end())
    if text[at] in "'‘":
        return None  # an apostrophe, as in 'tis
    raise Unclear(f"The quotation mark at character {at + 1} is never closed.")


class Line:
    """The words of a line that are still to be read, and the table that they are about."""

    def __init__(self, text: str, state: State) -> None:
        if len(text) > limits.MESSAGE_BYTES:
            raise Unclear(f"A line can have {limits.MESSAGE_BYTES:,} characters at most.")
        self.text, self.state = text, state
        # Whose saved rolls its words can name: a seat's, or those of one of its characters.
        self.roller, self.character = state.gm, ""
        self.scripted = False  # from a file or a pipe, where nobody can be asked what they meant
        self.words: list[Word] = []
        for word in _split(text):
            self.words.append(word)
            if len(self.words) > _MOST_WORDS:
                raise Unclear(f"A line can have {_MOST_WORDS:,} words at most.")

    def __bool__(self) -> bool:
        return bool(self.words)

    def peek(self, ahead: int = 0) -> str:
        return self.words[ahead].key if ahead < len(self.words) else ""

    def take(self, *keys: str) -> bool:
        """Move past the next word, if it is one of these."""
        found = self.peek() in keys
        if found:
            self.words.pop(0)
        return found

    def unglue(self) -> bool:
        """Part a word such as `dc13` or `+3adv` in two."""
        glued = len(self.peek()) < 60 and _GLUED.fullmatch(self.peek())
        if not glued:
            return False
        word, cut = self.words[0], len(glued[1])
        text = word.text if len(word.text) == len(word.key) else word.key
        self.words[:1] = [
            Word(text[:cut], glued[1], word.start, word.start + cut),
            Word(text[cut:], glued[2], word.start + cut, word.end),
        ]
        return True

    def at_number(self, ahead: int = 0) -> bool:
        """Whether a number with no sign comes next."""
        key = self.peek(ahead)
        return key.isascii() and key.isdigit()

    def at_sign(self) -> bool:
        key = self.peek()
        return key in ("+", "-") or (key[:1] in ("+", "-") and bool(_NUMBER.fullmatch(key)))

    def number(self, what: str) -> int:
        self.take("=", ":")
        sign = self.words.pop(0).key if self.peek() in ("+", "-") else ""
        if not _NUMBER.fullmatch(self.peek()) and _NUMBER.match(self.peek()):
            self.unglue()
        if not _NUMBER.fullmatch(sign + self.peek()):
            self.missing(what)
        if len(self.peek()) > _MOST_DIGITS:
            raise Unclear(f"{brief(self.peek())} is too large for {what}.")
        return int(sign + self.words.pop(0).key)

    def numbers(self, what: str) -> list[int]:
        found = []
        while self.at_number():
            found.append(self.number(what))
            if self.peek() == "and" and self.at_number(1):
                self.take("and")
        return found

    def die(self, what: str) -> int:
        """A die's size, as `d14` or `14`."""
        self.take("=", ":")
        if re.fullmatch(r"d[0-9]+", self.peek()):
            self.words[0] = self.words[0]._replace(key=self.peek()[1:])
        self.take("d")
        return self.number(what)

    def keyword(self, choices: Mapping[str, T]) -> T | None:
        """What the next words stand for, if they are a key of `choices`: `a b` spells `a-b`."""
        for size in (3, 2, 1):
            key = "-".join(self.peek(ahead) for ahead in range(size))
            if key in choices:
                del self.words[:size]
                return choices[key]
        return None

    def choice(self, choices: Iterable[str], what: str) -> str:
        self.take("=", ":")
        known = list(choices)
        if found := self.keyword({choice: choice for choice in known}):
            return found
        if self and self.words[0].text in known:
            return self.words.pop(0).text  # quoted
        if self and (close := nearest(self.words[0].text, known)):
            raise Unclear(f"{brief(self.words[0].text)} is not {what}. Did you mean `{close}`?")
        return self.missing(f"{what} ({', '.join(known)})")

    def name(self, what: str, known: Iterable[str] = ()) -> str:
        """One word or quotation, spelt as in `known` if it is there."""
        self.take("=", ":")
        if not self:
            self.missing(what)
        return self.known(list(known)) or self.words.pop(0).text

    def maybe_seat(self) -> str | None:
        """A seat, by its name or its display name."""
        seats = self.state.seats
        shown = {seat.display_name: seat.name for seat in seats if seat.display_name}
        name = self.known([*(seat.name for seat in seats), *shown])
        return name and shown.get(name, name)

    def seat(self, what: str = "a seat") -> str:
        self.take("=", ":")
        if seat := self.maybe_seat():
            return seat
        if not self:
            self.missing(what)
        raise Unclear(no_seat(self.words[0].text, self.state))

    def seats(self) -> list[str]:
        found = [self.seat()]
        while True:
            self.take("and")
            if not (seat := self.maybe_seat()):
                return found
            found.append(seat)

    def characters(self) -> list[str]:
        return list(dict.fromkeys(character_names(self.state)))

    def saved_rolls(self) -> list[str]:
        """Those of the character that the line names, even further on, or else of its seat's."""
        state, named = self.state, self.character
        if not state.cast:
            return []
        words, keys = self.words, [word.key for word in self.words]
        if "as" in keys:
            self.words = words[keys.index("as") + 1 :]
            named = self.known(self.characters()) or "?"
            self.words = words
        sheets = [s for s in state.cast if s.name == named] if named else None
        sheets = state.sheets_of(self.roller) if sheets is None else sheets
        return rolls_of(sheets)

    def rest(self, what: str | None = None) -> str:
        """All that is left, as it was typed. It may be empty unless `what` is needed."""
        self.take("=", ":")
        words, self.words = self.words, []
        if not words and what:
            self.missing(what)
        if len(words) == 1:
            return words[0].text
        return self.text[words[0].start : words[-1].end] if words else ""

    def prose(self, what: str | None = None) -> str:
        """Free text. It runs to the end of the line, so that a `#` in it starts no comment."""
        self.take("=", ":")
        if not self or (len(self.words) == 1 and not self.peek()):
            return self.rest(what)
        start, self.words = self.words[0].start, []
        return self.text[start:].strip()

    def missing(self, what: str) -> NoReturn:
        found = f", not {brief(self.words[0].text)}" if self else ""
        raise Unclear(f"Next should come {what}{found}.")

    def unknown(self, known: Iterable[str] = ()) -> NoReturn:
        word = self.words[0].text
        close = nearest(word, known)
        advice = f" Did you mean `{close}`?" if close else ""
        raise Unclear(f"{brief(word)} does not belong here.{advice}")

    def known(self, names: list[str]) -> str | None:
        """A known name needs no quotes, though it has several words."""
        longest, keys = _index(tuple(names))
        for size in range(min(longest, len(self.words)), 0, -1):
            said = " ".join(word.text for word in self.words[:size])
            if fold(said) in keys:
                del self.words[:size]
                return same_name(said, names)
        return None


@lru_cache(maxsize=16)
def _index(names: tuple[str, ...]) -> tuple[int, frozenset[str]]:
    """The most words in a name, and the names folded. Each word of a line is looked up here."""
    return max((len(name.split()) for name in names), default=0), frozenset(map(fold, names))


def no_seat(name: str, state: State) -> str:
    if close := nearest(name, [seat.name for seat in state.seats]):
        return f"There is no seat {brief(name)}. Did you mean `{written(close)}`?"
    return f"There is no seat {brief(name)}. {SEAT_A_PLAYER}, or say `as NAME` for a foe."
