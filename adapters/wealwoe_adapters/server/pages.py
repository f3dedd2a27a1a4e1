"""The browser's files. They are public: any site may load them, and none holds a secret."""

import os
from collections.abc import Iterable
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from wealwoe_adapters.server.access import Access

STATIC = Path(__file__).parent.parent / "web" / "static"

# Windows takes types from its registry, which often calls a script plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".ts": "text/plain"}


class Pages(StaticFiles):
    """`framers` are origins that may frame these pages, beside the allowed ones."""

    def __init__(self, access: Access, folder: str = "", framers: Iterable[str] = ()) -> None:
        super().__init__(directory=STATIC / folder, html=True, check_dir=False)
        self._access, self._framers = access, tuple(framers)

    async def check_config(self) -> None:
        """A folder that is not there is only a 404."""

    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        response = super().file_response(full_path, stat_result, scope, status_code)
        if kind := _TYPES.get(Path(full_path).suffix):
            response.headers["content-type"] = f"{kind}; charset=utf-8"
        response.headers.update(
            {
                "content-security-policy": self._access.page_policy(
                    HTTPConnection(scope), self._framers
                ),
                "access-control-allow-origin": "*",
                "cross-origin-resource-policy": "cross-origin",
                "cache-control": "no-cache",
            }
        )
        return response
