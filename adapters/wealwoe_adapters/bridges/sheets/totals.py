"""Tells a column of totals from one of faces. Totals tested as faces would accuse any die."""

from collections.abc import Sequence
from typing import NoReturn

from wealwoe_adapters.bridges.sheets import cells
from wealwoe_adapters.bridges.sheets.columns import Column, TwoReadings
from wealwoe_adapters.bridges.sheets.counts import USUAL_SIZES

FLUKE = 0.001
"""What honest faces do less often than this is taken as a sign of something else."""


def refuse_as_faces(column: Column, sides: int | None) -> None:
    """Stop at a column that is not called a face and does not behave like one."""
    faces = column.faces
    if not faces or column.has_lists:
        return
    low, high = min(faces), max(faces)
    if column.counts_up and len(faces) > (sides or 20):
        doubt = "counts up like row numbers"
    elif sides and column.strays(sides) > 2 and not column.fits(sides):
        doubt = f"runs from {low} to {high}, which a d{sides} does not"
    elif sum(face < 0 for face in faces) > 2:
        doubt = f"runs from {low} to {high}, which no die does"
    elif _lacks_low_faces(faces):
        doubt = f"has nothing below {low} in {len(faces):,} rows"
    else:
        return
    refuse(column, doubt)


def refuse_together(columns: Sequence[Column]) -> None:
    """Stop at columns that only `--sides` calls faces, if all of them look like sums."""
    faces = [face for column in columns for face in column.faces]
    if faces and _lacks_low_faces(faces):
        raise TwoReadings(
            f"Of {len(faces):,} numbers none is below {min(faces)}, so they may be totals, which "
            "cannot be tested. If they are faces, give --column '*=die'."
        )


def _lacks_low_faces(faces: Sequence[int]) -> bool:
    low, high = min(faces), max(faces)
    unlikely = high > max(low, 6) and low > 1 and (1 - (low - 1) / high) ** len(faces) < FLUKE
    return unlikely and any(face % 10 for face in faces)


def refuse_beyond(column: Column, sizes: Column) -> None:
    """Stop at such a column if it is often above the die that each row names."""
    # Other numbers under "Die" tell one die from another.
    bare = sizes.role == "sides" or set(sizes.numbers) <= set(USUAL_SIZES)
    named = (cells.size(f"d{cell}" if bare and cell.isdecimal() else cell) for cell in sizes.sample)
    tops = [size.sides if size and (size.count or 1) == 1 else None for size in named]
    pairs = zip(map(cells.whole, column.sample), tops, strict=True)
    beyond = sum(bool(face and top and face > top) for face, top in pairs)
    if beyond > max(2, len(column.numbers) / 20):
        refuse(column, f"is above its die in {beyond:,} rows")


def refuse(column: Column, doubt: str) -> NoReturn:
    raise TwoReadings(
        f"{column} {doubt}, so it may hold totals or other numbers, which cannot be tested. "
        f"If it holds faces, give {column.flag('face')}."
    )


def adds_up(faces: Sequence[Column], roles: dict[str, Column]) -> bool:
    """A total that is often something else follows a rule that we do not know."""
    if "total" not in roles or not faces:
        return False
    modifiers = roles["modifier"].sample if "modifier" in roles else None
    agree, differ, most = 0, 0, 0
    for at, cell in enumerate(roles["total"].sample):
        total, added = cells.amount(cell), cells.amount(modifiers[at]) if modifiers else 0
        written = (each.sample[at] for each in faces)
        shown = [face for c in written for face in (cells.disguised(c) or [cells.faces(c)])[0]]
        if total is not None and added is not None and shown:
            fits = sum(shown) + added == total
            agree, differ, most = agree + fits, differ + (not fits), max(most, len(shown))
    if modifiers:
        return differ <= max(most == 1 or agree > 0, agree / 5)
    return most > 1 and differ < agree and differ <= max(1, agree / 10)
