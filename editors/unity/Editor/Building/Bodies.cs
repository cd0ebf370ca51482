using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Cityloom.Editing
{
    using Cityloom.Core;

    /// <summary>A plan's rigid bodies and joints, on objects that stand in their places already.</summary>
    static class Bodies
    {
        public static void Add(IReadOnlyDictionary<PlannedObject, GameObject> made)
        {
            var bodies = made
                .Keys.Where(one => one.Body != null)
                .ToDictionary(one => one, one => Body(made[one], one.Body));
            foreach (var one in bodies.Keys.Where(one => one.Body.Joint != null))
            {
                var planned = one.Body.Joint;
                var joint = planned.IsHinge ? Hinge(made[one], planned) : Slide(made[one], planned);
                joint.autoConfigureConnectedAnchor = false;
                joint.connectedBody = bodies[planned.Connected];
                joint.anchor = Vector3.zero;
                joint.axis = planned.Axis.ToUnity();
                joint.connectedAnchor = planned.ConnectedAnchor.ToUnity();
            }
        }

        static Rigidbody Body(GameObject made, PlannedBody planned)
        {
            var body = made.AddComponent<Rigidbody>();
            (body.isKinematic, body.mass) = (planned.IsKinematic, planned.Mass);
            return body;
        }

        static Joint Hinge(GameObject made, PlannedJoint planned)
        {
            var hinge = made.AddComponent<HingeJoint>();
            hinge.limits = new JointLimits { min = planned.Low, max = planned.High };
            hinge.useLimits = planned.IsLimited;
            return hinge;
        }

        static Joint Slide(GameObject made, PlannedJoint planned)
        {
            var slide = made.AddComponent<ConfigurableJoint>();
            slide.secondaryAxis = planned.SecondaryAxis.ToUnity();
            slide.xMotion = ConfigurableJointMotion.Limited;
            slide.yMotion = slide.zMotion = ConfigurableJointMotion.Locked;
            slide.angularXMotion = slide.angularYMotion = slide.angularZMotion = ConfigurableJointMotion.Locked;
            slide.linearLimit = new SoftJointLimit { limit = planned.High };
            return slide;
        }
    }
}
