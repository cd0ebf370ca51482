using System;
using System.Linq;

namespace Cityloom.Core
{
    /// <summary>The form in which a result comes into the scene. These are options of the service's export.</summary>
    public sealed class Form
    {
        /// <summary>"building" or "item". Null is for combined meshes, which take none of the other options.</summary>
        public string By;

        /// <summary>The names of nodes to leave out.</summary>
        public string[] Without = Array.Empty<string>();

        public bool LightmapUvs;

        /// <summary>It asks for levels of detail and colliders if the result has them.</summary>
        internal string QueryFor(Json manifest)
        {
            var files = manifest["shards"].Items.SelectMany(shard => shard["files"].Items).ToList();
            bool Has(string layer) => files.Any(file => file["layer"].Text == layer);
            return Routes.Query(
                Without
                    .Select(name => ("without", name.Trim()))
                    .Append(("by", By))
                    .Append(("naming", "unity"))
                    .Append(("lods", files.Any(file => file["lod"].Int > 0) ? "true" : null))
                    .Append(("collider", Has("collider") ? "mesh" : null))
                    // Occluders divide each mesh in two, which is too many objects by item.
                    .Append(("occluders", By == "building" && Has("occluder") ? "true" : null))
                    .Append(("lightmap_uvs", LightmapUvs ? "true" : null))
                    .ToArray()
            );
        }

        internal Json ToJson() =>
            new Json
            {
                ["by"] = By,
                ["without"] = Json.List(Without),
                ["lightmap_uvs"] = LightmapUvs,
            };

        internal static Form FromJson(Json form) =>
            new Form
            {
                By = form["by"].Text,
                Without = form["without"].Texts,
                LightmapUvs = form["lightmap_uvs"].Flag,
            };
    }
}
