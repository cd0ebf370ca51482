"""What Overture nests, and other files have as a column."""

from collections.abc import Mapping


def with_name(properties: Mapping[str, object]) -> Mapping[str, object]:
    """`names.primary` becomes `name`, unless there is one."""
    names = properties.get("names")
    if isinstance(names, dict) and properties.get("name") is None:
        return {**properties, "name": names.get("primary")}
    return properties
