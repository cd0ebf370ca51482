using System;
using System.Collections.Generic;
using UnityEngine;

namespace Cityloom
{
    /// <summary>A prefab to put at every node of a name or an ontology path.</summary>
    [Serializable]
    public sealed class Attachment
    {
        [Tooltip("A name such as Door, or a path such as House/Door, which is every Door somewhere below a House.")]
        public string nodes = "";

        public GameObject prefab;

        [Tooltip("From the middle of the node's base, along its axes.")]
        public Vector3 offset;

        [Tooltip("Degrees, from the node's axes.")]
        public Vector3 rotation;
    }

    /// <summary>What gets a GameObject of its own.</summary>
    public enum Grouping
    {
        Combined,
        ByBuilding,
        ByItem,
    }

    /// <summary>
    /// An object below which the editor puts a result. It only holds settings, and does nothing in a player.
    /// A click on its result selects it, so that a building moves whole and not as one mesh of one level of detail.
    /// </summary>
    [DisallowMultipleComponent, SelectionBase]
    public abstract class CityloomGenerator : MonoBehaviour
    {
        [Tooltip(
            "Combined meshes draw fastest. By Building gives each building an object at its own pivot. By Item does so for rooms and furniture too, with rigid bodies and joints."
        )]
        public Grouping objects;

        [Tooltip("Names of nodes to leave out, such as Tree. It needs By Building or By Item.")]
        public List<string> without = new List<string>();

        [Tooltip("A second UV set, for baking light. It needs By Building or By Item.")]
        public bool lightmapUVs;

        [Tooltip(
            "Marks what is generated as static, for batching, occlusion and reflection probes. Turn it off for a thing that moves."
        )]
        public bool markStatic = true;

        public List<Attachment> attachments = new List<Attachment>();

        /// <summary>What was last generated, or null.</summary>
        public CityloomResult Result
        {
            get
            {
                foreach (Transform child in transform)
                {
                    if (child.TryGetComponent(out CityloomResult result))
                        return result;
                }
                return null;
            }
        }
    }
}
