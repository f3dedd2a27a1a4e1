"""Sentences for all that goes on around the rolls: options, pools, scenes and the clock."""

from wealwoe import events as e
from wealwoe.narration import phrases as say
from wealwoe.narration.phrases import SIDES, counted, listed, quoted, tells
from wealwoe.narration.secrets import encounter_rolled
from wealwoe.state import EVEN_POOL, POOL_DICE, POOL_OF, State
from wealwoe.systems.clock import D20
from wealwoe.systems.registry import resolve_options, title_of
from wealwoe.terms import Options, option_differences

_VOTES = {
    "carried": "The party agrees.",
    "refused": "The proposal falls, and the party keeps its dice.",
    "lapsed": "The proposal lapses.",
}


@tells(e.KeyDeclared)
def _key_declared(event: e.KeyDeclared, state: State) -> str | None:
    # The first key comes with the table. Only a change of key is news.
    return None if state.seq <= 1 else f"{event.by} names a new key for signing receipts."


@tells(e.TableStarted)
def _started(event: e.TableStarted, state: State) -> str:
    changed = _changed(resolve_options(event.rules, None), event.options)
    text = f"{event.by} opens a table of {title_of(event.rules)} as its GM"
    return f"{text}, with {listed(changed)}." if changed else f"{text}."


@tells(e.OptionsSet)
def _options_set(event: e.OptionsSet, state: State) -> str:
    changed = _changed(state.options, event.options)
    if event.rules != state.rules:
        changed.insert(0, f"the rules to {title_of(event.rules)}")
    return f"{event.by} sets {listed(changed) if changed else 'the options as they were'}."


def _changed(old: Options, new: Options) -> list[str]:
    changed = []
    for key, value in option_differences(old, new).items():
        name = key.replace("_", " ")
        if isinstance(value, tuple):
            changed.append(f"the {name} {' '.join(f'd{size}' for size in value)}")
        elif isinstance(value, str):
            changed.append(f"the {name} {value}")
        else:
            changed.append(f"{name} {'on' if value else 'off'}")
    return changed


@tells(e.RulesUpgraded)
def _upgraded(event: e.RulesUpgraded, state: State) -> str:
    return f"From this record on, the game is played by version {event.rules_version} of the rules."


@tells(e.PoolsAdjusted)
def _adjusted(event: e.PoolsAdjusted, state: State) -> str:
    pools = f"Weal {event.weal} and Woe {POOL_DICE - event.weal}"
    return f"{event.by} sets the pools to {pools}: {quoted(event.reason)}."


@tells(e.PoolsReset)
def _reset(event: e.PoolsReset, state: State) -> str | None:
    if state.weal == state.woe == EVEN_POOL:
        return None
    return f"The pools go back to {EVEN_POOL} and {EVEN_POOL}."


@tells(e.TenDiceReached)
def _ten_dice(event: e.TenDiceReached, state: State) -> str:
    pool = POOL_OF[event.side].title()
    return f"The {pool} pool holds all ten dice, for {SIDES[event.side]} to spend."


@tells(e.SpendProposed)
def _proposed(event: e.SpendProposed, state: State) -> str:
    what = {
        "shift": "a shift",
        "double-ten": f"a double 10 for roll {event.roll}",
        "lucky-break": f"a lucky break: {quoted(event.text or '')}",
    }
    return f"{event.by} proposes to spend the ten dice on {what[event.option]}."


@tells(e.VoteCast)
def _voted(event: e.VoteCast, state: State) -> str:
    return f"{event.by} votes {'yes' if event.agree else 'no'}."


@tells(e.VoteEnded)
def _vote_ended(event: e.VoteEnded, state: State) -> str:
    return _VOTES[event.result]


@tells(e.ShiftBegan)
def _shift_began(event: e.ShiftBegan, state: State) -> str:
    other = SIDES["foes" if event.side == "party" else "party"]
    return (
        f"Ten dice buy a shift: a degree more for {SIDES[event.side]} and a degree less for "
        f"{other}, until {event.until}'s next turn."
    )


@tells(e.ShiftEnded)
def _shift_ended(event: e.ShiftEnded, state: State) -> str:
    return f"The shift for {SIDES[event.side]} ends."


@tells(e.DoubleTenTaken)
def _double_ten(event: e.DoubleTenTaken, state: State) -> str:
    return f"Ten dice buy {say.roller(state, event.roll)} a double 10 on roll {event.roll}."


@tells(e.LuckyBreakTaken)
def _lucky_break(event: e.LuckyBreakTaken, state: State) -> str:
    return f"Ten dice buy {SIDES[event.side]} a lucky break: {quoted(event.text)}."


@tells(e.InspirationGained)
def _inspired(event: e.InspirationGained, state: State) -> str:
    if event.by is None:
        return f"{event.character} gains inspiration from the double."
    held = ", who already has it" if event.character in state.inspiration else ""
    return f"{event.by} awards inspiration to {event.character}{held}."


@tells(e.PortentsFaded)
def _portents_faded(event: e.PortentsFaded, state: State) -> str:
    return "The portents fade."


@tells(e.TurnStarted)
def _turn_started(event: e.TurnStarted, state: State) -> str:
    return f"It is {event.of}'s turn."


@tells(e.EncounterEnded)
def _encounter_ended(event: e.EncounterEnded, state: State) -> str:
    return (
        "The encounter ends, and its luck with it." if state.lucky_breaks else "The encounter ends."
    )


@tells(e.EveningStarted)
def _evening_started(event: e.EveningStarted, state: State) -> str:
    name = f": {quoted(event.name)}" if event.name else ""
    return f"{event.by} starts evening {event.number}{name}."


@tells(e.PartyRested)
def _rested(event: e.PartyRested, state: State) -> str:
    return f"The party takes a {'long' if event.long else 'short'} rest."


@tells(e.ClockAdvanced)
def _clock_advanced(event: e.ClockAdvanced, state: State) -> str:
    return f"Turn {event.turn} passes{' at rest' if event.resting else ''}."


@tells(e.AlarmChanged)
def _alarm_changed(event: e.AlarmChanged, state: State) -> str | None:
    if state.seq <= 1 or "alarm" in dict(state.clock.hidden):
        return None  # where the alarm starts, or where it was last seen
    return f"The alarm {'rises' if event.alarm > state.clock.alarm else 'falls'} to {event.alarm}."


@tells(e.TimerSet)
def _timer_set(event: e.TimerSet, state: State) -> str:
    return f"{event.by} gives the timer {quoted(event.name)} {counted(event.turns, 'turn')}."


@tells(e.TimerEnded)
def _timer_ended(event: e.TimerEnded, state: State) -> str:
    timer = f"timer {quoted(event.name)}"
    return f"{event.by} ends the {timer}." if event.by else f"The {timer} runs out."


@tells(e.HexCrossed)
def _hex_crossed(event: e.HexCrossed, state: State) -> str:
    way = " by road" if event.road else ""
    return f"The party crosses a hex of {event.terrain}{way}, in {counted(event.hours, 'hour')}."


@tells(e.EncounterChecked)
def _checked(event: e.EncounterChecked, state: State) -> str:
    face, modifier = event.face, event.modifier
    what = {"turn": f"alarm {modifier}", "travel": counted(modifier, "hour")}.get(event.check)
    if event.check == "d6":
        test = f"{face}, where a 1 brings one"
    elif what and state.options.roll_low:
        test = f"{face} is {'within' if event.encounter else 'above'} {what}"
    else:
        added = f"+ {what}" if what else f"{'-' if modifier < 0 else '+'} {abs(modifier)}"
        test = f"{face} {added} {'reaches' if event.encounter else 'falls short of'} {D20}"
    where = f" in a hex of up to {event.people:,} people" if event.people else ""
    return f"{'An' if event.encounter else 'No'} encounter{where}: {test}."


@tells(e.EncounterTableSet)
def _table_set(event: e.EncounterTableSet, state: State) -> str:
    if not event.entries:
        return f"{event.by} clears the encounter table."
    size = counted(len(event.entries), "line")
    return f"{event.by} sets an encounter table of {size}, rolled on a d{event.die}."


@tells(e.EncounterRolled)
def _encounter_rolled(event: e.EncounterRolled, state: State) -> str:
    return encounter_rolled(event)


@tells(e.CommandUndone)
def _undone(event: e.CommandUndone, state: State) -> str:
    return f"{event.by} takes back record {event.record}: {quoted(event.reason)}."


@tells(e.NoteWritten)
def _noted(event: e.NoteWritten, state: State) -> str:
    return f"{event.by} notes: {quoted(event.text)}."
