using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Cityloom.Core
{
    /// <summary>All that a result becomes in Unity: the objects, and the assets that they use, each once.</summary>
    public sealed class ScenePlan
    {
        public readonly Pipeline Pipeline;
        public readonly PlannedObject Root = new PlannedObject { Name = "Generated" };
        public readonly List<Diagnostic> Warnings = new List<Diagnostic>();

        readonly Dictionary<string, MeshData> meshes = new Dictionary<string, MeshData>();
        readonly Dictionary<string, MaterialRecipe> materials = new Dictionary<string, MaterialRecipe>();

        public IReadOnlyCollection<MeshData> Meshes => meshes.Values;
        public IReadOnlyCollection<MaterialRecipe> Materials => materials.Values;

        public IEnumerable<TextureRecipe> Textures =>
            Materials
                .SelectMany(material => material.Textures.Values)
                .GroupBy(texture => texture.Key)
                .Select(same => same.First());

        public ScenePlan(Result result, Pipeline pipeline, CancellationToken stop = default)
        {
            Pipeline = pipeline;
            var shards = result.Export == null ? Combined(result) : Hierarchy(result);
            foreach (var shard in shards.Where(shard => shard.Children.Count > 0))
            {
                stop.ThrowIfCancellationRequested();
                Root.Children.Add(shard);
            }
            // Static batching copies a mesh for each object that shows it.
            foreach (var users in Root.AndDescendants().Where(one => one.Role == Role.Drawn).GroupBy(one => one.Mesh))
                users.First().IsBatched = users.Count() == 1 && !users.First().Moves;
        }

        internal MeshData Share(MeshData mesh) => meshes.TryAdd(mesh.Key, mesh) ? mesh : meshes[mesh.Key];

        internal MaterialRecipe Share(Surface surface)
        {
            var recipe = Shading.Material(surface, Pipeline);
            if (materials.TryAdd(recipe.Key, recipe) && surface.LacksATexture)
                Warn(
                    $"the material '{surface.Name}' maps its textures in different ways, so only those mapped as its first one are used"
                );
            return materials[recipe.Key];
        }

        IEnumerable<PlannedObject> Combined(Result result) =>
            result.Manifest["shards"].Items.Select(record => Shard(result, record));

        IEnumerable<PlannedObject> Hierarchy(Result result)
        {
            var records = result.Manifest["shards"].Items.ToDictionary(record => $"city_{RegionOf(record)}");
            var shards = LayerReader.Read(this, result, result.Export, Role.Drawn);
            var all = shards.SelectMany(shard => shard.AndDescendants()).ToList();
            bool collides = all.Any(one => one.Role == Role.Collider);
            if (!collides && all.Any(Mechanics.IsMovable))
                Warn("nothing gets a Rigidbody or a joint, since the result has no colliders");
            foreach (var shard in shards)
            {
                new LevelsOfDetail(records[shard.Name]).AddToThings(shard);
                if (collides)
                    Mechanics.AddTo(shard);
                shard.Name = $"Shard {RegionOf(records[shard.Name])}";
                yield return shard;
            }
        }

        static string RegionOf(Json record) => $"{record["region"][0]}_{record["region"][1]}";

        void Warn(string message) => Warnings.Add(new Diagnostic { Severity = "warning", Message = message });

        PlannedObject Shard(Result result, Json record)
        {
            var shard = new PlannedObject { Name = $"Shard {RegionOf(record)}" };
            var files = record["files"].Items.OrderBy(file => file["lod"].Int).ToLookup(file => file["layer"].Text);
            var markers = new PlannedObject { Name = "Markers and lights" };

            List<PlannedObject> Add(string name, Json file, Role role)
            {
                var group = new PlannedObject { Name = name };
                foreach (var one in LayerReader.Read(this, result, file["path"].Text, role))
                    (one.Mesh == null && one.Children.Count == 0 ? markers : group).Children.Add(one);
                if (group.Children.Count > 0)
                    shard.Children.Add(group);
                return group.AndDescendants().Where(one => one.Role == Role.Drawn).ToList();
            }

            var detail = new LevelsOfDetail(record);
            var levels = detail.Files.Select((file, level) => Add($"LOD {level}", file, Role.Drawn)).ToList();
            foreach (var file in files["interior"].Take(1))
            {
                // Only full detail has clear windows to see it through.
                var interior = Add("Interior", file, Role.Drawn);
                levels.FirstOrDefault()?.AddRange(interior);
            }
            foreach (var file in files["collider"])
                Add("Colliders", file, Role.Collider);
            foreach (var file in files["occluder"])
                Add("Occluders", file, Role.Occluder);
            if (markers.Children.Count > 0)
                shard.Children.Add(markers);

            detail.AddToShard(shard, levels);
            return shard;
        }
    }
}
