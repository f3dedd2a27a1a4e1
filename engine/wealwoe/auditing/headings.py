"""Each code of finding and notice: what it means, and a heading that a player can read."""

#: A finding is a fault. Only the first record that breaks the rules is named, since after it there
#: is no true state to judge by. Receipts and notes are still held against the rest of the chain.
FAULTS = {
    #: A record is unreadable or missing, or does not match its hash.
    "damaged": "The log is damaged, or was edited",
    #: The rules refuse the command here: a second die from one seat, a face of 11, a reveal that
    #: does not open its seal.
    "against-rules": "Something was done that the rules forbid",
    #: The rules give other events: a missing pool move, a wrong total, faces that do not follow
    #: from the secret and the nonce.
    "wrong-events": "What is written down is not what the rules give",
    #: The bytes are not the record's one encoding.
    "not-canonical": "A record was not written by the game",
    "repeated-key": "One action was played twice",  #: A retry was played twice.
    #: A receipt or note does not match. `records` are the first and last in which the change can
    #: start.
    "rewritten": "The log was rewritten",
    #: An evidence file's notes, or a `--receipt`, are for more records than the log has. With
    #: `--receipt`, an older copy gives this too.
    "cut": "The end of the log is missing",
    #: The host signed two logs that differ. A restored backup gives this too.
    "two-histories": "The host kept two versions of the game",
    "other-table": "A receipt is for another game",
    #: The log did not name the receipt's key at that count.
    "other-key": "A receipt was signed by someone else",
    "bad-signature": "A receipt is mistyped or forged",  #: This says nothing about the log.
    #: The log's commitment is not the one in the witness's notes.
    "other-commitment": "The host changed its locked-in number",
    #: The signature is not for that command, table and moment. The rest is still judged.
    "false-signature": "A command's signature is false",
    #: What this record reveals belies the verdict in `records`.
    "false-verdict": "A hidden roll's verdict was not true",
    #: What this record reveals shows that the move in `records` broke the rules.
    "false-clock": "A hidden move on the clock was not by the rules",
    #: The log's nonce is not the one in the witness's notes.
    "other-nonce": "The witness's number was replaced",
}
#: A notice is legal but worth a look. It names the dice that had been seen, and does not change the
#: exit status.
NOTICES = {
    "objection": ("Objections", "A player disputed a roll. The audit does not say who is right."),
    "answer": ("The GM's answers", ""),  #: The GM replied to an objection.
    "copies-differ": ("Copies that disagree", "No signature shows that the host is to blame."),
    #: A key signed for a seat, which says that it is not theirs.
    "disowned": ("Devices that a player says are not theirs", ""),
    "unsigned": ("Unsigned commands from a seat that signs", "Ask the player if they sent them."),
    #: A later key signed for a seat, which has not vouched for it.
    "new-device": ("Devices that nobody vouched for", ""),
    #: The GM made another link for a player. A lost phone needs one.
    "second-link": ("Second links", "A lost phone needs one, but whoever holds it has the seat."),
    #: A throw had no witness, though `require_witness` was on.
    "unwitnessed": ("Throws that nobody witnessed", "This table asks for a witness to each."),
    "witness-waived": ("Witnesses no longer asked for", ""),  #: `require_witness` was turned off.
    "undo": ("Undos", "An undo mends a slip, but it can also get rid of a bad roll."),
    "cancel": ("Cancelled rolls", "A cancelled roll has no result, whatever its dice showed."),
    "amend": ("Changed rolls", "The GM changed a roll's terms after it was called."),
    "adjust": ("Pool adjustments", "The GM set the pools by hand."),
    "abandoned": ("Abandoned throws", "A throw was given up, and its dice were never shown."),
    #: The witness's notes show that it had made its nonce by then.
    "abandoned-after-nonce": ("Abandoned after the witness answered", ""),
    "unrevealed": ("Secrets not revealed", "A secret is locked in, but unchecked until shown."),
    "unchecked": ("Rolls that could not be checked", "Their rule system is not at hand."),
    #: These are the host's word until their secrets are revealed.
    "unchecked-verdict": ("Verdicts on rolls that are still hidden", ""),
    #: These are the host's word until the clock is revealed.
    "unchecked-clock": ("Moves on the clock that are still hidden", ""),
    #: After an amendment or a reveal, an attack or a save reads otherwise than when its damage was
    #: called.
    "after-damage": ("Rolls changed after their damage", ""),
    #: A character was changed or removed while it had a roll open. For a hidden one, any unknown
    #: foe's roll counts.
    "character-changed": ("Characters changed during a roll", ""),
    #: The GM changed the pools or a shift while a roll waited for its nonce.
    "while-pending": ("Moves made while dice were in the air", ""),
    #: The table changed hands, so a player knows what was hidden until then.
    "hand-over": ("Changes of GM", ""),
    "removed": ("Players removed while awaited", ""),  #: The GM removed a player who was waited on.
    "secret-lost": ("Lost secrets", ""),  #: A hidden roll or DC can never be checked.
    "pending-throw": ("Unfinished throws", ""),  #: The log ends while a throw waits for its nonce.
    "acted-for": ("Moves made for a player", "The GM may stand in for a player."),
    #: The GM shut a window on a player who could still add a die.
    "closed-on": ("Players not waited for", "They lost their chance to add a die."),
    "marked-away": ("Players marked away", ""),  #: The GM marked away a player who was waited on.
    #: The host could have chosen the dice. The audit looks back 10,000 witnessed throws.
    "reused-nonce": ("A witness's number used twice", ""),
    #: The witness could have chosen the dice. The audit looks back as far.
    "reused-secret": ("A host's number used twice", ""),
    #: A witness's notes lack a throw that names them.
    "unnoted-nonce": ("Throws missing from a witness's notes", ""),
    #: The same, but the throw is put down to another device or to cleared notes.
    "notes-elsewhere": ("Throws whose notes are in another file", ""),
    #: The same, but the throw came after the notes were saved.
    "older-notes": ("Notes that are older than the log", ""),
    #: Loose notes, or another file, go further than this log. To tell an older copy from a cut,
    #: save an evidence file now.
    "older-copy": ("A log that may be an older copy", ""),
    #: A receipt key was declared after the first record.
    "key-changed": ("Changes of the host's signature", ""),
    "other-table": ("Notes from another game", ""),  #: They were not used.
    "imported-sum": ("Imported rolls that do not add up", ""),
    #: A roll from another tool has an impossible die.
    "imported-fault": ("Imported rolls in doubt", ""),
    "torn-tail": ("An unfinished last record", ""),  #: It was left out. A crash can cause this.
}
