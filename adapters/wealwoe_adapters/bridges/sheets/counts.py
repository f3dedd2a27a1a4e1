"""Tells a table of counts from a list of throws. To mistake either for the other accuses a die."""

from collections.abc import Sequence

from wealwoe_adapters.bridges.sheets import cells, headings
from wealwoe_adapters.bridges.sheets.columns import Column, TwoReadings, give, having, listed
from wealwoe_adapters.bridges.where import fold

USUAL_SIZES = (4, 6, 8, 10, 12, 20, 100)


def settle(columns: list[Column], sides: int | None) -> None:
    """Leave the role "count" only on columns of counts, with "face" on the column of their faces.

    Counts with no such column have their faces as headings.
    """
    counts = having(columns, "count")
    if any(column.chosen for column in counts):
        give("ignore", [column for column in counts if not column.chosen])
        if not _headed_by_faces(having(columns, "count")):
            _settle_key(columns, _keys(columns)[:1], counts)
        return
    if _settle_across(columns, sides):
        return
    give("ignore", [each for each in counts if headings.is_loose(each.heading) and _is_text(each)])
    if having(columns, "count"):
        _settle_named(columns)
    else:
        _settle_unnamed(columns, sides)


def _is_text(column: Column) -> bool:
    return not column.is_numeric


def _keys(columns: Sequence[Column]) -> list[Column]:
    """The columns that could list the faces, likeliest first."""
    order = ("face", "vague", "sized", "dice", "unknown", "sides")
    keys = [each for each in having(columns, *order) if each.role == "face" or each.is_numeric]
    return sorted(keys, key=lambda each: (order.index(each.role), not each.counts_up))


def _settle_key(columns: list[Column], keys: list[Column], counts: list[Column]) -> None:
    if not keys:
        raise TwoReadings(
            f"{listed(counts)} holds counts, but no column lists the faces of one die. Sums of "
            "several dice cannot be tested. If a column holds faces, give --column NAME=face."
        )
    key = keys[0]
    if not key.chosen and (min(key.numbers or [0]), max(key.numbers or [0])) in ((2, 12), (3, 18)):
        raise TwoReadings(
            f"{key} runs from {min(key.numbers)} to {max(key.numbers)}, as sums of several dice "
            f"do, and those cannot be tested. If it lists one die's faces, give {key.flag('face')}."
        )
    others = having(columns, "face", "vague", "several", "sized", "total")
    give("ignore", [each for each in others if not each.chosen])
    key.role = "face"


def _settle_named(columns: list[Column]) -> None:
    """A heading such as "Count" may also number the rows, or count something else."""
    counts, keys = having(columns, "count"), _keys(columns)
    if not keys:
        return _settle_key(columns, keys, counts) if having(columns, "total") else None
    key = keys[0]
    names = [each for each in columns if each is not key and each not in counts]
    names = [each for each in names if not each.is_numeric or each.role in ("sides", "dice", "who")]
    rows = [row for row in zip(*(each.sample for each in (key, *names)), strict=True) if row[0]]
    if not key.counts_up and all(each.counts_up for each in counts) and len(rows) > 3:
        return give("ignore", counts)
    loose = all(headings.is_loose(each.heading) for each in counts)
    if key.counts_up or (len(set(rows)) == len(rows) and (not loose or _lists_faces(key))):
        return _settle_key(columns, keys, _without_sum(counts))
    if loose:
        return give("ignore", counts)
    raise TwoReadings(
        f"{key} repeats its faces, so {counts[0]} may not say how often each came up. "
        f"Choose with {counts[0].flag('count')} or {counts[0].flag('ignore')}."
    )


def _lists_faces(key: Column) -> bool:
    """Whether it has each face once: in order, or in any order if there are enough to tell."""
    numbers = key.numbers
    if key.counts_up:
        return min(numbers) in (0, 1, 2, 3) and len(numbers) > 3
    if len(set(numbers)) != len(numbers) or len(numbers) < 5:
        return False
    return numbers == sorted(numbers) or (len(numbers) > 5 and max(numbers) == len(numbers))


def _settle_unnamed(columns: list[Column], sides: int | None) -> None:
    """Beside 1, 2, 3 stand counts if those are faces, and throws if those number the rows."""
    key = next((each for each in _keys(columns) if _lists_faces(each)), None)
    if key is None or having(columns, "several", "modifier", "die"):
        return
    if any(each is not key for each in having(columns, "face")):
        return
    free = [each for each in columns if each is not key and each.is_numeric and not each.chosen]
    free = [each for each in free if not each.counts_up]
    counts = having(free, "unknown", "vague", "sized", "dice")
    if not counts and not fold(key.heading).startswith(("nat", "raw")):
        counts = having(free, "total") or having(free, "time", "ignore")[: key.role == "face"]
    if not counts or (not _names_faces(key) and not _are_counts(key, counts, sides)):
        return
    give("count", counts)
    _settle_key(columns, [key], _without_sum(counts))


def _names_faces(key: Column) -> bool:
    """Whether its heading is one that nobody would put above row numbers."""
    heading = fold(key.heading)
    return key.role in ("face", "sized") or heading.startswith(("result", "value", "outcome"))


def _are_counts(key: Column, others: list[Column], sides: int | None) -> bool:
    top = max(key.numbers) + (0 in key.numbers)
    if not key.counts_up or min(key.numbers) > 1 or top not in ([sides] if sides else USUAL_SIZES):
        return False
    # A total may be that of a few dice.
    if sides and not all(each.fits(sides * (3 if each.role == "total" else 1)) for each in others):
        return True
    if having(others, "sized", "dice") or fold(others[0].heading).startswith("result"):
        return False
    one, other = (others[0].flag(role) for role in ("count", "face"))
    if len(others) > 1:
        one, other = "--column '*=count'", "--column '*=die'"
    raise TwoReadings(
        f"{key} could list the faces of a d{top}, with their counts in {listed(others)}, or only "
        f"number the throws. Choose with {key.flag('face')} {one}, "
        f"or with {key.flag('ignore')} {other}."
    )


def _without_sum(counts: list[Column]) -> list[Column]:
    """A column that adds up the others would count every throw twice."""
    for column in counts if len(counts) > 2 else ():
        rows = zip(*(each.sample for each in counts), strict=True)
        sums = [sum(cells.whole(cell) or 0 for cell in row) for row in rows]
        if sums == [2 * (cells.whole(cell) or 0) for cell in column.sample]:
            column.role = "ignore"
    return having(counts, "count")


def _headed_by_faces(columns: Sequence[Column]) -> bool:
    faces = [headings.face_named(each.heading) for each in columns]
    return len(faces) > 3 and faces == list(range(1, len(faces) + 1))


def _settle_across(columns: list[Column], sides: int | None) -> bool:
    """Under the headings 1 to 6 stand the counts of those faces, or six throws."""
    across = [each for each in columns if headings.face_named(each.heading) and not each.chosen]
    if not _headed_by_faces(across):
        return False
    size = len(across)
    fit = all(each.fits(sides or size) for each in across)
    if not across[0].heading[0].isdigit() or "s" in across[0].heading:
        role = "count"
    elif sides and sides != size and fit:
        role = "face"
    elif sides == size and not fit:
        role = "count"
    else:
        raise TwoReadings(
            f"The headings 1 to {size} could be the faces of a d{size}, above their counts, or "
            "number the throws. Choose with --column '*=count' or --column '*=face'."
        )
    give("ignore", having(columns, "count", "total", "face", "vague"))
    give(role, across)
    return True
