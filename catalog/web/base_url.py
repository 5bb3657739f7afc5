"""WSGI middleware that mounts the site at the `base_url` setting, trusting no forwarded header."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from catalog.errors import CatalogError
from catalog.library import Catalog


@dataclass
class BaseUrlMiddleware:
    app: WSGIApplication
    library: Catalog
    base_url: str = ""
    """The last valid value, so that a mistake in the settings does not move the site."""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with suppress(CatalogError):  # The app reports faulty settings itself.
            self.base_url = self.library.settings().base_url
        if base_url := self.base_url:
            _mount(environ, base_url)
        return self.app(environ, start_response)


def _mount(environ: WSGIEnvironment, base_url: str) -> None:
    """Some proxies take the prefix off the path and some leave it on. Both work."""
    base = urlsplit(base_url.rstrip("/"))
    path = environ.get("SCRIPT_NAME", "") + environ.get("PATH_INFO", "")
    if f"{path}/".startswith(f"{base.path}/"):
        environ["PATH_INFO"] = path.removeprefix(base.path) or "/"
    environ |= {"SCRIPT_NAME": base.path, "HTTP_HOST": base.netloc, "wsgi.url_scheme": base.scheme}
