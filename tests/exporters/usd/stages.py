"""Reads and checks stages with USD alone."""

import numpy as np
from pxr import Sdf, Usd, UsdGeom, UsdShade, UsdValidation


def opened(path):
    """As it is on disk now, though an earlier file of its name may still be open."""
    if layer := Sdf.Layer.Find(str(path)):
        layer.Reload(force=True)
    return Usd.Stage.Open(str(path))


def prims(stage, schema=None):
    """Those inside instances too."""
    return [prim for prim in stage.Traverse(Usd.TraverseInstanceProxies()) if schema is None or prim.IsA(schema)]


def findings(path):
    """What all of USD's validators say, and each mesh's faults."""
    stage = opened(path)
    context = UsdValidation.ValidationContext(UsdValidation.ValidationRegistry().GetOrLoadAllValidators())
    found = [error.GetErrorAsString() for error in context.Validate(stage, Usd.TraverseInstanceProxies())]
    for mesh in map(UsdGeom.Mesh, prims(stage, UsdGeom.Mesh)):
        points = mesh.GetPointsAttr().Get()
        topology = mesh.GetFaceVertexIndicesAttr().Get(), mesh.GetFaceVertexCountsAttr().Get(), len(points)
        is_valid, reason = UsdGeom.Mesh.ValidateTopology(*topology)
        found += [] if is_valid else [f"{mesh.GetPath()}: {reason}"]
        if mesh.GetExtentAttr().Get() != UsdGeom.PointBased.ComputeExtent(points):
            found.append(f"{mesh.GetPath()} has a wrong extent")
    return found + [f"{prim.GetPath()} is no model" for prim in stage.Traverse() if _is_stray_model(prim)]


def _is_stray_model(prim):
    return prim.GetKind() in ("assembly", "group", "component") and not prim.IsModel()


def to_stage(prim):
    return np.array(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(Usd.TimeCode.Default()))


def surface_of(prim):
    return UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]


def triangles(path):
    """The corners, with y up, and the colours of all that has a material. Convex pieces have none."""
    stage, corners, colors = opened(path), [], []
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Z", 1)
    for mesh in map(UsdGeom.Mesh, prims(stage, UsdGeom.Mesh)):
        matrix = to_stage(mesh)
        points = (np.array(mesh.GetPointsAttr().Get()) @ matrix[:3, :3] + matrix[3, :3])[:, [0, 2, 1]] * [1, 1, -1]
        faces = np.array(mesh.GetFaceVertexIndicesAttr().Get()).reshape(-1, 3)
        subsets = UsdShade.MaterialBindingAPI(mesh).GetMaterialBindSubsets()
        for part, rows in [(one, np.array(one.GetIndicesAttr().Get())) for one in subsets] or [(mesh, slice(None))]:
            if part.GetPrim().HasAPI(UsdShade.MaterialBindingAPI):
                surface = surface_of(part.GetPrim())
                corners.append(points[faces[rows]])
                color = [*surface.GetInput("diffuseColor").Get(), surface.GetInput("opacity").Get()]
                colors.append(np.tile(color, (len(corners[-1]), 1)))
    return np.concatenate(corners), np.concatenate(colors)
