"""The Owlbear Rodeo extension: its manifest, its pages, and any SDK that the host supplies."""

import os
import re
from importlib.metadata import version
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from wealwoe_adapters.server.access import OWLBEAR, Access
from wealwoe_adapters.server.pages import Pages
from wealwoe_adapters.text import marked_encoding

_BUNDLE = "npx esbuild @owlbear-rodeo/sdk --bundle --format=esm --minify --outfile=owlbear-sdk.js"
_SDK_BYTES = 5_000_000
_DEFAULT_EXPORT = re.compile(r"\bexport\s*(?:default\b|\{[^{}]*\bas default\b[^{}]*\})")


def routes(access: Access, sdk: str | os.PathLike[str] | None) -> list[BaseRoute]:
    """These go before `/static`. Only the extension's pages may be framed by Owlbear."""
    own: list[BaseRoute] = [
        Route("/owlbear/manifest.json", _manifest),
        Mount("/owlbear", Pages(access, "owlbear", OWLBEAR)),
    ]
    if sdk is None:
        return own
    module = _read_sdk(Path(sdk))

    async def send_sdk(request: Request) -> Response:
        return Response(module, media_type="text/javascript")

    return [Route("/static/owlbear/sdk.js", send_sdk), *own]


async def _manifest(request: Request) -> Response:
    """Any site may read it."""
    # Paths from the root: behind a proxy, the server does not know its own scheme.
    base = request.scope.get("root_path", "").rstrip("/")
    manifest = {
        "name": "wealwoe",
        "version": version("wealwoe"),
        "manifest_version": 1,
        "description": "One table of dice for your group, with every throw on the record.",
        "icon": f"{base}/static/icon.svg",
        "background_url": f"{base}/owlbear/background.html",
        "action": {
            "title": "wealwoe",
            "icon": f"{base}/owlbear/action.svg",
            "popover": f"{base}/owlbear/",
            "width": 400,
            "height": 700,
        },
    }
    return JSONResponse(manifest, headers={"access-control-allow-origin": "*"})


def _read_sdk(path: Path) -> str:
    def unusable(cause: str) -> ValueError:
        return ValueError(
            f"{path} cannot be used as the Owlbear Rodeo SDK: {cause}. The extension works without "
            f"one. To make the file, run\n  npm install @owlbear-rodeo/sdk@3 esbuild\n  {_BUNDLE}"
        )

    try:
        with path.open("rb") as file:
            saved = file.read(_SDK_BYTES + 1)
    except OSError as error:
        raise unusable((error.strerror or "it cannot be read").lower()) from None
    if len(saved) > _SDK_BYTES:
        raise unusable(f"it is over {_SDK_BYTES:,} bytes")
    module = saved.decode(marked_encoding(saved[:4]) or "utf-8", errors="replace")
    if "OBR_ROOM_GET_METADATA" not in module:
        raise unusable("it is not the whole SDK in one file")
    if "OBR_BROADCAST_SEND_MESSAGE" not in module:
        raise unusable("this version is too old to broadcast")
    if not _DEFAULT_EXPORT.search(module):
        raise unusable("it is cut short, or is not an ES module")
    return module
