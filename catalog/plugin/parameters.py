"""Declares an algorithm's parameters as dataclass fields, and parses and checks their values."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from catalog.errors import PluginError

T = TypeVar("T")

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)
_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def parameter(default: T, help: str, *, low: float | None = None, high: float | None = None) -> T:
    """Declare a dataclass field that users can set with `--set NAME=VALUE`.

    Annotate the field as `int`, `float`, `bool` or `str`, or with `Literal` to offer choices.

    Args:
        default: The value if the user gives none.
        help: A sentence for users on what the parameter does.
        low: The least value allowed, if there is one.
        high: The greatest value allowed, if there is one.

    Returns:
        A `dataclasses.field`, typed as its value so that type checkers accept the assignment.
    """
    return dataclasses.field(default=default, metadata={"help": help, "low": low, "high": high})


@dataclass(frozen=True)
class Parameter:
    """A parameter's declaration, as read from its dataclass field."""

    name: str
    type: type
    default: Any
    help: str = ""
    low: float | None = None
    high: float | None = None
    choices: tuple[Any, ...] = ()

    @property
    def range(self) -> str:
        """The allowed values in words, such as "a whole number from 1 to 50"."""
        if self.choices:
            return "one of " + ", ".join(map(str, self.choices))
        bounds = {"from": self.low, "up to" if self.low is None else "to": self.high}
        limits = (f"{word} {bound}" for word, bound in bounds.items() if bound is not None)
        return " ".join([_TYPE_NAMES[self.type], *limits])

    def as_json(self) -> dict[str, Any]:
        """Values that JSON cannot express, such as infinity, are given as text."""
        values = {name: _json_value(getattr(self, name)) for name in ("default", "low", "high")}
        return vars(self) | values | {"type": self.type.__name__, "range": self.range}

    def parse(self, given: object) -> Any:
        """Convert text or a value to the parameter's type. Raises `PluginError` if not allowed."""
        text = str(given).strip()
        try:
            value = _BOOLEANS[text.lower()] if self.type is bool else self.type(text)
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


def _json_value(value: object) -> object:
    is_plain = value is None or isinstance(value, int | str)
    return value if is_plain or (isinstance(value, float) and math.isfinite(value)) else str(value)


def parameters_of(cls: type) -> dict[str, Parameter]:
    """The fields of a dataclass that users can set: numbers, text, switches and choices."""
    if not dataclasses.is_dataclass(cls):
        return {}
    hints = get_type_hints(cls)
    found = {}
    for field in dataclasses.fields(cls):
        hint = hints[field.name]
        choices = get_args(hint) if get_origin(hint) is Literal else ()
        options = map(type, choices) if choices else get_args(hint) or (hint,)
        kind = next((option for option in options if option in _TYPE_NAMES), None)
        if field.init and kind and get_origin(hint) not in (tuple, list, dict):
            details = {k: v for k, v in field.metadata.items() if k in ("help", "low", "high")}
            default = None if field.default is dataclasses.MISSING else field.default
            found[field.name] = Parameter(field.name, kind, default, choices=choices, **details)
    return found


def configure(cls: type[T], settings: Mapping[str, object]) -> T:
    """Instantiate a dataclass from settings, ignoring those that are not its parameters."""
    known = parameters_of(cls)
    return cls(**{key: known[key].parse(value) for key, value in settings.items() if key in known})
