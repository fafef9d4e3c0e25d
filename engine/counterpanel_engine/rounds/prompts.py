"""Renders the prompt templates. A missing name is an error."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


def fenced(material: str) -> str:
    """The fence is longer than any run of quotes in the material, which therefore cannot close it."""
    material = material.strip("\n")
    fence = '"' * max([3, *(len(run) + 1 for run in re.findall('"+', material))])
    return f"{fence}\n{material}\n{fence}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("counterpanel_resources", "prompts"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["fenced"] = fenced
    return environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.jinja").render(values).strip()
