"""Decides what each column holds, from its heading and its first cells, and says so."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import frozen

from wealwoe_adapters.bridges.found import excerpt
from wealwoe_adapters.bridges.sheets import cells, counts, headings, totals
from wealwoe_adapters.bridges.sheets.columns import (
    ROLES,
    Column,
    TwoReadings,
    give,
    having,
    listed,
)
from wealwoe_adapters.bridges.where import fold

_SINGLE = ("who", "sides", "total", "modifier", "kept", "label", "date", "time")


@frozen
class Source:
    """Where one roll of each row is found."""

    faces: tuple[Column, ...]
    name: str = ""
    count: Column | None = None


@frozen
class Shape:
    columns: list[Column]
    roles: dict[str, Column]
    """The columns of which a sheet has at most one."""
    sources: list[Source]
    adds_up: bool
    """Whether the sheet bears out that a total is the faces plus any modifier."""

    @property
    def is_counts(self) -> bool:
        return self.sources[0].count is not None

    @cached_property
    def numbers_dice(self) -> bool:
        return _numbers_dice(self.columns)

    @cached_property
    def modes(self) -> list[Column]:
        """The columns that say whether a roll had advantage."""
        return [each for each in having(self.columns, "ignore") if headings.is_mode(each.heading)]

    def cell(self, row: Sequence[str], role: str) -> str:
        return row[self.roles[role].at] if role in self.roles else ""

    def words(self) -> Iterator[str]:
        """How the sheet was understood."""
        faces = having(self.columns, "face")
        said = ROLES | {"spare": "faces, in a row that has no others", "number": "row numbers"}
        if len(faces) > 1:
            said["face"] = "the faces of one roll"
        elif faces and not (self.is_counts or faces[0].has_lists or faces[0].has_rolls):
            said["face"] = "the face, before any modifier"
        if not any(source.name for source in self.sources):
            said["die"] = "faces, each cell a roll"
        shown = [each for each in self.columns if each.heading or each.filled]
        shown = [each for each in shown if each not in self.modes]
        parts = [
            f"{listed(found)}: {said[role]}"
            for role in sorted(said, key=lambda role: role == "ignore")
            if (found := having(shown, role))
        ]
        parts += [f"{listed(self.modes)}: advantage or disadvantage"] if self.modes else []
        yield f"The sheet is read so (--column changes it). {'; '.join(parts)}."
        texts = [each for each in having(shown, "ignore") if each.filled and not each.has_faces]
        texts = [each for each in texts if headings.role(each.heading)[0] == "unknown"]
        if texts and "who" not in self.roles and not self.sources[0].name:
            # Without this, people under a heading that is not known would silently become one.
            flag = texts[0].flag("who")
            yield f"No column is known to name the roller. If one does, give {flag}."


def settle(columns: list[Column], sides: int | None) -> Shape | None:
    """The shape of a sheet, or None if no column holds faces."""
    _keep_best(columns)
    counts.settle(columns, sides)
    if not having(columns, "count"):
        _set_row_numbers_aside(columns)
        _find_faces(columns, sides)
    _settle_dice(columns, sides)
    give("ignore", [each for each in columns if each.role not in (*ROLES, "spare", "number")])
    faces, counted = tuple(having(columns, "face")), having(columns, "count")
    if counted:
        apart = bool(faces) and len(counted) > 1
        sources = [Source(faces[:1], each.heading * apart, each) for each in counted]
    else:
        sources = [Source(faces)] if faces else []
        sources += [
            Source((each,), headings.owner(each.heading)) for each in having(columns, "die")
        ]
    if not sources or (counted and not faces and not headings.face_named(counted[0].heading)):
        return None
    roles = {each.role: each for each in reversed(columns) if each.role in (*_SINGLE, "spare")}
    return Shape(columns, roles, sources, totals.adds_up(having(columns, "face", "die"), roles))


def _numbers_dice(columns: Sequence[Column]) -> bool:
    """Nobody throws a d1, so D1 and D2 are the first die and the second."""
    return any(each.heading.lower() == "d1" for each in columns)


def _keep_best(columns: list[Column]) -> None:
    """Of several columns with one role, only the best named is read."""
    for column in columns:
        size = cells.size(column.heading)
        if column.chosen:
            continue
        if column.role == "sized" and size and (size.count or 1) > 1 and not column.has_lists:
            column.role = "total"
        elif column.role == "face" and fold(column.heading) == "side" and not column.is_numeric:
            column.role = "ignore"
    sized = [each for each in having(columns, "sized") if not headings.owner(each.heading)]
    if _numbers_dice(columns):
        give("several", sized)
    for role in (*_SINGLE, "face"):
        found = having(columns, role)
        found.sort(key=lambda each: (not each.chosen, headings.role(each.heading)[1]))
        twins = [each for each in found if role == "face" and each.heading == found[0].heading]
        give("ignore", [each for each in found[1:] if not each.chosen and each not in twins])


def _set_row_numbers_aside(columns: list[Column]) -> None:
    able = having(columns, "face", "several", "sized", "vague", "dice", "unknown", "total")
    able = [each for each in able if each.has_faces]
    for column in able:
        if column.role in ("vague", "unknown") and column.counts_up and len(able) > 1:
            column.role = "number"


def _find_faces(columns: list[Column], sides: int | None) -> None:
    """Give the role "face" or "die" to the columns with the best claim to it."""
    vague = [each for each in having(columns, "vague") if each.has_faces or not each.filled]
    results = [each for each in vague if fold(each.heading).startswith("result")]
    several = [each for each in having(columns, "several") if each.has_faces]
    sized = [each for each in having(columns, "sized") if each.has_faces or not each.filled]
    named = having(columns, "face") or sized or several
    if having(columns, "modifier") and not having(columns, "total") and (named or len(vague) > 1):
        give("total", results[:1])
        vague = having(vague, "vague")
    if any(each.chosen for each in having(columns, "face", "die")):
        give("ignore", [each for each in having(columns, "face") if not each.chosen])
    elif len(several) > 1:
        # Where a cell repeats these faces, or names the one that was kept, each counts once.
        give("spare", (having(columns, "face") or [e for e in vague if e.has_lists])[:1])
        give("ignore", having(columns, "face"))
        give("face", several)
    elif having(columns, "face"):
        pass
    elif sized:
        for column in sized:
            totals.refuse_as_faces(column, (cells.size(column.heading) or cells.Size(0)).sides)
        give("die", sized)
    elif (
        found := vague or several or [e for e in having(columns, "dice") if _shows_faces(e, sides)]
    ):
        _choose_vague(found, columns, sides)
    elif rolls := [each for each in columns if each.has_rolls and not each.chosen]:
        give("face", rolls[:1])
    elif sides:
        _take_unnamed(columns, sides)


def _shows_faces(column: Column, sides: int | None) -> bool:
    """Under "Dice" stand faces, or sizes."""
    if column.is_numeric and set(column.numbers) <= set(counts.USUAL_SIZES):
        return max(column.numbers or [0]) <= (sides or 0) and set(column.numbers) != {sides}
    return column.has_faces


def _choose_vague(found: list[Column], columns: list[Column], sides: int | None) -> None:
    lists = [each for each in found if each.has_lists or each.has_rolls]
    lists = lists or [each for each in having(columns, "dice") if each.has_rolls or each.has_lists]
    if len(lists) == 1:
        give("total", [e for e in found if e not in lists][: not having(columns, "total")])
        found = lists
    if len(found) > 1:
        raise TwoReadings(
            f"The columns {listed(found)} could each hold the die's face. Name the one that does, "
            f"as in {found[-1].flag('face')}."
        )
    lacks_total = having(columns, "modifier") and not having(columns, "total")
    sizes = having(columns, "sides") + having(columns, "dice")
    sizes = [each for each in sizes if each.filled and each not in found]
    if fold(found[0].heading).startswith("result") and lacks_total and not lists:
        totals.refuse(found[0], "stands beside a modifier")
    elif sizes:
        totals.refuse_beyond(found[0], sizes[0])
    else:
        totals.refuse_as_faces(found[0], sides)
    give("face", found)


def _take_unnamed(columns: list[Column], sides: int) -> None:
    """Columns that are named after their die or their player, or not at all."""
    able = [each for each in having(columns, "unknown") if each.has_faces and not each.is_sorted]
    able = [each for each in able if each.is_numeric or each.has_lists]
    if any(each.heading for each in able):
        able = [each for each in able if each.heading]
    for column in able if 2 < len(able) <= 30 and not having(columns, "total") else ():
        if len(column.numbers) > 2 and totals.adds_up(
            [each for each in able if each is not column], {"total": column}
        ):
            column.role = "total"
            break
    able = having(able, "unknown")
    dice = [each for each in able if each.fits(sides)]
    if not dice:
        return
    odd = [each for each in able if not each.fits(sides) and max(each.faces or [0]) <= 5 * sides]
    odd += [
        e for e in dice if e.faces and (max(e.faces) / sides) ** len(e.faces) < totals.FLUKE / 10
    ]
    if odd and not odd[0].heading and len(able) > 12:
        odd = []
    sums = {each.role: each for each in having(columns, "total", "modifier")}
    as_one = len(dice) > 1 and (totals.adds_up(dice, sums) or _are_ranked(dice))
    if odd or (len(dice) > 1 and having(columns, "who") and not as_one):
        doubtful = (odd or dice)[0]
        raise TwoReadings(
            f"It is not clear which of {listed(able)} hold the faces of a d{sides}. Name each that "
            f"does, as in {doubtful.flag('die')}, or give --column '*=die' for all."
        )
    totals.refuse_together(dice)
    give("face" if as_one or having(columns, "who") else "die", dice)
    texts = [each for each in having(columns, "unknown") if each.filled and not each.has_faces]
    if len(texts) == 1 and not any(each.heading for each in columns):
        give("who", texts)  # a row for each player


def _are_ranked(dice: list[Column]) -> bool:
    """Whether each row is one roll, written in order: its first column alone would run low."""
    rows = [list(row) for row in zip(*(each.numbers for each in dice), strict=False)]
    rising = all(row == sorted(row) for row in rows)
    return len(rows) >= 20 and (rising or all(row == sorted(row, reverse=True) for row in rows))


def _settle_dice(columns: list[Column], sides: int | None) -> None:
    """Beside a column of faces, "Die" gives the die's size, or else tells one die from another."""
    faces = having(columns, "face")
    for column in having(columns, "dice"):
        if column.is_numeric and faces:
            rows = zip(column.sample, faces[0].sample, strict=True)
            beyond = sum(
                (cells.whole(face) or 0) > (cells.whole(size) or 999) for size, face in rows
            )
            usual = set(column.numbers) <= set(counts.USUAL_SIZES)
            is_size = usual or (not beyond and min(column.numbers or [0]) > 1)
            numbers = column.numbers
            are_ids = column.counts_up or (len(numbers) > 2 and numbers == sorted(numbers))
            may_be_faces = not (usual or are_ids) and (column.fits(sides) if sides else not is_size)
            if (
                may_be_faces
                and not faces[0].chosen
                and headings.role(faces[0].heading)[0] == "vague"
            ):
                raise TwoReadings(
                    f"The faces could be in {faces[0]} or in {column}. Choose with "
                    f"{faces[0].flag('face')} or {column.flag('face')}."
                )
        else:
            is_size = any(cells.size(cell) for cell in column.filled) or column.has_rolls
        role = "sides" if is_size else "who"
        column.role = "ignore" if having(columns, role) else role


def no_faces(columns: Sequence[Column], sides: int | None) -> str:
    """What to try on a sheet in which no column was found to hold faces."""
    able = [each for each in columns if each.has_faces and each.role != "number"]
    able = [each for each in able if headings.role(each.heading)[0] != "ignore"]
    if not able:
        return ""
    if all(each.role == "total" for each in able):
        return f"{listed(able)} holds totals, and the faces are not given."
    size = f"If the faces are in {excerpt(listed(able), 200)}, give "
    return size + ("--column NAME=face." if sides else "the die's size with --sides N.")
