"""Where Foundry VTT installs the module from. Neither file holds a secret."""

from functools import lru_cache

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from wealwoe_adapters.server.access import Access
from wealwoe_adapters.server.address import FOUNDRY_MANIFEST, FOUNDRY_ZIP


@lru_cache(maxsize=4)
def _zip(server: str) -> bytes:
    from wealwoe_adapters.bridges.foundry_module import as_zip

    return as_zip(server)


def routes(access: Access) -> list[BaseRoute]:
    def address(request: Request) -> str:
        """Foundry takes only whole URLs."""
        mounted_at = request.scope.get("root_path", "").rstrip("/")
        return str(access.public or f"{request.url.scheme}://{request.url.netloc}{mounted_at}/")

    def manifest(request: Request) -> Response:
        from wealwoe_adapters.bridges import foundry_module

        return JSONResponse(foundry_module.manifest(address(request)))

    def download(request: Request) -> Response:
        return Response(_zip(address(request)), media_type="application/zip")

    return [Route(FOUNDRY_MANIFEST, manifest), Route(FOUNDRY_ZIP, download)]
