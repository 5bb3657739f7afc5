"""Makes staff forms idempotent: one that is sent twice makes one change and gets one answer.

The macros in `staff/parts.html` give each form an idempotency key. A file lock serialises a
session's forms across server processes, and the last one that ended in a redirect is kept in a
file.
"""

import json
import secrets
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

from filelock import FileLock
from flask import Blueprint, Response, g, redirect, request, session
from flask.typing import ResponseReturnValue

from catalog.errors import CatalogError
from catalog.support.filesystem import cause
from catalog.web.context import library

_DUPLICATE_WINDOW_SECONDS = 60
"""A form that is sent again later than this counts as a new request."""
_RETENTION_SECONDS = 24 * 3600
_BLOCK_BYTES = 2**20


@dataclass(frozen=True)
class _Submission:
    digest: str
    answered: float
    location: str
    flashes: list[tuple[str, str]]


def install(blueprint: Blueprint) -> None:
    """Its hooks must run after the login and the CSRF token have been checked."""
    blueprint.add_app_template_global(lambda: secrets.token_urlsafe(12), "idempotency_key")
    blueprint.before_request(_replay_if_duplicate)
    blueprint.after_request(_save_response)
    blueprint.teardown_request(_release)


def _replay_if_duplicate() -> ResponseReturnValue | None:
    # Logging in or out changes the session itself, so its response cannot be replayed.
    if request.blueprint == "staff" or "idempotency_key" not in request.form:
        return None
    path, digest = _session_file(), _digest()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        g.form_lock = FileLock(path.with_suffix(".lock"))
        g.form_lock.acquire()
    except OSError as error:
        raise CatalogError(f"Cannot write to {path.parent}: {cause(error)}.") from error
    with suppress(OSError, ValueError):
        last = _Submission(**json.loads(path.read_bytes()))
        if last.digest == digest and time.time() < last.answered + _DUPLICATE_WINDOW_SECONDS:
            session["_flashes"] = last.flashes
            return redirect(last.location, 303)
    g.form_digest = digest
    return None


def _save_response(response: Response) -> Response:
    """The change is made by now, so a full disk must not turn its answer into an error."""
    if "form_digest" in g and response.location:
        path, now = _session_file(), time.time()
        last = _Submission(g.form_digest, now, response.location, session.get("_flashes", []))
        with suppress(OSError):
            path.write_text(json.dumps(asdict(last)))
            for old in path.parent.glob("*.json"):
                if old.stat().st_mtime < now - _RETENTION_SECONDS:
                    old.unlink()
                    old.with_suffix(".lock").unlink()
    return response


def _release(error: BaseException | None) -> None:
    if lock := g.pop("form_lock", None):
        lock.release()


def _session_file() -> Path:
    name = sha256(session["csrf_token"].encode()).hexdigest()
    return library().instance.jobs / "forms" / f"{name}.json"


def _digest() -> str:
    """A hash of the whole request. The key is not enough: Back restores a form with its old key."""
    uploads = [file for _, file in request.files.items(multi=True)]
    fields = request.path, list(request.form.items(multi=True)), [f.filename for f in uploads]
    digest = sha256(json.dumps(fields).encode())
    for file in uploads:
        while block := file.stream.read(_BLOCK_BYTES):
            digest.update(block)
        file.stream.seek(0)
    return digest.hexdigest()
