"""What an event says of how its dice were thrown."""

from wealwoe.events import ClockSealed, DiceSealed, DiceThrown, Event


def is_unwitnessed(event: Event | None) -> bool:
    """Whether this is a throw that had no witness. A hidden one on the clock never has."""
    if type(event) is DiceThrown:
        return bool(event.faces) and event.grade != "witnessed"
    if type(event) is DiceSealed:
        return bool(event.sides) and event.source != "witnessed"
    return type(event) is ClockSealed and event.throws
