using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Cityloom.Editing
{
    using Cityloom.Core;

    /// <summary>Makes a plan's objects. This and <see cref="Attachments"/> are all that change a scene.</summary>
    static class SceneEdit
    {
        public static CityloomResult Place(CityloomGenerator generator, Generation generation)
        {
            AssetLibrary.Save(generation.Plan);
            CityloomResult result = null;
            AsOneStep("Generate " + generator.name, () =>
            {
                var earlier = generator.Result;
                AddChild(generator.transform, generation.Plan.Root.Name, root =>
                {
                    result = root.AddComponent<CityloomResult>();
                    (result.address, result.jobId) = (generation.Address, generation.JobId);
                    var objects = new Dictionary<PlannedObject, GameObject>();
                    Fill(root, generation.Plan.Root, generator, generation.Plan.Pipeline, objects);
                    Bodies.Add(objects);
                });
                Attachments.Replace(generator, result, generation.Nodes);
                if (earlier != null)
                    Undo.DestroyObjectImmediate(earlier.gameObject);
            });
            return result;
        }

        /// <summary>One step of Undo, which is taken back at once if it fails.</summary>
        public static void AsOneStep(string name, Action edit)
        {
            Undo.IncrementCurrentGroup();
            int group = Undo.GetCurrentGroup();
            try
            {
                edit();
                Undo.SetCurrentGroupName(name);
                Undo.CollapseUndoOperations(group);
            }
            catch
            {
                Undo.RevertAllDownToGroup(group);
                throw;
            }
        }

        /// <summary>Undo is told of the child once it is whole, so that Redo brings all of it back.</summary>
        public static void AddChild(Transform parent, string name, Action<GameObject> fill)
        {
            var child = Child(parent, name);
            try
            {
                fill(child);
            }
            catch
            {
                Object.DestroyImmediate(child);
                throw;
            }
            Undo.RegisterCreatedObjectUndo(child, name);
        }

        static GameObject Child(Transform parent, string name)
        {
            var child = new GameObject(name) { layer = parent.gameObject.layer };
            child.transform.SetParent(parent, false);
            return child;
        }

        static void Fill(
            GameObject made,
            PlannedObject planned,
            CityloomGenerator generator,
            Pipeline pipeline,
            Dictionary<PlannedObject, GameObject> objects
        )
        {
            objects[planned] = made;
            made.transform.localPosition = planned.Position.ToUnity();
            made.transform.localRotation = planned.Rotation.ToUnity();
            made.transform.localScale = planned.Scale.ToUnity();
            if (planned.Role == Role.Collider)
                Collide(made, planned);
            else if (planned.Role != Role.Empty)
                Draw(made, planned);
            if (planned.Light != null)
                Pipelines.AddLight(made, planned.Light, pipeline);
            if (planned.NodeId != null)
            {
                var node = made.AddComponent<CityloomNode>();
                (node.id, node.data) = (planned.NodeId, planned.Data ?? "");
            }
            if (generator.markStatic && !planned.Moves)
                GameObjectUtility.SetStaticEditorFlags(made, FlagsOf(planned));
            foreach (var child in planned.Children)
                Fill(Child(made.transform, child.Name), child, generator, pipeline, objects);
            if (planned.Levels.Count == 0)
                return;
            var group = made.AddComponent<LODGroup>();
            group.SetLODs(
                planned
                    .Levels.Select(level => new LOD(
                        level.ScreenHeight,
                        level.Renderers.Select(one => objects[one].GetComponent<Renderer>()).ToArray()
                    ))
                    .ToArray()
            );
            group.RecalculateBounds();
        }

        static void Collide(GameObject made, PlannedObject planned)
        {
            if (planned.Box is Box box)
            {
                var collider = made.AddComponent<BoxCollider>();
                (collider.center, collider.size) = (box.Center.ToUnity(), box.Size.ToUnity());
            }
            else
            {
                var collider = made.AddComponent<MeshCollider>();
                (collider.convex, collider.sharedMesh) = (planned.IsConvex, AssetLibrary.Load(planned.Mesh));
            }
        }

        static void Draw(GameObject made, PlannedObject planned)
        {
            made.AddComponent<MeshFilter>().sharedMesh = AssetLibrary.Load(planned.Mesh);
            var renderer = made.AddComponent<MeshRenderer>();
            renderer.sharedMaterials = Array.ConvertAll(planned.Materials, material => AssetLibrary.Load(material));
            if (planned.Role == Role.Occluder)
            {
                // Baking sees only renderers that are on. The walls hide these in the editor, and players leave them
                // out.
                made.tag = "EditorOnly";
                renderer.shadowCastingMode = ShadowCastingMode.Off;
            }
        }

        static StaticEditorFlags FlagsOf(PlannedObject planned) =>
            (
                planned.Role == Role.Drawn
                    ? StaticEditorFlags.OccludeeStatic | StaticEditorFlags.ReflectionProbeStatic
                    : 0
            )
            | (planned.Mesh?.LightmapUvs.Length > 0 ? StaticEditorFlags.ContributeGI : 0)
            | (planned.Occludes ? StaticEditorFlags.OccluderStatic : 0)
            | (planned.IsBatched ? StaticEditorFlags.BatchingStatic : 0);
    }
}
