"""Points discord.py at the stand-in, and refuses every other host.

As a script, it then runs `wealwoe` with the arguments that follow the stand-in's port.
"""

import socket
import sys

import discord
import yarl
from discord.gateway import DiscordWebSocket

HERE = "127.0.0.1"


def local_only(resolve):
    def getaddrinfo(host, *args, **more):
        if host != HERE:
            raise AssertionError(f"A test may reach only {HERE}, not {host}.")
        return resolve(host, *args, **more)

    return getaddrinfo


def aim(port, put=setattr):
    put(discord.http.Route, "BASE", f"http://{HERE}:{port}/api/v10")
    put(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"ws://{HERE}:{port}/gateway"))
    put(socket, "getaddrinfo", local_only(socket.getaddrinfo))


if __name__ == "__main__":
    from wealwoe_adapters.cli.main import main

    aim(sys.argv[1])
    main(sys.argv[2:], prog_name="wealwoe")
