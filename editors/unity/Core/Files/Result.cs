using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Threading;
using System.Threading.Tasks;

namespace Cityloom.Core
{
    /// <summary>A result in a folder: its manifest, and the files that a scene is made from.</summary>
    public sealed class Result
    {
        const int NewestFormat = 2,
            DownloadsAtOnce = 4;

        /// <summary>The service makes a whole export before it sends the first byte.</summary>
        const double ExportSeconds = 600;

        static readonly string[] Layers = { "exterior", "interior", "collider", "occluder" };

        public readonly string Folder;
        public readonly Json Manifest;

        /// <summary>The GLB of a hierarchy that stands in for the shards' files, or null.</summary>
        public string Export { get; private set; }

        public bool HasLightmapUvs { get; private set; }

        /// <summary>Opens a download, or what <c>cityloom generate</c> wrote.</summary>
        public Result(string folder)
            : this(folder, Json.Parse(Disk.ReadText(Path.Combine(folder, "manifest.json")))) { }

        Result(string folder, Json manifest)
        {
            if (manifest["format"].Int > NewestFormat)
                throw new CityloomException(
                    Failure.Damaged,
                    "This result is of a newer format than the package reads. Update the package."
                );
            (Folder, Manifest) = (folder, manifest);
        }

        public string PathOf(string name) => Disk.Inside(Folder, name);

        /// <summary>
        /// Checks every hash, and does not fetch again what is there. Progress is the share of the bytes.
        /// </summary>
        public static async Task<Result> Download(
            Client client,
            string job,
            string folder,
            Action<float> progress = null,
            CancellationToken stop = default
        )
        {
            string files = Routes.JobPath(job) + "/files/";
            var result = new Result(folder, await client.Session.Call("GET", files + "manifest.json", null, stop));
            var wanted = result.Wanted().Select(file => (file, path: result.PathOf(file["path"].Text))).ToArray();
            long total = wanted.Sum(one => one.file["bytes"].Long),
                done = 0;
            int taken = -1;

            async Task Work()
            {
                for (int next; (next = Interlocked.Increment(ref taken)) < wanted.Length; )
                {
                    var (file, path) = wanted[next];
                    try
                    {
                        await Fetch(client.Session, files, file, path, stop);
                    }
                    catch
                    {
                        Interlocked.Exchange(ref taken, wanted.Length);
                        throw;
                    }
                    progress?.Invoke((float)Interlocked.Add(ref done, file["bytes"].Long) / total);
                }
            }

            await Task.WhenAll(Enumerable.Range(0, DownloadsAtOnce).Select(_ => Task.Run(Work)));
            Directory.CreateDirectory(folder);
            File.WriteAllText(Path.Combine(folder, "manifest.json"), result.Manifest.ToString());
            return result;
        }

        /// <summary>Has the service export it as one hierarchy.</summary>
        public static async Task<Result> DownloadExport(
            Client client,
            string job,
            string folder,
            Form form,
            CancellationToken stop = default
        )
        {
            string path = Routes.JobPath(job);
            var manifest = await client.Session.Call("GET", path + "/files/manifest.json", null, stop);
            var result = new Result(folder, manifest) { Export = "export.glb", HasLightmapUvs = form.LightmapUvs };
            await client.Session.Download(
                path + "/export" + form.QueryFor(manifest),
                result.PathOf(result.Export),
                stop,
                ExportSeconds
            );
            return result;
        }

        /// <summary>
        /// Saves an image from inside the export under the result's own name for it, so that its materials are the same
        /// assets in every form.
        /// </summary>
        internal string SaveImage(byte[] image)
        {
            using var algorithm = SHA256.Create();
            string hash = Disk.Hex(algorithm.ComputeHash(image));
            var file =
                Manifest["files"].Items.FirstOrDefault(one => one["sha256"].Text == hash)
                ?? throw new FormatException("an image is none of the result's");
            string path = PathOf(file["path"].Text);
            Directory.CreateDirectory(Path.GetDirectoryName(path));
            File.WriteAllBytes(path, image);
            return path;
        }

        IEnumerable<Json> Wanted()
        {
            var shards = Manifest["shards"].Items;
            var textures = new HashSet<string>(shards.SelectMany(shard => shard["shared"].Texts));
            return shards
                .SelectMany(shard => shard["files"].Items)
                .Where(file => Layers.Contains(file["layer"].Text))
                .Concat(Manifest["files"].Items.Where(file => textures.Contains(file["path"].Text)))
                .GroupBy(file => file["path"].Text)
                .Select(same => same.First());
        }

        static async Task Fetch(Session session, string files, Json file, string path, CancellationToken stop)
        {
            string name = file["path"].Text,
                hash = file["sha256"].Text;
            if (File.Exists(path) && Disk.Sha256(path) == hash)
                return;
            // What a bucket sends may be damaged. Without the redirect, the API checks the file and mends it.
            foreach (string query in new[] { "", "?redirect=false" })
            {
                await session.Download(files + Routes.EscapePath(name) + query, path + ".part", stop);
                if (Disk.Sha256(path + ".part") != hash)
                    continue;
                Disk.Move(path + ".part", path);
                return;
            }
            File.Delete(path + ".part");
            throw new CityloomException(Failure.Damaged, $"{name} arrived damaged twice. Try again later.");
        }
    }
}
