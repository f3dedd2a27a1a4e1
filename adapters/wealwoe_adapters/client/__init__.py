"""A seat at a served table, from Python. It reconnects, witnesses and signs."""

from wealwoe_adapters.client.link import Disconnected
from wealwoe_adapters.client.seat import Client

__all__ = ["Client", "Disconnected"]
