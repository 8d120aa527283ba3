"""Reading a request's body or query."""

from functools import cache
from typing import IO, Any

from django.http import QueryDict
from rest_framework import parsers
from rest_framework.fields import empty
from rest_framework.serializers import Serializer, ValidationError

from annotation.writing import read_json

LARGEST_ID = 2**63 - 1


class JSONParser(parsers.JSONParser):
    def parse(self, stream: IO[bytes], media_type: Any = None, parser_context: Any = None) -> Any:
        return read_json(stream.read())


def validated(
    serializer_class: type[Serializer], data: Any, spare_fields: bool = False
) -> dict[str, Any]:
    """A misspelt field is refused, because ignoring it would quietly do something else."""
    serializer = _instance(serializer_class)
    fields, known = serializer.run_validation(data), serializer.fields
    if not spare_fields and (unknown := set(data) - {*known, "csrfmiddlewaretoken"}):
        fault = f"Unknown field. There are: {', '.join(known)}."
        raise ValidationError({name: [fault] for name in sorted(unknown)})
    if isinstance(data, QueryDict):  # DRF takes a flag that a form leaves out for an unticked box
        return {
            name: fields[name]
            for name in fields
            if name in data or known[name].default is not empty
        }
    return fields


@cache
def _instance(serializer_class: type[Serializer]) -> Serializer:
    """Validating changes nothing in it, and making one copies all its fields."""
    return serializer_class()
