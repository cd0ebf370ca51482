using System.Collections.Generic;
using System.Numerics;

namespace Cityloom.Core
{
    /// <summary>A turned box, in Unity's coordinates.</summary>
    public struct Box
    {
        public Vector3 Center,
            Size;
        public Quaternion Rotation;

        /// <summary>The middle of its base, where an attachment stands.</summary>
        public Vector3 Base => Center - Vector3.Transform(new Vector3(0, Size.Y / 2, 0), Rotation);

        internal static Box Around(IEnumerable<Vector3> points)
        {
            Vector3 low = new Vector3(float.PositiveInfinity),
                high = new Vector3(float.NegativeInfinity);
            foreach (var point in points)
                (low, high) = (Vector3.Min(low, point), Vector3.Max(high, point));
            return new Box
            {
                Center = (low + high) / 2,
                Size = high - low,
                Rotation = Quaternion.Identity,
            };
        }

        internal IEnumerable<Vector3> Corners()
        {
            for (int i = 0; i < 8; i++)
            {
                var shares = new Vector3(i & 1, i >> 1 & 1, i >> 2) - new Vector3(0.5f);
                yield return Center + Vector3.Transform(Size * shares, Rotation);
            }
        }
    }

    /// <summary>
    /// From the city's right-handed coordinates to Unity's left-handed ones: x is negated, so a front stays +Z.
    /// </summary>
    public static class Coordinates
    {
        public static Vector3 Point(float[] xyz, int first = 0) =>
            new Vector3(-xyz[first], xyz[first + 1], xyz[first + 2]);

        public static Quaternion Rotation(float[] xyzw, int first = 0) =>
            Quaternion.Normalize(new Quaternion(xyzw[first], -xyzw[first + 1], -xyzw[first + 2], xyzw[first + 3]));

        /// <summary>A glTF node's matrix, which is stored column by column.</summary>
        internal static Matrix4x4 Matrix(float[] m) =>
            new Matrix4x4(m[0], -m[1], -m[2], 0, -m[4], m[5], m[6], 0, -m[8], m[9], m[10], 0, -m[12], m[13], m[14], 1);

        /// <summary>A node's scope or extent, which the API gives as an origin, axes and a size.</summary>
        public static Box BoxOf(Json scope)
        {
            Vector3 x = Point(scope["axes"][0].Floats),
                y = Point(scope["axes"][1].Floats),
                z = Point(scope["axes"][2].Floats);
            var size = new Vector3(scope["size"][0].Float(0), scope["size"][1].Float(0), scope["size"][2].Float(0));
            // The box's own x is mirrored too, or its axes would be no rotation.
            var axes = new Matrix4x4(-x.X, -x.Y, -x.Z, 0, y.X, y.Y, y.Z, 0, z.X, z.Y, z.Z, 0, 0, 0, 0, 1);
            return new Box
            {
                Center = Point(scope["origin"].Floats) + (x * size.X + y * size.Y + z * size.Z) / 2,
                Size = size,
                Rotation = Quaternion.Normalize(Quaternion.CreateFromRotationMatrix(axes)),
            };
        }

        /// <summary>
        /// Where a box's centre is from its pivot, which is given as a share of each side from the lowest corner.
        /// </summary>
        public static Vector3 CenterFromPivot(Vector3 size, Vector3 pivot) => size * (new Vector3(0.5f) - pivot);

        /// <summary>
        /// Where a goal's result stands from the pivot. It is always built on the middle of its base.
        /// </summary>
        public static Vector3 BaseFromPivot(Vector3 size, Vector3 pivot) =>
            CenterFromPivot(size, pivot) - new Vector3(0, size.Y / 2, 0);

        /// <summary>glTF's colours are linear, and Unity takes most of its own as sRGB.</summary>
        internal static Vector4 Srgb(Vector4 linear) =>
            new Vector4(Srgb(linear.X), Srgb(linear.Y), Srgb(linear.Z), linear.W);

        internal static float Srgb(float linear) =>
            linear <= 0.0031308f ? 12.92f * linear : 1.055f * System.MathF.Pow(linear, 1 / 2.4f) - 0.055f;
    }
}
