"""A parameter is declared once, as a dataclass field. Options and their checks follow from it."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from catalog.errors import PluginError

T = TypeVar("T")

_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def parameter(default: T, help: str, *, low: float | None = None, high: float | None = None) -> T:
    """A field with help and an inclusive range. Annotate it with `Literal` to offer choices."""
    return dataclasses.field(default=default, metadata={"help": help, "low": low, "high": high})


@dataclass(frozen=True)
class Parameter:
    name: str
    type: type
    default: Any
    help: str = ""
    low: float | None = None
    high: float | None = None
    choices: tuple[Any, ...] = ()

    @property
    def range(self) -> str:
        """What it takes, in words."""
        if self.choices:
            return "one of " + ", ".join(map(str, self.choices))
        bounds = {"from": self.low, "up to" if self.low is None else "to": self.high}
        limits = (f"{word} {bound}" for word, bound in bounds.items() if bound is not None)
        return " ".join([_KINDS[self.type], *limits])

    def as_json(self) -> dict[str, Any]:
        """JSON has no infinity, so that is given as text, like any value that it lacks."""
        values = {name: _plain(getattr(self, name)) for name in ("default", "low", "high")}
        return vars(self) | values | {"type": self.type.__name__, "range": self.range}

    def read(self, given: object) -> Any:
        """The value that `given` spells, if it is in range."""
        text = str(given).strip()
        try:
            value = _TRUTH[text.lower()] if self.type is bool else self.type(text)
        except (KeyError, ValueError):
            value = None
        if value is None or not self._allows(value):
            raise PluginError(f"{self.name} must be {self.range}, not {given!r}.")
        return value

    def _allows(self, value: Any) -> bool:
        if self.choices:
            return value in self.choices
        if self.type is float and not math.isfinite(value):
            return False
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)


def _plain(value: object) -> object:
    is_plain = value is None or isinstance(value, int | str)
    return value if is_plain or (isinstance(value, float) and math.isfinite(value)) else str(value)


def parameters_of(declared: type) -> dict[str, Parameter]:
    """The fields of a dataclass that users can set: numbers, text, switches and choices."""
    if not dataclasses.is_dataclass(declared):
        return {}
    hints = get_type_hints(declared)
    found = {}
    for field in dataclasses.fields(declared):
        hint = hints[field.name]
        choices = get_args(hint) if get_origin(hint) is Literal else ()
        options = map(type, choices) if choices else get_args(hint) or (hint,)
        kind = next((option for option in options if option in _KINDS), None)
        if field.init and kind and get_origin(hint) not in (tuple, list, dict):
            details = {k: v for k, v in field.metadata.items() if k in ("help", "low", "high")}
            default = None if field.default is dataclasses.MISSING else field.default
            found[field.name] = Parameter(field.name, kind, default, choices=choices, **details)
    return found


def configure(declared: type[T], settings: Mapping[str, object]) -> T:
    """An instance made with those of the settings that are its parameters."""
    known = parameters_of(declared)
    return declared(
        **{key: known[key].read(value) for key, value in settings.items() if key in known}
    )
