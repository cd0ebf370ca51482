"""What a user asks for. A spec is a TOML or JSON file, and the body of the API's requests for jobs."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from cityloom import limits
from cityloom.diagnostics import Diagnostic, did_you_mean
from cityloom.errors import InputError


def _refuse_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false")
    return value


def _check_param(value: object) -> object:
    if isinstance(value, int | float) and not abs(value) <= 2**53:
        raise ValueError("must be a finite number, at most 2**53 in size")
    if isinstance(value, str) and len(value.encode()) > limits.TEXT_LENGTH:
        raise ValueError(f"must be at most {limits.TEXT_LENGTH:,} bytes long")
    if not isinstance(value, int | float | str):
        raise ValueError("must be a number, a string, true or false")
    return value


def _check_source(source: str) -> str:
    if len(source.encode()) > limits.GRAMMAR_BYTES:
        raise ValueError(f"a grammar may hold at most {limits.GRAMMAR_BYTES:,} bytes")
    return source


_NOT_A_FLAG = BeforeValidator(_refuse_flag)
Name = Annotated[str, Field(min_length=1, max_length=200)]
ParamValue = Annotated[bool | int | float | str, BeforeValidator(_check_param)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Grammar(_Table):
    """A grammar's text, under the name that diagnostics give it."""

    name: Name
    source: Annotated[str, AfterValidator(_check_source)]


class Grid(_Table):
    """A city of `width` × `length` square tiles."""

    width: Annotated[int, Field(ge=1, le=limits.GRID_SIDE), _NOT_A_FLAG]
    length: Annotated[int, Field(ge=1, le=limits.GRID_SIDE), _NOT_A_FLAG]
    tile_size: Annotated[float, Field(ge=0.1, le=1000), _NOT_A_FLAG] = 60.0
    goal: Name = "Tile"
    big_share: Annotated[float, Field(ge=0, le=1), _NOT_A_FLAG] = 0.5

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if self.width * self.length > limits.TILES:
            raise ValueError(f"width × length is {self.width * self.length:,} tiles, and the limit is {limits.TILES:,}")
        return self


class Interiors(_Table):
    """Reserved: only `enabled = false` is accepted."""

    enabled: bool = False

    @model_validator(mode="before")
    @classmethod
    def _not_built(cls, table: Any) -> Any:
        if isinstance(table, dict) and (table.get("enabled") or {"agent_diameter", "area"} & table.keys()):
            raise ValueError("interiors are not available in this version")
        return table


class Output(_Table):
    """How the city is cut into shards and meshes."""

    region_size: Annotated[float, Field(gt=0, le=10_000), _NOT_A_FLAG] = 240.0
    vertex_limit: Annotated[int, Field(ge=4, le=limits.VERTICES), _NOT_A_FLAG] = 65534
    profile: Literal["portable", "web"] = "portable"
    lods: bool = False

    @field_validator("profile", "lods")
    @classmethod
    def _not_built(cls, value: str | bool) -> str | bool:
        if value == "web":
            raise ValueError('the "web" profile is not available in this version')
        if value is True:
            raise ValueError("levels of detail are not available in this version")
        return value


class Spec(_Table):
    """One job's whole input. Its grammars are text: `cityloom.specfile` reads those that a file names."""

    seed: Annotated[int, Field(ge=-(2**63), lt=2**64), _NOT_A_FLAG] = 0
    grammars: Annotated[list[Grammar], Field(max_length=limits.GRAMMARS)] = []
    max_energy: Annotated[int, Field(ge=1, le=2**53), _NOT_A_FLAG] | None = None
    grid: Grid
    params: Annotated[dict[Name, ParamValue], Field(max_length=limits.PARAMS)] = {}
    interiors: Interiors = Field(default_factory=Interiors)
    output: Output = Field(default_factory=Output)

    @model_validator(mode="before")
    @classmethod
    def _not_built(cls, table: Any) -> Any:
        for key in ("object", "footprints", "restrict"):
            if isinstance(table, dict) and key in table:
                raise ValueError(f"{key!r} is not available in this version")
        return table

    @field_validator("grammars", mode="before")
    @classmethod
    def _only_text(cls, entries: Any) -> Any:
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, str):
                raise ValueError(f'{entry[:200]!r} is not opened here: send {{"name": …, "source": …}} instead')
        return entries

    @field_validator("grammars")
    @classmethod
    def _distinct(cls, grammars: list[Grammar]) -> list[Grammar]:
        names = [grammar.name for grammar in grammars]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"{name!r} is listed twice")
        return grammars

    @model_validator(mode="after")
    def _shards_within_limits(self) -> Self:
        side = self.region_tiles
        shards = -(-self.grid.width // side) * -(-self.grid.length // side)
        tiles = min(side, self.grid.width) * min(side, self.grid.length)
        if shards > limits.SHARDS:
            raise ValueError(f"output.region_size makes {shards:,} shards, and the limit is {limits.SHARDS:,}")
        if tiles > limits.TILES_PER_SHARD:
            raise ValueError(
                f"output.region_size puts {tiles:,} tiles in a shard, and the limit is {limits.TILES_PER_SHARD:,}"
            )
        return self

    @property
    def region_tiles(self) -> int:
        """A region's side in tiles: the whole number nearest to `region_size`, and at least one."""
        return max(1, int(self.output.region_size / self.grid.tile_size + 0.5))


def parse_spec(table: object, file: str = "") -> Spec:
    """Check a spec's decoded TOML or JSON, and raise an InputError that names each bad key."""
    try:
        return Spec.model_validate(table)
    except ValidationError as error:
        raise InputError(*(_explain(problem, file) for problem in error.errors()[:50])) from None


def _explain(problem: Mapping[str, Any], file: str) -> Diagnostic:
    place, kind, given = problem["loc"], problem["type"], problem["input"]
    message, hint = problem["msg"].removeprefix("Value error, ").replace("Input should", "must"), ""
    if kind == "extra_forbidden":
        message, hint = "unknown key", _suggest_key(place)
    elif kind == "missing":
        message = "this key is required"
    elif kind == "model_type":
        message = "must be a table"
    elif kind != "value_error" and isinstance(given, str | int | float):
        message += f", not {given!r:.60}"
    return Diagnostic("error", message, file, key=".".join(f"{part!s:.60}" for part in place), hint=hint)


def _tables(model: type[BaseModel]) -> dict[str, type[BaseModel]]:
    return {
        key: kind
        for key, field in model.model_fields.items()
        for kind in (field.annotation, *get_args(field.annotation))
        if isinstance(kind, type) and issubclass(kind, _Table)
    }


def _suggest_key(place: tuple[str | int, ...]) -> str:
    *path, key = (part for part in place if isinstance(part, str))
    model: type[BaseModel] = Spec
    for part in path:
        model = _tables(model)[part]
    if key in Spec.model_fields:
        return "it belongs at the top, before the first table"
    for name, table in _tables(Spec).items():
        if key in table.model_fields and name != "grammars":
            return f"it belongs in [{name}]"
    return did_you_mean(key, model.model_fields) or f"the keys here are {', '.join(model.model_fields)}"
