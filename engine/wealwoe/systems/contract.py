"""The properties that every system must have, for its author to run."""

from wealwoe.systems.system import System


def check_system(system: System | type[System], *, rolls: int = 60, seed: int = 0) -> None:
    """Play a system at a real table, and raise `AssertionError` if it breaks the contract.

    It plays seeded rolls and contests in every way, with each field at its ends. It fails if a
    method does, if an answer changes from one call to the next, or if `ordered` is untrue.
    """
    from wealwoe.systems.trial import Trial  # it needs the table, which needs this package

    Trial(system, seed).run(rolls)
