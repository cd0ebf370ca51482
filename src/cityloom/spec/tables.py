"""What a user asks for. A spec is a TOML or JSON file, and the body of the API's requests for jobs."""

from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, WrapValidator, field_validator, model_validator

from cityloom.base import limits
from cityloom.geometry.globe import Origin
from cityloom.spec.edits import Attachment, Edit, ModelPath, NodeId, check_edits
from cityloom.spec.references import NAME, OWNER, Reference
from cityloom.spec.sources import Footprints, Grid, Object, Osm, SourceTable
from cityloom.spec.terrain import Terrain
from cityloom.spec.towns import Town
from cityloom.spec.values import (
    NOT_A_FLAG,
    Area,
    FileTable,
    GrammarText,
    KeyedError,
    Length,
    Name,
    Offset,
    ParamValue,
    PlaceOnEarth,
    RuleSource,
    Table,
)
from cityloom.spec.zoning import Zoning

#: The name of the grammar that `[models]` stands for.
MODELS_GRAMMAR = "[models]"
#: The same for the edits that have a `model`.
LANDMARKS_GRAMMAR = "[[edit]]"
#: What each cell of real ground is asked for.
GROUND_GOAL = "Ground"


class Grammar(Table):
    """A grammar's text, under the name that diagnostics give it. Without `files`, it reads the spec's."""

    name: Name
    source: GrammarText
    files: FileTable | None = None
    #: A grammar in a service's repository that this is a new text of, and in which the job finds no rules.
    replaces: Annotated[str, Field(pattern=f"^{OWNER}/{NAME}$")] | None = None

    @field_validator("name")
    @classmethod
    def _not_a_reference(cls, name: str) -> str:
        if Reference.parse(name) or name in (MODELS_GRAMMAR, LANDMARKS_GRAMMAR):
            raise ValueError(f"{name!r} could be another grammar's name: end it with '.py'")
        return name


def _check_entry(entry: object, _: object) -> Grammar | str:
    """Each kind is checked alone, so that an error does not list what both kinds would have wanted."""
    if not isinstance(entry, str):
        return Grammar.model_validate(entry)
    if not Reference.parse(entry):
        raise ValueError(f'{entry[:200]!r} is not opened here: send {{"name": …, "source": …}} or "owner/name"')
    return entry


class ModelFile(ModelPath):
    """One of a kit's models, which is chosen by its weight."""

    weight: Annotated[float, Field(gt=0, le=1e9), NOT_A_FLAG] = 1.0


class Models(Table):
    """A grid made of the user's own models."""

    plain: ModelFile | None = None
    edge: ModelFile | None = None
    corner: ModelFile | None = None
    small: Annotated[list[ModelFile], Field(max_length=limits.ASSETS)] = []
    big: Annotated[list[ModelFile], Field(max_length=limits.ASSETS)] = []
    margin: Length = 7.0
    ground: Offset | None = None
    scale: Annotated[float, Field(ge=1e-6, le=1e6), NOT_A_FLAG] | None = None

    @model_validator(mode="after")
    def _all_tiles_or_none(self) -> Self:
        missing = [key for key in ("plain", "edge", "corner") if getattr(self, key) is None]
        if 0 < len(missing) < 3:
            raise KeyedError(missing[0], "plain, edge and corner go together: give all three, or none")
        if missing and (self.margin != 7.0 or self.ground):
            raise ValueError("margin and ground describe tile models: give plain, edge and corner too")
        return self


class Interiors(Table):
    """Which buildings get an inside, and who must be able to walk it."""

    enabled: bool = False
    agent_diameter: Annotated[float, Field(ge=0.1, le=5), NOT_A_FLAG] = 0.6
    area: Area | None = None
    buildings: Annotated[list[NodeId], Field(max_length=limits.CHOSEN_BUILDINGS)] | None = None
    combine: Literal["floor", "room"] = "floor"

    @property
    def is_everywhere(self) -> bool:
        """Whether nothing narrows the choice. An empty list does, so taking out its last id furnishes no city."""
        return self.area is None and self.buildings is None

    @property
    def chosen(self) -> list[str]:
        """The ids that are in force."""
        return self.buildings if self.enabled and self.buildings else []


class Output(Table):
    """How the city is cut into shards and meshes, and what they hold."""

    region_size: Annotated[float, Field(gt=0, le=limits.REGION_METRES), NOT_A_FLAG] = 240.0
    vertex_limit: Annotated[int, Field(ge=4, le=limits.VERTICES), NOT_A_FLAG] = 65534
    profile: Literal["portable", "web"] = "portable"
    lods: bool = True
    lights: bool = False
    colliders: bool = False
    occluders: bool = False
    origin: PlaceOnEarth | None = None

    @property
    def place(self) -> Origin | None:
        return (self.origin[0], self.origin[1], self.origin[2]) if self.origin else None


class Spec(Table):
    """One job's whole input. A grammar is text or a repository's name: `load_spec` reads those in files."""

    seed: Annotated[int, Field(ge=-(2**63), lt=2**64), NOT_A_FLAG] = 0
    grammars: Annotated[
        list[Annotated[Grammar | str, WrapValidator(_check_entry)]], Field(max_length=limits.GRAMMARS)
    ] = []
    files: FileTable | None = None
    restrict: Annotated[list[RuleSource], Field(max_length=limits.GRAMMARS)] | None = None
    max_energy: Annotated[int, Field(ge=1, le=2**53), NOT_A_FLAG] | None = None
    grid: Grid | None = None
    object: Object | None = None
    footprints: Footprints | None = None
    osm: Osm | None = None
    town: Town | None = None
    terrain: Terrain | None = None
    zoning: Zoning | None = None
    models: Models | None = None
    attach: Annotated[list[Attachment], Field(max_length=limits.ATTACHMENTS)] = []
    edit: Annotated[list[Edit], Field(max_length=limits.EDITS), AfterValidator(check_edits)] = []
    params: Annotated[dict[Name, ParamValue], Field(max_length=limits.PARAMS)] = {}
    interiors: Interiors = Field(default_factory=Interiors)
    output: Output = Field(default_factory=Output)

    @field_validator("grammars")
    @classmethod
    def _distinct(cls, grammars: list[Grammar | str]) -> list[Grammar | str]:
        names = [entry.partition("@")[0].lower() if isinstance(entry, str) else entry.name for entry in grammars]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"{name!r} is listed twice")
        return grammars

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in KINDS) != 1:
            *others, last = (f"[{kind}]" for kind in KINDS)
            raise KeyedError("grid", f"a spec needs exactly one of {', '.join(others)} and {last}")
        if self.terrain and not self.subject.takes_terrain:
            raise KeyedError("terrain", f"needs [town], [osm] or [footprints], and not [{self.kind}]")
        if self.terrain:
            self.terrain.check_for(self.subject, self.output.origin is not None)
        if self.terrain and self.footprints and self.footprints.elevation:
            raise KeyedError("footprints.elevation", "cannot go with [terrain], which gives each building its ground")
        if self.zoning and self.object:
            raise KeyedError("zoning", "needs a city to lie over, and [object] makes none")
        if self.models and self.models.plain:
            if self.grid is None or self.grid.goal.casefold() != "tile":
                raise KeyedError("models.plain", 'tile models need a [grid] whose goal is "Tile"')
            if min(self.grid.width, self.grid.length) < 2:
                raise KeyedError("models.corner", "edge and corner models can only close a grid of at least 2 × 2")
            if 2 * self.models.margin >= self.grid.tile_size:
                raise KeyedError("models.margin", "must be less than half of grid.tile_size")
        self.subject.check_regions(self.output.region_size)
        return self

    @property
    def inline_grammars(self) -> list[Grammar]:
        """Those that come with their text."""
        return [entry for entry in self.grammars if isinstance(entry, Grammar)]

    @property
    def kind(self) -> str:
        """The name of its source's table."""
        return next(kind for kind in KINDS if getattr(self, kind) is not None)

    @property
    def subject(self) -> SourceTable:
        """That table."""
        subject: SourceTable = getattr(self, self.kind)
        return subject

    @property
    def has_ground(self) -> bool:
        """Whether its ground may lie at any height."""
        return self.terrain is not None or self.subject.lays_ground

    @property
    def goals(self) -> list[str]:
        """Those that its start shapes ask for."""
        return [*self.subject.goals, *[GROUND_GOAL] * self.has_ground]

    @property
    def edit_goals(self) -> list[str]:
        """Those that its edits give to nodes."""
        return list(dict.fromkeys(edit.goal for edit in self.edit if edit.goal))

    @property
    def region_size(self) -> float:
        """With ground, the nearest whole number of its cells."""
        size, cell = self.output.region_size, limits.CELL_METRES
        return max(1, int(size / cell + 0.5)) * cell if self.has_ground else size

    @property
    def file_tables(self) -> dict[str, Terrain | Zoning]:
        """The tables besides its source's whose `path` names files, by their keys."""
        tables = {"terrain": self.terrain, "zoning": self.zoning}
        return {key: table for key, table in tables.items() if table and table.paths}

    @property
    def reads_files(self) -> bool:
        """Whether its start shapes follow from any."""
        return bool(self.subject.paths or self.file_tables)

    @property
    def terrain_paths(self) -> list[str]:
        return self.terrain.paths if self.terrain else []


KINDS = [
    name
    for name, field in Spec.model_fields.items()
    if any(isinstance(option, type) and issubclass(option, SourceTable) for option in get_args(field.annotation))
]
