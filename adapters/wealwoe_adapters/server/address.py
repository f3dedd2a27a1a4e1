"""The address at which players reach the server, which a proxy may hide from it."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.types import Scope

HOST = re.compile(r"(?:[a-z0-9._-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?")

FOUNDRY_MANIFEST, FOUNDRY_ZIP = "/foundry/module.json", "/foundry/wealwoe.zip"

_OWN_FILES = (FOUNDRY_MANIFEST, FOUNDRY_ZIP, "/openapi.json")
_DEFAULT_PORT = {"http": ":80", "https": ":443"}
_PATH = re.compile(r"(?:/(?!\.+(?:/|$))[A-Za-z0-9._~-]+)*")
# Under one of these, a path could not be told from one whose prefix a proxy has taken off.
_OWN_PATHS = ("tables", "static", "owlbear", "schemas", "systems", "health", "ready", "metrics")


class PublicUrl(NamedTuple):
    """`path` is empty, or starts with a slash and ends without one."""

    origin: str
    path: str

    def __str__(self) -> str:
        return f"{self.origin}{self.path}/"

    @property
    def host(self) -> str:
        return self.origin.partition("://")[2]

    def place(self, scope: Scope) -> Scope:
        """The request under this path, whether or not the proxy took the path off."""
        mounted_at = scope.get("root_path") or self.path
        route = scope["path"]
        # A server may well be under /foundry, and these files can be told from its other routes.
        if f"{route}/".startswith(f"{mounted_at}/") and route not in _OWN_FILES:
            route = route.removeprefix(mounted_at)
        return {**scope, "root_path": self.path, "path": self.path + route}


def parse_public_url(given: str) -> PublicUrl:
    parts = urlsplit(given.strip())
    host, path = parts.netloc.lower(), parts.path.rstrip("/")
    plain = HOST.fullmatch(host) and _PATH.fullmatch(path) and not (parts.query or parts.fragment)
    if parts.scheme not in _DEFAULT_PORT or not plain:
        raise ValueError(
            "The public URL must be like https://example.org or https://example.org:8443/dice, "
            "in ASCII, with no user, query or fragment."
        )
    if (first := path[1:].partition("/")[0]) in _OWN_PATHS:
        raise ValueError(f"/{first} is one of the server's own routes. Give it another path.")
    return PublicUrl(tidy_origin(f"{parts.scheme}://{host}"), path)


def tidy_origin(given: str) -> str:
    """An origin as a browser sends it."""
    if given == "*":
        return given
    parts = urlsplit(given.strip().lower())
    if not (parts.scheme and HOST.fullmatch(parts.netloc)) or parts.path.strip("/") or parts.query:
        raise ValueError(
            f"{given!r} is not an origin. Give a scheme and a host, such as https://vtt.example."
        )
    return f"{parts.scheme}://{parts.netloc.removesuffix(_DEFAULT_PORT.get(parts.scheme, ''))}"
