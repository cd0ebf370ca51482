using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;

namespace Cityloom.Core
{
    /// <summary>The objects of one of a result's GLB files, or of its export.</summary>
    sealed class LayerReader
    {
        /// <summary>
        /// Instances of a mesh with fewer vertices are combined, since an object for each would cost more than it
        /// spares. So are the lightest of the others, once a file's instances have taken so many objects.
        /// </summary>
        const int LeastSharedVertices = 64,
            MostSharingObjects = 4096;

        readonly ScenePlan plan;
        readonly Role fileRole;
        readonly bool hasLightmapUvs;
        readonly Glb glb;
        readonly int vertexLimit;
        readonly HashSet<int> sharingNodes = new HashSet<int>();
        readonly Surface[] surfaces;
        readonly MaterialRecipe[] materials;
        readonly Dictionary<string, MeshData> meshes = new Dictionary<string, MeshData>();

        LayerReader(ScenePlan plan, Result result, string path, Role role)
        {
            (this.plan, fileRole, glb) = (plan, role, new Glb(File.ReadAllBytes(result.PathOf(path))));
            hasLightmapUvs = result.HasLightmapUvs;
            string Beside(string uri) =>
                result.PathOf(
                    Path.GetRelativePath(
                            result.Folder,
                            Path.Combine(Path.GetDirectoryName(result.PathOf(path)), Uri.UnescapeDataString(uri))
                        )
                        .Replace('\\', '/')
                );
            var images = glb.Document["images"]
                .Items.ToDictionary(
                    image => image,
                    image =>
                        image["uri"].IsNull
                            ? result.SaveImage(glb.View(image["bufferView"].Int).ToArray())
                            : Beside(image["uri"].Text)
                );
            string Locate(Json image) =>
                images.TryGetValue(image, out string file) ? file : throw new FormatException("an image is missing");
            // The last is for primitives that name no material.
            surfaces = glb.Document["materials"]
                .Items.Append(Json.Null)
                .Select(one => new Surface(glb.Document, one, Locate))
                .ToArray();
            materials = new MaterialRecipe[surfaces.Length];
            vertexLimit = (int)result.Manifest["spec"]["output"]["vertex_limit"].Number(ushort.MaxValue - 1);
            ChooseSharingNodes();
        }

        void ChooseSharingNodes()
        {
            var heavy = glb.Document["nodes"]
                .Items.Select((node, index) => (node, index))
                .Where(one => !InstancesOf(one.node).IsNull && VerticesOf(one.node) >= LeastSharedVertices)
                .OrderByDescending(one => VerticesOf(one.node));
            int room = MostSharingObjects;
            foreach (var (node, index) in heavy)
            {
                if (CopiesOf(node) > room)
                    continue;
                room -= CopiesOf(node);
                sharingNodes.Add(index);
            }
        }

        static Json InstancesOf(Json node) => node["extensions"][Glb.Instancing]["attributes"];

        int CountOf(Json accessor) => glb.Document["accessors"].At(accessor)["count"].Int;

        int CopiesOf(Json node) => CountOf(InstancesOf(node).Members.Values.FirstOrDefault() ?? Json.Null);

        IReadOnlyList<Json> PrimitivesOf(Json node) => glb.Document["meshes"].At(node["mesh"])["primitives"].Items;

        int VerticesOf(Json node) => PrimitivesOf(node).Sum(primitive => CountOf(primitive["attributes"]["POSITION"]));

        public static List<PlannedObject> Read(ScenePlan plan, Result result, string path, Role role)
        {
            try
            {
                var reader = new LayerReader(plan, result, path, role);
                var document = reader.glb.Document;
                return document["scenes"][document["scene"].Int]["nodes"].Items.Select(reader.Object).ToList();
            }
            catch (Exception error)
                when (error is FormatException
                    || error is ArgumentException
                    || error is IndexOutOfRangeException
                    || error is OverflowException
                )
            {
                throw new CityloomException(
                    Failure.Damaged,
                    $"{path} cannot be read: {(error is FormatException ? error.Message : "it is damaged")}."
                );
            }
        }

        PlannedObject Object(Json index)
        {
            Json node = glb.Document["nodes"].At(index),
                extras = node["extras"];
            float[] Given(string key) => node[key].IsNull ? null : node[key].Floats;
            var made = Placed(node["name"].Text ?? "node", Given("translation"), Given("rotation"), Given("scale"), 0);
            if (!node["matrix"].IsNull)
                Decompose(Coordinates.Matrix(node["matrix"].Floats), made);
            (made.NodeId, made.Extras) = (extras["cityloom_node"].Text, extras);
            made.Children.AddRange(node["children"].Items.Select(Object));
            made.Light = Light(
                glb.Document["extensions"][Glb.Lights]["lights"].At(node["extensions"][Glb.Lights]["light"])
            );
            if (node["mesh"].IsNull || made.Kind != null)
                made.Data = DataOf(extras);
            if (node["mesh"].IsNull)
                return made;
            if (extras["cityloom_collider"].Text == "box")
                (made.Role, made.Box) = (Role.Collider, MeshOf(made.Name, PrimitivesOf(node), backs: false).Bounds);
            else if (InstancesOf(node).IsNull)
                Show(made, node);
            else if (sharingNodes.Contains(index.Int))
                made.Children.AddRange(Places(node, made.Name).Select(copy => Show(copy, node)));
            else
                made.Children.AddRange(Combined(node, made.Name));
            return made;
        }

        static void Decompose(Matrix4x4 matrix, PlannedObject made)
        {
            if (!Matrix4x4.Decompose(matrix, out made.Scale, out made.Rotation, out made.Position))
                throw new FormatException($"{made.Name} is sheared");
        }

        /// <summary>An export has colliders and occluders among what is drawn.</summary>
        Role RoleOf(Json node) =>
            !node["extras"]["cityloom_collider"].IsNull ? Role.Collider
            : node["name"].Text?.EndsWith("-occonly", StringComparison.Ordinal) == true
                && node["extras"]["cityloom_node"].IsNull
                ? Role.Occluder
            : fileRole;

        /// <summary>A node's instances in as few meshes as the vertex limit allows.</summary>
        IEnumerable<PlannedObject> Combined(Json node, string name)
        {
            var places = Places(node, name);
            int each = Math.Max(1, vertexLimit / Math.Max(1, VerticesOf(node)));
            for (int first = 0; first < places.Count; first += each)
                yield return Show(
                    new PlannedObject { Name = name },
                    node,
                    places.GetRange(first, Math.Min(each, places.Count - first))
                );
        }

        List<PlannedObject> Places(Json node, string name)
        {
            var instances = InstancesOf(node);
            float[] places = glb.Floats(instances["TRANSLATION"]),
                turns = glb.Floats(instances["ROTATION"]),
                scales = glb.Floats(instances["SCALE"]);
            return Enumerable.Range(0, CopiesOf(node)).Select(i => Placed(name, places, turns, scales, i)).ToList();
        }

        static PlannedObject Placed(string name, float[] places, float[] turns, float[] scales, int i) =>
            new PlannedObject
            {
                Name = name,
                Position = places == null ? Vector3.Zero : Coordinates.Point(places, 3 * i),
                Rotation = turns == null ? Quaternion.Identity : Coordinates.Rotation(turns, 4 * i),
                Scale = scales == null ? Vector3.One : new Vector3(scales[3 * i], scales[3 * i + 1], scales[3 * i + 2]),
            };

        /// <summary>With <paramref name="places"/>, its mesh has a copy of the node's at each.</summary>
        PlannedObject Show(PlannedObject made, Json node, List<PlannedObject> places = null)
        {
            var primitives = PrimitivesOf(node);
            var role = RoleOf(node);
            Dress(made, role, primitives, places, backs: false);
            made.Occludes =
                role != Role.Collider
                && node["extras"]["occlusion"].Text != "occludee"
                && primitives.All(primitive => surfaces[MaterialOf(primitive)].AlphaMode == "OPAQUE");
            // The Standard shader always culls backs, so they get a mesh of their own, which keeps both under the
            // limit.
            var twoSided = primitives.Where(primitive => surfaces[MaterialOf(primitive)].IsDoubleSided).ToList();
            if (plan.Pipeline == Pipeline.BuiltIn && twoSided.Count > 0)
                made.Children.Add(Dress(new PlannedObject { Name = "Backs" }, role, twoSided, places, backs: true));
            return made;
        }

        MeshData MeshOf(string name, IReadOnlyList<Json> primitives, bool backs)
        {
            // In the web profile a model's copies have many glTF meshes, which differ only in their ids for picking.
            string same =
                backs
                + string.Join(
                    "|",
                    primitives.Select(one =>
                        $"{one["indices"]} {one["material"]} "
                        + string.Join(" ", one["attributes"].Members.Where(attribute => attribute.Key[0] != '_'))
                    )
                );
            if (!meshes.TryGetValue(same, out var mesh))
            {
                var parts = primitives.Select(primitive => (primitive, surfaces[MaterialOf(primitive)])).ToList();
                mesh = meshes[same] = MeshReader.Read(glb, name, parts, backs, hasLightmapUvs);
            }
            return mesh;
        }

        PlannedObject Dress(
            PlannedObject made,
            Role role,
            IReadOnlyList<Json> primitives,
            List<PlannedObject> places,
            bool backs
        )
        {
            var mesh = MeshOf(made.Name, primitives, backs);
            (made.Role, made.Mesh) = (role, plan.Share(places == null ? mesh : mesh.RepeatedAt(places)));
            if (role != Role.Collider)
                made.Materials = primitives
                    .Select(MaterialOf)
                    .Select(i => materials[i] ??= plan.Share(surfaces[i]))
                    .ToArray();
            return made;
        }

        int MaterialOf(Json primitive) => (int)primitive["material"].Number(surfaces.Length - 1);

        PlannedLight Light(Json light) =>
            light.IsNull
                ? null
                : new PlannedLight
                {
                    Color = Coordinates.Srgb(
                        new Vector4(
                            light["color"][0].Float(1),
                            light["color"][1].Float(1),
                            light["color"][2].Float(1),
                            1
                        )
                    ),
                    Intensity = Shading.Intensity(light["intensity"].Float(1), plan.Pipeline),
                    Range = light["range"].Float(10),
                };

        static string DataOf(Json extras)
        {
            var data = new Json();
            foreach (var member in extras.Members.Where(member => member.Key != "cityloom_node"))
                data[member.Key] = member.Value;
            return data.Members.Count > 0 ? data.ToString() : null;
        }
    }
}
