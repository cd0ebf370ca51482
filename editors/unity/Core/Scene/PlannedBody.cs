using System.Numerics;

namespace Cityloom.Core
{
    /// <summary>A Rigidbody to add.</summary>
    public sealed class PlannedBody
    {
        /// <summary>In kilograms.</summary>
        public float Mass;

        /// <summary>For one that joints hang on, or that would be pushed out of a neighbour.</summary>
        public bool IsKinematic;

        public PlannedJoint Joint;
    }

    /// <summary>A HingeJoint or a ConfigurableJoint to add, in the coordinates of the object that moves.</summary>
    public sealed class PlannedJoint
    {
        public bool IsHinge;

        /// <summary>It passes through the object's pivot.</summary>
        public Vector3 Axis;

        /// <summary>At right angles to <see cref="Axis"/>.</summary>
        public Vector3 SecondaryAxis;

        /// <summary>The body that it hangs on, and the pivot in that one's coordinates.</summary>
        public PlannedObject Connected;
        public Vector3 ConnectedAnchor;

        /// <summary>
        /// A hinge's degrees. A slide's metres are equal both ways, as Unity wants, so its connected anchor lies in the
        /// middle of its travel.
        /// </summary>
        public float Low,
            High;

        /// <summary>False for a hinge whose range Unity cannot hold, as it passes half a turn either way.</summary>
        public bool IsLimited;
    }
}
