"""Immutable records that check their fields however they were made."""

from functools import cache
from typing import Annotated, Any, Self

import msgspec

from gdviz.common.errors import InputError

Finite = Annotated[float, msgspec.Meta(ge=-1e300, le=1e300)]
NonNegative = Annotated[float, msgspec.Meta(ge=0, le=1e300)]
Positive = Annotated[float, msgspec.Meta(gt=0, le=1e300)]
Whole = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
Count = Annotated[int, msgspec.Meta(ge=1, le=2**63 - 1)]


def conform(name: str, value: Any, kind: Any) -> Any:
    """`value` as the type `kind`, or an error that names the field."""
    try:
        return msgspec.convert(_plain(value), kind, strict=False)  # so that 1e6 is a count
    except msgspec.ValidationError as error:
        raise InputError(f"`{name}`: {error}") from None


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


_fields = cache(msgspec.structs.fields)


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """msgspec checks only what it decodes. A Record built in Python gets the same checks."""

    def __post_init__(self) -> None:
        for field in _fields(type(self)):
            value = getattr(self, field.name)
            if value is not field.default:
                self._settle(field.name, conform(field.name, value, field.type))

    def _settle(self, name: str, value: Any) -> None:
        msgspec.structs.force_setattr(self, name, value)

    def replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)
