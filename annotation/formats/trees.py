"""JSON and XML, parsed within limits."""

import io
import json
import re
from typing import Annotated, Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from pydantic import AfterValidator, BaseModel, ConfigDict

from annotation.errors import InputError
from annotation.writing import storable_text

MOST_LEVELS = 30
JSON_START = re.compile(r"\s*[\[{]")
Storable = Annotated[str, AfterValidator(storable_text)]


class Shape(BaseModel):
    """The part of another tool's JSON object that we use."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


def has_keys(text: str, *keys: str) -> bool:
    """Whether this is JSON with all of these keys somewhere, told without parsing it."""
    return bool(JSON_START.match(text)) and all(re.search(rf'"{key}"\s*:', text) for key in keys)


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError as error:
        raise InputError("its JSON is nested too deeply.") from error
    except ValueError as error:
        raise InputError(f"its JSON is damaged: {error}.") from error


def storable_json(value: Any, depth: int = 0) -> Any:
    """Check a value that is kept as its file gave it."""
    if depth > MOST_LEVELS:
        raise InputError(f"JSON can be nested at most {MOST_LEVELS} deep.")
    if isinstance(value, str):
        storable_text(value)
    elif isinstance(value, float) and value - value != 0:
        raise InputError(f"{value} is not a number.")
    elif isinstance(value, list | dict):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            storable_json(part, depth + 1)
    return value


def parse_xml(text: str) -> Element:
    depth = 0
    try:
        events = iterparse(io.StringIO(text.lstrip()), events=("start", "end"))
        for event, _ in events:
            depth += 1 if event == "start" else -1
            if depth > MOST_LEVELS:
                raise InputError(f"XML can be nested at most {MOST_LEVELS} deep.")
    except DefusedXmlException as error:
        raise InputError("XML that declares entities is not accepted.") from error
    except (ParseError, UnicodeError) as error:
        raise InputError(f"its XML is damaged: {error}.") from error
    return events.root
