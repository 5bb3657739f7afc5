"""Routes for the owner's logo and static files, and a stylesheet made from the `colour` setting."""

from flask import Blueprint, Response, abort, send_from_directory

from catalog.web.context import library, reader

_Colour = tuple[float, ...]
_BLACK, _WHITE = (0, 0, 0), (1, 1, 1)
# With these luminances, links have a contrast above 4.5 on every background in catalog.css.
_MAX_LUMINANCE_IN_LIGHT_MODE, _MIN_LUMINANCE_IN_DARK_MODE = 0.11, 0.45
_CACHE_SECONDS = 300

blueprint = Blueprint("branding", __name__)


@blueprint.get("/logo")
def logo() -> Response:
    folder, name = library().instance.folder, reader().settings.logo
    response = send_from_directory(folder, name, max_age=_CACHE_SECONDS)
    # An SVG may style itself, but not run scripts.
    response.headers["Content-Security-Policy"] = (
        "default-src 'none'; style-src 'unsafe-inline'; sandbox"
    )
    return response


@blueprint.get("/own/<path:name>")
def own(name: str) -> Response:
    """Styles, fonts and images for the owner's templates, from `static` in the instance folder."""
    return send_from_directory(library().instance.static, name, max_age=_CACHE_SECONDS)


@blueprint.get("/theme.css")
def theme() -> Response:
    """A separate stylesheet, since the content security policy allows no inline style."""
    if not (colour := reader().settings.colour):
        abort(404)
    light, dark = accents(colour)
    css = f":root {{ --accent-light: {light}; --accent-dark: {dark}; }}\n"
    response = Response(css, mimetype="text/css")
    response.cache_control.max_age = _CACHE_SECONDS
    return response


def accents(colour: str) -> tuple[str, str]:
    """The colour for light pages and for dark ones, shaded just enough to be read as text."""
    given = tuple(channel / 255 for channel in bytes.fromhex(colour[1:]))
    light = next(c for c in _shades(given, _BLACK) if _luminance(c) <= _MAX_LUMINANCE_IN_LIGHT_MODE)
    dark = next(c for c in _shades(given, _WHITE) if _luminance(c) >= _MIN_LUMINANCE_IN_DARK_MODE)
    return _hex(light), _hex(dark)


def _shades(start: _Colour, end: _Colour) -> list[_Colour]:
    pairs = list(zip(start, end, strict=True))
    return [tuple(a + (b - a) * step / 50 for a, b in pairs) for step in range(51)]


def _luminance(colour: _Colour) -> float:
    """WCAG's relative luminance."""
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return float(0.2126 * r + 0.7152 * g + 0.0722 * b)


def _hex(colour: _Colour) -> str:
    return "#" + bytes(round(255 * channel) for channel in colour).hex()
