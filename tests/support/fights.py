"""What the tests of groups, damage and initiative share."""

from wealwoe import MemoryStore, Table, Witness, audit, replay


def sound(game):
    """The audit of a game, which must pass, replay and resume from a snapshot."""
    table = game.table
    report = audit(table.read())
    assert report.findings == ()
    assert replay(table.read()) == table.state
    assert Table(MemoryStore(table.records), snapshot=table.snapshot()).state == table.state
    return report


def attend(game, seat):
    witness = Witness(seat, game.table.state.table)
    witness.attend(game.table)
    assert not game.table.state.throws
    return witness


def story(game, roll):
    return "\n".join(game.ask("roll", roll=roll)["lines"])
