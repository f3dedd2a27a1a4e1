"""What a frontend is sent, as classes. Their JSON, schemas and TypeScript all follow from them."""

from wealwoe.views.encoding import View, to_json, to_text
from wealwoe.views.rolls import Move, moves_of
from wealwoe.views.state import PROTOCOL, StateView, state_view, view_of

__all__ = [
    "PROTOCOL",
    "Move",
    "StateView",
    "View",
    "moves_of",
    "state_view",
    "to_json",
    "to_text",
    "view_of",
]
