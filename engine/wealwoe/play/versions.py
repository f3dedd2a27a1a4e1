"""The version of the rules. docs/rules.md says what each one corrected.

The audit decides old records again, so a correction that changes a command's events raises the
version, and keeps the old reading for a `state.rules_version` below it.
"""

from wealwoe.errors import NewerLog

RULES_VERSION = 3


def known_rules(version: int) -> int:
    if version > RULES_VERSION:
        raise NewerLog(f"This game is played by version {version} of the rules")
    return version
