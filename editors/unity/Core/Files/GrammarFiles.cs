using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Cityloom.Core
{
    /// <summary>
    /// The models and images that a grammar reads, with the files that those name. All lie in or below one folder.
    /// </summary>
    sealed class GrammarFiles
    {
        static readonly Regex Readable = new Regex(
            @"\.(gltf|glb|bin|obj|mtl|stl|png|jpe?g|webp|bmp|gif|tiff?|dds|tga|[to]t[fc]|woff2?)\z",
            RegexOptions.IgnoreCase | RegexOptions.CultureInvariant
        );

        // Python's comments and long strings are matched only so that what is inside them is passed over.
        static readonly Regex Literal = new Regex(
            @"#.*|""""""[\s\S]*?""""""|'''[\s\S]*?'''|(?<joined>\+\s*)?(?<prefix>[fFrR]{0,2})(?<quote>[""'])(?<text>(?:\\.|[^\\\n])*?)\k<quote>"
        );

        static readonly Regex Import = new Regex(
            @"^from[ \t]+\.?(?<origin>\w[\w.]*)[ \t]+import\b",
            RegexOptions.Multiline
        );

        static readonly string[] ImageFolders = { "textures", "texture", "maps", "images" };

        /// <summary>Each file's path, by its name from the folder.</summary>
        public readonly SortedDictionary<string, string> Paths = new SortedDictionary<string, string>(
            StringComparer.Ordinal
        );

        /// <summary>
        /// Files that fit a path which the grammar computes, such as f"trees/{kind}.glb". It may not read them all.
        /// </summary>
        public readonly List<string> Candidates = new List<string>();

        readonly string folder;

        public GrammarFiles(string folder, string source = "")
        {
            this.folder = folder;
            foreach (Match literal in Literal.Matches(source))
            {
                string text = literal.Groups["text"].Value.Replace(@"\\", "/").Replace('\\', '/');
                bool isFormatted =
                    literal.Groups["prefix"].Value.ToLowerInvariant().Contains("f") && text.Contains("{");
                if (!IsModelOrImage(text))
                    continue;
                if (isFormatted || literal.Groups["joined"].Success)
                    Candidates.AddRange(Fitting((isFormatted ? "" : "{}") + text));
                else
                    Add(text);
            }
        }

        public static bool IsModelOrImage(string name) => Readable.IsMatch(name);

        /// <summary>False if there is no such file, which the service will say at the line that reads it.</summary>
        public bool Add(string reference)
        {
            string name = Find(reference);
            if (name == null || !IsModelOrImage(name))
                return false;
            if (Paths.ContainsKey(name))
                return true;
            string path = Paths[name] = Path.Combine(folder, name),
                beside = name.Substring(0, name.LastIndexOf('/') + 1);
            foreach (var spellings in References(path))
                _ = spellings.SelectMany(Places).Any(place => Add(beside + place));
            return true;
        }

        /// <summary>Adds the grammars that a text imports, and every file that those may read.</summary>
        public void AddImports(string source, string beside = "")
        {
            foreach (Match import in Import.Matches(source))
            {
                string name = Find(beside + import.Groups["origin"].Value.Replace('.', '/') + ".py");
                if (name == null || Paths.ContainsKey(name))
                    continue;
                string path = Paths[name] = Path.Combine(folder, name),
                    within = name.Substring(0, name.LastIndexOf('/') + 1),
                    text = Disk.ReadText(path);
                var read = new GrammarFiles(Path.GetDirectoryName(path), text);
                foreach (string file in read.Paths.Keys.Concat(read.Candidates))
                    Add(within + file);
                AddImports(text, within);
            }
        }

        /// <summary>For each file that a model names, the ways in which its name may be meant.</summary>
        static IEnumerable<IEnumerable<string>> References(string path)
        {
            switch (Path.GetExtension(path).ToLowerInvariant())
            {
                case ".gltf":
                case ".glb":
                    return GltfUris(path).Select(uri => new[] { Uri.UnescapeDataString(uri), uri });
                case ".obj":
                    return Statements(path, "mtllib")
                        .SelectMany(rest => Regex.Split(rest, @"(?i)(?<=\.mtl)""?\s+""?"))
                        .Select(name => new[] { name.Trim('"'), Path.GetFileNameWithoutExtension(path) + ".mtl" });
                case ".mtl":
                    // Options come before the name, which may itself have spaces.
                    return Statements(path, @"map_\w+|bump|norm|refl")
                        .Select(rest =>
                            Regex
                                .Matches(rest, @"\S+")
                                .Cast<Match>()
                                .Select(word => rest.Substring(word.Index).Trim('"'))
                        );
                default:
                    return Array.Empty<string[]>();
            }
        }

        static IEnumerable<string> Statements(string path, string keywords)
        {
            var statement = new Regex(
                $@"^\s*(?:#:\s*)?(?:{keywords})\s+(.*?)(?:\s+#[^.]*)?\s*$",
                RegexOptions.IgnoreCase | RegexOptions.CultureInvariant
            );
            return File.ReadLines(path)
                .Select(line => statement.Match(line))
                .Where(found => found.Success)
                .Select(found => found.Groups[1].Value)
                .ToList();
        }

        static IEnumerable<string> GltfUris(string path)
        {
            try
            {
                byte[] data = File.ReadAllBytes(path);
                var document = Glb.Is(data)
                    ? Glb.DocumentOf(data)
                    : Json.Parse(Encoding.UTF8.GetString(data).TrimStart('\uFEFF'));
                return document["buffers"]
                    .Items.Concat(document["images"].Items)
                    .Select(one => one["uri"].Text)
                    .Where(uri => uri != null && !uri.StartsWith("data:", StringComparison.Ordinal));
            }
            catch (Exception error) when (error is FormatException || error is ArgumentException)
            {
                return Array.Empty<string>(); // The service says what is wrong with it.
            }
        }

        /// <summary>
        /// Exporters write paths that hold on their own machine, so the service also looks in these places.
        /// </summary>
        static IEnumerable<string> Places(string reference)
        {
            string[] parts = reference.Split('/', '\\');
            string name = parts.Last();
            return Enumerable
                .Range(0, parts.Length)
                .Select(first => string.Join("/", parts.Skip(first)))
                .Concat(ImageFolders.Select(images => $"{images}/{name}"))
                .Concat(ImageFolders.Select(images => $"../{images}/{name}"));
        }

        /// <summary>
        /// A file's name as it is spelt on disk, in any letter case. Null if it is outside the folder or behind a link.
        /// </summary>
        string Find(string reference)
        {
            var steps = new List<string>();
            foreach (string step in reference.Split('/', '\\').Where(step => step != "."))
            {
                if (step != "..")
                    steps.Add(step);
                else if (steps.Count > 0)
                    steps.RemoveAt(steps.Count - 1);
                else
                    return null;
            }
            string path = folder;
            for (int i = 0; i < steps.Count; i++)
            {
                if (!Directory.Exists(path))
                    return null;
                var names = Directory
                    .GetFileSystemEntries(path)
                    .Select(Path.GetFileName)
                    .Where(name => Folded(name) == Folded(steps[i]))
                    .ToList();
                if (names.Count == 0)
                    return null;
                if (!names.Contains(steps[i]))
                    steps[i] = names[0];
                if (Disk.IsLink(path = Path.Combine(path, steps[i])))
                    return null;
            }
            return File.Exists(path) ? string.Join("/", steps) : null;
        }

        IEnumerable<string> Fitting(string template)
        {
            var pattern = new Regex(
                "^" + string.Join(".*", Regex.Split(Folded(template), @"\{[^}]*\}").Select(Regex.Escape)) + "$"
            );
            return Directory
                .EnumerateFiles(folder, "*", SearchOption.AllDirectories)
                .Select(path => Path.GetRelativePath(folder, path).Replace('\\', '/'))
                .Where(name => pattern.IsMatch(Folded(name)));
        }

        static string Folded(string name) => name.Normalize().ToLowerInvariant();
    }
}
