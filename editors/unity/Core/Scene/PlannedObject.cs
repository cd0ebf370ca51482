using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Cityloom.Core
{
    /// <summary>What an object's mesh is for.</summary>
    public enum Role
    {
        /// <summary>It has none: it is a group, a marker or a light.</summary>
        Empty,
        Drawn,
        Collider,

        /// <summary>Boxes hidden inside walls, which only the baking of occlusion needs.</summary>
        Occluder,
    }

    public sealed class PlannedLight
    {
        /// <summary>sRGB.</summary>
        public Vector4 Color;

        /// <summary>In the pipeline's own unit.</summary>
        public float Intensity;

        public float Range;
    }

    /// <summary>
    /// A level of a LOD group, which is shown until the group is less than a share of the screen high.
    /// </summary>
    public sealed class PlannedLevel
    {
        public float ScreenHeight;
        public List<PlannedObject> Renderers;
    }

    /// <summary>A GameObject to make. Its place is from its parent, in Unity's coordinates.</summary>
    public sealed class PlannedObject
    {
        public string Name;
        public Vector3 Position,
            Scale = Vector3.One;
        public Quaternion Rotation = Quaternion.Identity;
        public readonly List<PlannedObject> Children = new List<PlannedObject>();

        public Role Role;
        public MeshData Mesh;
        public MaterialRecipe[] Materials = Array.Empty<MaterialRecipe>();
        public bool Occludes,
            IsBatched;

        /// <summary>Whether physics may move it, by itself or with a parent. It is then not static.</summary>
        public bool Moves;

        /// <summary>For a collider: a box in place of a mesh, or else whether the mesh counts as its hull.</summary>
        public Box? Box;
        public bool IsConvex;

        public PlannedBody Body;
        public PlannedLight Light;

        /// <summary>Its node in the parse tree, and its attributes or data as JSON. Either may be null.</summary>
        public string NodeId,
            Data;

        /// <summary>Empty unless it is a LOD group.</summary>
        public readonly List<PlannedLevel> Levels = new List<PlannedLevel>();

        internal Json Extras = Json.Null;

        /// <summary>In a hierarchy, what it stands for, such as "building". Null for a mesh or a mark.</summary>
        internal string Kind => Extras["cityloom_kind"].Text;

        /// <summary>From its own coordinates to its parent's.</summary>
        internal Matrix4x4 Matrix =>
            Matrix4x4.CreateScale(Scale)
            * Matrix4x4.CreateFromQuaternion(Rotation)
            * Matrix4x4.CreateTranslation(Position);

        /// <summary>It and its meshes, colliders and marks, without the things below it.</summary>
        internal IEnumerable<PlannedObject> AndBelongings() =>
            Children.Where(child => child.Kind == null).SelectMany(child => child.AndDescendants()).Prepend(this);

        /// <summary>The box along its axes around the meshes of a role among its belongings, if it has any.</summary>
        internal Box? BoundsOf(Role role)
        {
            IEnumerable<Vector3> Corners(PlannedObject one) =>
                one
                    .Children.Where(child => child.Kind == null)
                    .SelectMany(child => Corners(child).Select(corner => Vector3.Transform(corner, child.Matrix)))
                    .Concat(one.Role == role ? (one.Box ?? one.Mesh.Bounds).Corners() : Array.Empty<Vector3>());
            var corners = Corners(this).ToList();
            return corners.Count == 0 ? (Box?)null : Core.Box.Around(corners);
        }

        public IEnumerable<PlannedObject> AndDescendants() =>
            Children.SelectMany(child => child.AndDescendants()).Prepend(this);
    }
}
