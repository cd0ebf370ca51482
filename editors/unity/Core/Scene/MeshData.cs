using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Security.Cryptography;

namespace Cityloom.Core
{
    /// <summary>
    /// A mesh as Unity has it: left-handed, clockwise from the front, and with v pointing up. A channel may be empty.
    /// </summary>
    public sealed class MeshData
    {
        public string Name;
        public Vector3[] Positions,
            Normals;
        public Vector4[] Tangents;
        public Vector2[] Uvs,
            LightmapUvs;

        /// <summary>For each material, three indices to a triangle.</summary>
        public int[][] Submeshes;

        string key;
        Box? bounds;

        internal Box Bounds => bounds ??= Box.Around(Positions);

        public bool NeedsLongIndices => Positions.Length > ushort.MaxValue;

        /// <summary>
        /// A file name that follows from the content, so that an asset is shared and never has to change.
        /// </summary>
        public string Key => key ??= Hash();

        /// <summary>One mesh with a copy of this at each place. No place may mirror it.</summary>
        internal MeshData RepeatedAt(IReadOnlyList<PlannedObject> places)
        {
            T[] Each<T>(T[] values, Func<T, int, T> inCopy)
            {
                var all = new T[values.Length * places.Count];
                for (int copy = 0, i = 0; copy < places.Count; copy++)
                    foreach (var value in values)
                        all[i++] = inCopy(value, copy);
                return all;
            }
            Vector3 Turned(Vector3 vector, int copy) => Vector3.Transform(vector, places[copy].Rotation);
            Vector3 Scaled(Vector3 vector, int copy) => Turned(vector * places[copy].Scale, copy);
            return new MeshData
            {
                Name = Name,
                Positions = Each(Positions, (point, copy) => Scaled(point, copy) + places[copy].Position),
                Normals = Each(Normals, (normal, copy) => Vector3.Normalize(Turned(normal / places[copy].Scale, copy))),
                Tangents = Each(
                    Tangents,
                    (one, copy) => new Vector4(Vector3.Normalize(Scaled(new Vector3(one.X, one.Y, one.Z), copy)), one.W)
                ),
                Uvs = Each(Uvs, (uv, _) => uv),
                LightmapUvs = Each(LightmapUvs, (uv, _) => uv),
                Submeshes = Array.ConvertAll(
                    Submeshes,
                    indices => Each(indices, (index, copy) => index + copy * Positions.Length)
                ),
            };
        }

        string Hash()
        {
            using var hash = IncrementalHash.CreateHash(HashAlgorithmName.SHA256);
            void Add<T>(T[] values)
                where T : struct
            {
                hash.AppendData(BitConverter.GetBytes(values.Length));
                hash.AppendData(MemoryMarshal.AsBytes(values.AsSpan()).ToArray());
            }
            Add(Positions);
            Add(Normals);
            Add(Tangents);
            Add(Uvs);
            if (LightmapUvs.Length > 0)
                Add(LightmapUvs);
            foreach (int[] indices in Submeshes)
                Add(indices);
            return "mesh-" + Disk.Hex(hash.GetHashAndReset().Take(10).ToArray());
        }
    }
}
