using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using Cityloom.Core;

/// <summary>The core's objects as JSON. Long arrays are their bytes in base64.</summary>
static class Views
{
    public static Json Of(CityloomException error) =>
        error == null
            ? Json.Null
            : new Json
            {
                ["failure"] = error.Failure.ToString(),
                ["message"] = error.Message,
                ["diagnostics"] = Of(error.Diagnostics),
            };

    public static Json Of(IEnumerable<Diagnostic> all) =>
        Json.List(
            all.Select(found => new Json
            {
                ["severity"] = found.Severity,
                ["path"] = found.LocalPath,
                ["line"] = found.Line,
                ["text"] = found.ToString(),
            })
        );

    public static Json Of(Generation generation)
    {
        var phase = generation.Phase;
        return new Json
        {
            ["phase"] = phase.ToString(),
            ["status"] = generation.Status,
            ["progress"] = generation.Progress,
            ["job"] = generation.JobId,
            ["error"] = Of(generation.Error),
            ["diagnostics"] = Of(generation.Diagnostics),
            ["has_plan"] = generation.Plan != null,
            ["nodes"] =
                phase == Phase.Ready
                    ? Table(generation.Nodes, nodes => Json.List(nodes.Select(node => Of(node.Box, node.Id))))
                    : null,
        };
    }

    public static Json Of(Box box, string id = null) =>
        new()
        {
            ["id"] = id,
            ["center"] = Of(box.Center),
            ["base"] = Of(box.Base),
            ["size"] = Of(box.Size),
            ["rotation"] = Of(box.Rotation),
        };

    public static Json Of(ScenePlan plan) =>
        new()
        {
            ["root"] = Of(plan.Root),
            ["warnings"] = Of(plan.Warnings),
            ["materials"] = Table(plan.Materials.ToDictionary(material => material.Key), Of),
            ["meshes"] = Table(plan.Meshes.ToDictionary(mesh => mesh.Key), mesh => new Json
            {
                ["positions"] = Bytes(mesh.Positions),
                ["normals"] = Bytes(mesh.Normals),
                ["tangents"] = Bytes(mesh.Tangents),
                ["uvs"] = Bytes(mesh.Uvs),
                ["lightmap_uvs"] = Bytes(mesh.LightmapUvs),
                ["submeshes"] = Json.List(mesh.Submeshes.Select(Bytes)),
            }),
        };

    static Json Of(PlannedObject one) =>
        new()
        {
            ["name"] = one.Name,
            ["position"] = Of(one.Position),
            ["rotation"] = Of(one.Rotation),
            ["scale"] = Of(one.Scale),
            ["role"] = one.Role.ToString(),
            ["mesh"] = one.Mesh?.Key,
            ["materials"] = Json.List(one.Materials.Select(material => material.Key)),
            ["occludes"] = one.Occludes,
            ["batched"] = one.IsBatched,
            ["moves"] = one.Moves,
            ["box"] = one.Box is Box box ? Of(box) : null,
            ["convex"] = one.IsConvex,
            ["body"] = one.Body == null ? null : Of(one.Body),
            ["node"] = one.NodeId,
            ["data"] = one.Data,
            ["light"] =
                one.Light == null
                    ? null
                    : new Json
                    {
                        ["color"] = Of(one.Light.Color),
                        ["intensity"] = one.Light.Intensity,
                        ["range"] = one.Light.Range,
                    },
            ["levels"] = Json.List(
                one.Levels.Select(level => new Json
                {
                    ["height"] = level.ScreenHeight,
                    ["meshes"] = Json.List(level.Renderers.Select(renderer => renderer.Mesh.Key)),
                })
            ),
            ["children"] = Json.List(one.Children.Select(Of)),
        };

    static Json Of(PlannedBody body) =>
        new()
        {
            ["mass"] = body.Mass,
            ["kinematic"] = body.IsKinematic,
            ["joint"] = body.Joint is PlannedJoint joint
                ? new Json
                {
                    ["hinge"] = joint.IsHinge,
                    ["axis"] = Of(joint.Axis),
                    ["secondary"] = Of(joint.SecondaryAxis),
                    ["connected"] = joint.Connected.Name,
                    ["anchor"] = Of(joint.ConnectedAnchor),
                    ["limits"] = joint.IsLimited ? Json.List(joint.Low, joint.High) : null,
                }
                : null,
        };

    static Json Of(MaterialRecipe material) =>
        new()
        {
            ["name"] = material.Name,
            ["shader"] = material.Shader,
            ["queue"] = material.Queue,
            ["keywords"] = Json.List(material.Keywords),
            ["floats"] = Table(material.Floats, value => value),
            ["colors"] = Table(material.Colors, Of),
            ["textures"] = Table(material.Textures, texture => new Json
            {
                ["use"] = texture.Use.ToString(),
                ["file"] = texture.Source.File,
                ["wrap"] = $"{texture.Source.WrapU} {texture.Source.WrapV}",
            }),
        };

    static Json Of(Vector3 v) => Json.List(v.X, v.Y, v.Z);

    static Json Of(Vector4 v) => Json.List(v.X, v.Y, v.Z, v.W);

    static Json Of(Quaternion q) => Json.List(q.X, q.Y, q.Z, q.W);

    static string Bytes<T>(T[] values)
        where T : struct => Convert.ToBase64String(MemoryMarshal.AsBytes(values.AsSpan()));

    static Json Table<T>(Dictionary<string, T> values, Func<T, Json> view)
    {
        var table = new Json();
        foreach (var (key, value) in values)
            table[key] = view(value);
        return table;
    }
}
