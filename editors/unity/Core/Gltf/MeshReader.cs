using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Cityloom.Core
{
    /// <summary>glTF primitives as the submeshes of one mesh, in Unity's conventions.</summary>
    static class MeshReader
    {
        const int TriangleList = 4;
        const string LightmapSet = "TEXCOORD_1";

        /// <summary>With <paramref name="backs"/>, the faces' other sides.</summary>
        public static MeshData Read(
            Glb glb,
            string name,
            IReadOnlyList<(Json primitive, Surface surface)> parts,
            bool backs,
            bool hasLightmapUvs
        )
        {
            int CountOf(Json primitive) =>
                glb.Document["accessors"].At(primitive["attributes"]["POSITION"])["count"].Int;
            T[] Channel<T>(string attribute) =>
                new T[
                    parts.Any(part => !part.primitive["attributes"][attribute].IsNull)
                        ? parts.Sum(part => CountOf(part.primitive))
                        : 0
                ];

            var mesh = new MeshData
            {
                Name = name,
                Positions = Channel<Vector3>("POSITION"),
                Normals = Channel<Vector3>("NORMAL"),
                Tangents = Channel<Vector4>("TANGENT"),
                Uvs = Channel<Vector2>("TEXCOORD_0"),
                LightmapUvs = hasLightmapUvs ? Channel<Vector2>(LightmapSet) : Array.Empty<Vector2>(),
                Submeshes = new int[parts.Count][],
            };
            for (int part = 0, first = 0; part < parts.Count; part++)
            {
                var (primitive, surface) = parts[part];
                if (primitive["mode"].Number(TriangleList) != TriangleList)
                    throw new FormatException("it has points, lines or strips");
                int count = CountOf(primitive);
                CopyVertices(glb, primitive["attributes"], surface, backs ? -1 : 1, mesh, first, count);
                int[] indices = primitive["indices"].IsNull
                    ? Enumerable.Range(0, count).ToArray()
                    : glb.Integers(primitive["indices"]);
                if (indices.Length % 3 != 0 || indices.Any(index => index < 0 || index >= count))
                    throw new FormatException("its indices are damaged");
                for (int i = 0; i < indices.Length; i++)
                    indices[i] += first;
                // The mirror turns every face inside out, which a back is meant to be.
                for (int i = 0; i < indices.Length && !backs; i += 3)
                    (indices[i + 1], indices[i + 2]) = (indices[i + 2], indices[i + 1]);
                mesh.Submeshes[part] = indices;
                first += count;
            }
            return mesh;
        }

        static void CopyVertices(
            Glb glb,
            Json attributes,
            Surface surface,
            int facing,
            MeshData mesh,
            int first,
            int count
        )
        {
            float[] positions = glb.Floats(attributes["POSITION"]),
                normals = glb.Floats(attributes["NORMAL"]);
            float[] tangents = glb.Floats(attributes["TANGENT"]),
                uvs = glb.Floats(attributes["TEXCOORD_" + surface.UvSet]);
            float[] lightmap = mesh.LightmapUvs.Length > 0 ? glb.Floats(attributes[LightmapSet]) : null;
            for (int i = 0; i < count; i++)
            {
                mesh.Positions[first + i] = Coordinates.Point(positions, 3 * i);
                if (normals != null)
                    mesh.Normals[first + i] = facing * Unit(Coordinates.Point(normals, 3 * i));
                // The mirror also swaps the side on which the bitangent lies.
                if (tangents != null)
                    mesh.Tangents[first + i] = new Vector4(
                        facing * Unit(Coordinates.Point(tangents, 4 * i)),
                        -facing * tangents[4 * i + 3]
                    );
                else if (mesh.Tangents.Length > 0)
                    mesh.Tangents[first + i] = new Vector4(1, 0, 0, 1);
                if (lightmap != null)
                    mesh.LightmapUvs[first + i] = new Vector2(lightmap[2 * i], 1 - lightmap[2 * i + 1]);
                if (uvs == null)
                    continue;
                var uv = Vector2.Transform(new Vector2(uvs[2 * i], uvs[2 * i + 1]), surface.UvTransform);
                mesh.Uvs[first + i] = new Vector2(uv.X, 1 - uv.Y);
            }
        }

        static Vector3 Unit(Vector3 direction) =>
            direction == Vector3.Zero ? Vector3.UnitY : Vector3.Normalize(direction);
    }
}
