using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Cityloom.Core
{
    /// <summary>The LOD groups of one shard. A level gives way once the next one's error is too small to see.</summary>
    sealed class LevelsOfDetail
    {
        // On 1080 lines with a 60° field, a metre of error covers 4 pixels at this distance, as in the result's
        // tileset.
        const float MetresPerError = 234,
            ViewHeightPerMetre = 1.1547f;
        const int CoarseLevel = 2;

        /// <summary>The shard's exterior at each level. Levels that come out the same share one file.</summary>
        public readonly List<Json> Files;

        readonly List<Json> exteriors;
        readonly Vector3 shardSides;

        public LevelsOfDetail(Json record)
        {
            exteriors = record["files"]
                .Items.Where(file => file["layer"].Text == "exterior")
                .OrderBy(file => file["lod"].Int)
                .ToList();
            Files = exteriors.GroupBy(file => file["path"].Text).Select(same => same.First()).ToList();
            if (!record["bounds"].IsNull)
                shardSides = Box.Around(record["bounds"].Items.Select(end => Coordinates.Point(end.Floats))).Size;
        }

        public void AddToShard(PlannedObject shard, List<List<PlannedObject>> levels) =>
            Add(shard, levels, Files, shardSides, 0);

        /// <summary>Gives each thing of a hierarchy a group of its own.</summary>
        public void AddToThings(PlannedObject shard)
        {
            foreach (var top in shard.Children)
            {
                // What a lower level lacks may have become a part of the thing above it, so it must outlast that one's
                // change of level.
                float across = top.BoundsOf(Role.Drawn)?.Size.Length() ?? shardSides.Length();
                foreach (var thing in top.AndDescendants().Where(one => one.Kind != null))
                {
                    float grace = thing == top ? shardSides.Length() : across;
                    if (thing.BoundsOf(Role.Drawn) is Box bounds)
                        Add(thing, MeshesOf(thing), exteriors, bounds.Size, grace);
                }
            }
        }

        /// <summary>By level. What has no level, as an interior has none, belongs to the first.</summary>
        static List<List<PlannedObject>> MeshesOf(PlannedObject thing)
        {
            var levels = thing
                .Children.Where(child => child.Kind == null)
                .SelectMany(child =>
                    child.AndDescendants().Select(one => (one, level: child.Extras["cityloom_lod"].Int))
                )
                .Prepend((one: thing, level: 0))
                .Where(found => found.one.Role == Role.Drawn)
                .ToLookup(found => found.level, found => found.one);
            return Enumerable.Range(0, levels.Max(level => level.Key) + 1).Select(i => levels[i].ToList()).ToList();
        }

        /// <summary>A group with fewer levels than the shard is culled, <paramref name="grace"/> metres late.</summary>
        void Add(PlannedObject group, List<List<PlannedObject>> levels, List<Json> files, Vector3 sides, float grace)
        {
            foreach (var simplified in levels.Skip(1).SelectMany(level => level))
                simplified.Occludes = false;
            if (Math.Max(files.Count, levels.Count) < 2)
                return;
            float size = Longest(sides),
                height = 1;
            for (int level = 0; level < levels.Count; level++)
            {
                // Unity measures from the group's centre, and wants each height below the one before.
                float margin = level + 1 < levels.Count ? sides.Length() / 2 : grace;
                float distance =
                    level + 1 < files.Count ? MetresPerError * ErrorOf(files[level + 1]) + margin
                    : level + 1 < levels.Count ? size / (ViewHeightPerMetre * height)
                    : float.PositiveInfinity;
                height = Math.Min(size / (ViewHeightPerMetre * distance), 0.95f * height);
                group.Levels.Add(new PlannedLevel { ScreenHeight = height, Renderers = levels[level] });
            }
        }

        /// <summary>
        /// The coarse level also makes glass, metal and what glows plain, which a file's error leaves out. So it counts
        /// as a twentieth of the shard's size, up to a metre, even where no face has moved.
        /// </summary>
        float ErrorOf(Json file) =>
            Math.Max(
                file["error"].Float(0),
                file["lod"].Int >= CoarseLevel ? Math.Min(Longest(shardSides) / 20, 1) : 0
            );

        static float Longest(Vector3 sides) => Math.Max(sides.X, Math.Max(sides.Y, sides.Z));
    }
}
