"""These limits are each well above real use. They keep the state bounded and refusals quick."""

MESSAGE_BYTES = 256 * 1024  #: Bytes in a message
NESTING = 16  #: Levels of nesting in a message
RECORD_BYTES = 16 * 1024 * 1024  #: Bytes in a record
RECORDS_PER_REPLY = 1000  #: Records or rolls in a reply
WHOLE_NUMBER = 2**53 - 1  #: A whole number: what JavaScript holds exactly

NAME = 100  #: Characters in a name or a retry key
TEXT = 2000  #: Characters in a label, a reason or any other text
LINE = 4000  #: Characters in a typed line
META = 8  #: Entries in a command's `meta`
META_TEXT = 200  #: Characters in each of those
SEATS = 100  #: Seats
SEAT_DEVICES = 8  #: Signing keys remembered for a seat
SIGNED_BEHIND = 64  #: Records between signing a command and playing it
OPEN_ROLLS = 100  #: Open rolls
GROUP = 100  #: Rolls in a group, or places in the order of initiative
DICE = 1000  #: Dice in a throw
BONUS_DICE = 20  #: Dice in a `bonus`
SIDES = 1000  #: Sides of a die
MODIFIER = 1000  #: A DC or a modifier, either side of 0
ADVANTAGE = 20  #: Advantage, disadvantage or luck
CONSTANT = 1_000_000  #: A number in a formula
TURNS = 1_000_000  #: Turns of a timer
TABLE_ENTRIES = 200  #: Entries in an encounter table

GRANTS = 500  #: Granted features
CHARACTERS = 500  #: Characters; inspired ones; those whose player is remembered
SEAT_CHARACTERS = 20  #: Characters of one player
SAVED_ROLLS = 60  #: Saved rolls of one character
SAVED_FORMULA = 200  #: Length of a saved roll's formula
FEATURES = 10  #: Features of one character
TIMERS = 100  #: Timers
LUCKY_BREAKS = 100  #: Lucky breaks in effect
PORTENTS = 20  #: Portents held by one seat
PENDING_THROWS = 200  #: Throws that wait for a nonce
UNREVEALED = 1000  #: Unrevealed rolls; strays; hidden moves on the clock

RESULTS = 20  #: Settled rolls that the state keeps
OBJECTIONS = 20  #: Unanswered objections that the state keeps
UNDOS = 50  #: Undos in a row
