"""The child process that reads real terrain for an invented town."""

from pathlib import Path

import numpy as np
from pydantic import BaseModel

from cityloom.sources.footprints.child import serve
from cityloom.sources.footprints.siting import RealTerrain
from cityloom.sources.footprints.survey import POINTS, SurveyRequest


def survey(request: SurveyRequest, folder: Path) -> BaseModel:
    """Put heights in the place of the points that it is given."""
    assert request.origin
    points = np.load(folder / POINTS)
    terrain = RealTerrain([(name, Path(path)) for name, path in request.terrain], request.origin)
    terrain.check_cover(points, "move output.origin, which is the town's south-west corner")
    np.save(folder / POINTS, terrain.heights(points))
    return request


if __name__ == "__main__":
    serve(survey)
