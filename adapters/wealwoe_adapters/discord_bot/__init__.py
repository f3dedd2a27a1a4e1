"""The Discord bot: a channel is a table, and a member is a seat. It needs the extra `discord`.

It plays in the server's rooms, with or without a port. Members' commands only append to the log,
and the channel is drawn from the log, so neither a crash nor a browser leaves it behind.
"""

from wealwoe_adapters.extras import require

require("discord", extra="discord")
require("starlette", extra="discord")
