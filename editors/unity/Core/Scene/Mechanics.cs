using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Cityloom.Core
{
    /// <summary>The rigid bodies and joints of a hierarchy, from its things' extras.</summary>
    sealed class Mechanics
    {
        /// <summary>In kilograms, for a moving part that has no mass.</summary>
        const float DefaultMass = 1;

        /// <summary>In metres. Boxes that reach no further into each other only touch.</summary>
        const float Play = 0.01f;

        /// <summary>Each item's colliders as one box, in the shard's coordinates.</summary>
        readonly List<(PlannedObject owner, Vector3[] corners, Matrix4x4 place, Box around)> solids =
            new List<(PlannedObject, Vector3[], Matrix4x4, Box)>();

        public static bool IsMovable(PlannedObject one) => one.Kind != null && (IsLoose(one) || HasJoint(one));

        static bool HasJoint(PlannedObject thing) => !thing.Extras["cityloom_joint"].IsNull;

        static bool IsLoose(PlannedObject thing) => thing.Extras["cityloom_moves"].Flag && !HasJoint(thing);

        static bool IsItem(PlannedObject thing) => thing.Kind is "item" or "part";

        public static void AddTo(PlannedObject shard)
        {
            // A building's items are only compared with each other, and so are all that stand outside.
            foreach (var group in shard.Children.GroupBy(top => top.Kind == "building" ? top : shard).ToList())
            {
                var mechanics = new Mechanics();
                foreach (var top in group)
                    mechanics.Add(top, shard, Matrix4x4.Identity, null);
                mechanics.HoldWhatOverlaps();
            }
        }

        /// <summary><paramref name="whole"/> is the item that the parent is, or is a part of.</summary>
        void Add(PlannedObject thing, PlannedObject parent, Matrix4x4 above, PlannedObject whole)
        {
            if (IsMovable(thing))
                thing.Body = BodyOf(thing);
            if (HasJoint(thing))
                thing.Body.Joint = JointOf(thing, parent);
            if (IsMovable(thing) || parent.Moves)
                LetMove(thing);
            var place = thing.Matrix * above;
            whole = !IsItem(thing) ? null : IsLoose(thing) ? thing : whole ?? thing;
            if (whole != null && thing.BoundsOf(Role.Collider) is Box box)
            {
                var corners = box.Corners().Select(corner => Vector3.Transform(corner, place)).ToArray();
                solids.Add((whole, corners, place, Box.Around(corners)));
            }
            foreach (var child in thing.Children.Where(child => child.Kind != null).ToList())
                Add(child, thing, place, whole);
        }

        static PlannedBody BodyOf(PlannedObject thing) =>
            new PlannedBody { Mass = thing.Extras["cityloom_mass"].Float(DefaultMass) };

        /// <summary>Unity moves only convex colliders.</summary>
        static void LetMove(PlannedObject thing)
        {
            if (thing.BoundsOf(Role.Collider) == null && thing.BoundsOf(Role.Drawn) is Box box)
            {
                box.Size = Vector3.Max(box.Size, new Vector3(Play));
                thing.Children.Add(
                    new PlannedObject
                    {
                        Name = thing.Name + "_collider",
                        Role = Role.Collider,
                        Box = box,
                    }
                );
            }
            foreach (var one in thing.AndBelongings())
                (one.Moves, one.Occludes, one.IsConvex) = (true, false, one.Role == Role.Collider && one.Box == null);
        }

        static PlannedJoint JointOf(PlannedObject part, PlannedObject parent)
        {
            float Given(string key) => part.Extras["cityloom_joint_" + key].Float(0);
            var axis = Coordinates.Point(new[] { Given("axis_x"), Given("axis_y"), Given("axis_z") });
            float low = Given("low"),
                high = Given("high");
            var joint = new PlannedJoint
            {
                IsHinge = part.Extras["cityloom_joint"].Text == "hinge",
                Connected = MountIn(parent),
            };
            if (joint.IsHinge)
            {
                // A mirror reverses the sense of a turn, so the axis is reversed too, and the angles stay.
                (joint.Axis, joint.Low, joint.High) = (-axis, low * 180 / MathF.PI, high * 180 / MathF.PI);
                joint.IsLimited = Math.Max(-joint.Low, joint.High) < 180.01f;
                joint.ConnectedAnchor = part.Position;
            }
            else
            {
                (joint.Axis, joint.Low, joint.High, joint.IsLimited) = (axis, (low - high) / 2, (high - low) / 2, true);
                joint.ConnectedAnchor = Vector3.Transform(axis * (low + high) / 2, part.Matrix);
            }
            var other = Math.Abs(axis.Y) < 0.7f ? Vector3.UnitY : Vector3.UnitZ;
            joint.SecondaryAxis = Vector3.Normalize(other - Vector3.Dot(other, axis) * axis);
            return joint;
        }

        /// <summary>
        /// A body in the parent's coordinates. A joint with none would hang on the world, and stay behind when the
        /// result is moved. An item is its own, so that its parts do not collide with it.
        /// </summary>
        static PlannedObject MountIn(PlannedObject parent)
        {
            const string name = "Mount";
            var mount = IsItem(parent) ? parent : parent.Children.Find(one => one.Name == name && one.Body != null);
            if (mount == null)
                parent.Children.Add(mount = new PlannedObject { Name = name });
            if (mount.Body == null)
                (mount.Body = BodyOf(mount)).IsKinematic = true;
            return mount;
        }

        /// <summary>Physics would throw a book out of its shelf's box, or a chair out of its table's.</summary>
        void HoldWhatOverlaps()
        {
            foreach (var (owner, corners, place, around) in solids.Where(solid => IsLoose(solid.owner)))
            {
                owner.Body.IsKinematic |= solids.Any(other =>
                    other.owner != owner
                    && Vector3.Distance(around.Center, other.around.Center)
                        < (around.Size + other.around.Size).Length() / 2
                    && !AreApart(corners, other.corners, place)
                    && !AreApart(corners, other.corners, other.place)
                );
            }
        }

        /// <summary>Whether one of a frame's axes has a gap between the two.</summary>
        static bool AreApart(Vector3[] first, Vector3[] second, Matrix4x4 frame) =>
            new[] { Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ }.Any(own =>
            {
                var axis = Vector3.TransformNormal(own, frame);
                float Along(Vector3 point) => Vector3.Dot(point, axis);
                return first.Max(Along) < second.Min(Along) + Play || second.Max(Along) < first.Min(Along) + Play;
            });
    }
}
