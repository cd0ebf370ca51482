using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Cityloom.Core
{
    /// <summary>A spec as its author has it: a table whose paths start from a folder.</summary>
    public sealed class Spec
    {
        const double SmallMetres = 100;

        public readonly Json Table;
        public readonly string Folder;

        /// <summary>The file that it was read from, or null.</summary>
        public readonly string File;

        public Spec(Json table, string folder, string file = null) =>
            (Table, Folder, File) = (table, Path.GetFullPath(folder), file);

        /// <summary>Reads TOML, or JSON if the name ends in .json.</summary>
        public static Spec Read(string file)
        {
            file = Path.GetFullPath(file);
            string text = Disk.ReadText(file),
                language = file.EndsWith(".json", StringComparison.OrdinalIgnoreCase) ? "JSON" : "TOML";
            try
            {
                var table = language == "JSON" ? Json.Parse(text) : new TomlParser(text).Document();
                return table.IsObject
                    ? new Spec(table, Path.GetDirectoryName(file), file)
                    : throw CityloomException.InFile(file, "is not a spec");
            }
            catch (SyntaxException error)
            {
                throw CityloomException.InFile(
                    file,
                    $"is not valid {language}: {error.Message}",
                    error.Line,
                    error.Column
                );
            }
        }

        /// <summary>One goal in a box, with the middle of the box's base at the origin.</summary>
        public static Spec OfGoal(string goal, Vector3 size, long seed, string folder) =>
            new Spec(
                new Json
                {
                    ["seed"] = seed,
                    ["object"] = new Json { ["goal"] = goal.Trim(), ["size"] = Json.List(size.X, size.Y, size.Z) },
                },
                folder
            );

        /// <summary>One object of a building's size, which is built about as quickly as it is estimated.</summary>
        internal bool IsSmall =>
            Table["object"].IsObject
            && Table["object"]["count"].Number(1) == 1
            && Table["object"]["size"].Floats.All(side => side <= SmallMetres);

        /// <summary>Adds a .py file, or "owner/name" from the repository, unless the spec has it.</summary>
        public void AddGrammar(string grammar)
        {
            string Identity(string entry) => Routes.IsGrammarName(entry) ? entry : PathOf(entry);
            if (Table["grammars"].IsNull)
                Table["grammars"] = Json.List(Array.Empty<Json>());
            if (!Table["grammars"].IsList)
                return; // The service says what is wrong.
            if (!Table["grammars"].Texts.Any(entry => entry != null && Identity(entry) == Identity(grammar)))
                Table["grammars"].Append(grammar);
        }

        /// <summary>Sets a key of one of the spec's tables, unless the spec has its own value.</summary>
        public void SetDefault(string table, string key, Json value)
        {
            if (Table[table].IsNull)
                Table[table] = new Json();
            if (Table[table].IsObject && Table[table][key].IsNull)
                Table[table][key] = value;
        }

        /// <summary>Sets a param to what a user typed: a number, true, false, or else text.</summary>
        public void SetParam(string name, string typed)
        {
            (name, typed) = (name.Trim(), typed.Trim());
            if (!Table["params"][name].IsNull)
                throw new CityloomException(Failure.Input, $"The param '{name}' is given twice.");
            if (Regex.IsMatch(typed, @"^-?\d+,\d+$"))
                throw new CityloomException(
                    Failure.Input,
                    $"The param '{name}' is {typed}. Write a number with a point, as in 2.5, and text in quotes."
                );
            SetDefault(
                "params",
                name,
                bool.TryParse(typed, out bool flag) ? flag
                    : double.TryParse(typed, NumberStyles.Float, CultureInfo.InvariantCulture, out double number)
                    && double.IsFinite(number)
                        ? number
                    : (Json)Regex.Replace(typed, "^\"(.*)\"$", "$1")
            );
        }

        /// <summary>
        /// The table as the service takes it, with its grammars' text, after the files that it reads are uploaded.
        /// </summary>
        public async Task<Json> Prepare(Client client, CancellationToken stop = default)
        {
            var table = Table.Copy();
            var entries = new List<Json>();
            foreach (var given in table["grammars"].Items)
            {
                var entry = given.Text == null || Routes.IsGrammarName(given.Text) ? given : ReadGrammar(given.Text);
                if (entry["source"].Text != null && entry["files"].IsNull && table["files"].IsNull)
                {
                    var files = new GrammarFiles(
                        Path.GetDirectoryName(PathOf(entry["name"].Text ?? "grammar.py")),
                        entry["source"].Text
                    );
                    foreach (string candidate in files.Candidates)
                        files.Add(candidate);
                    files.AddImports(entry["source"].Text);
                    entry["files"] = await client.Upload(files.Paths, stop);
                }
                entries.Add(entry);
            }
            if (table["grammars"].IsList)
                table["grammars"] = Json.List(entries);
            if (!table["files"].IsNull)
                return table;

            var own = new GrammarFiles(Folder);
            var landmarks = table["edit"].Items.SelectMany(edit => TextsIn(edit["model"]));
            foreach (string text in TextsIn(table["models"]).Concat(landmarks))
                own.Add(text);
            if (table["footprints"]["path"].Text is string footprints)
                table["footprints"]["path"] = AddFootprints(PathOf(footprints), own.Paths);
            Json Sent(Json path) => path.Text == null ? path : (Json)AddWhole(PathOf(path.Text), own.Paths);
            foreach (string key in new[] { "osm", "terrain", "zoning" })
            {
                var path = table[key]["path"];
                if (!path.IsNull)
                    table[key]["path"] = path.IsList ? Json.List(path.Items.Select(Sent).ToList()) : Sent(path);
            }
            if (own.Paths.Count > 0)
                table["files"] = await client.Upload(own.Paths, stop);
            return table;
        }

        /// <summary>Points diagnostics at the local files that they are about.</summary>
        internal void Place(IEnumerable<Diagnostic> diagnostics)
        {
            foreach (var found in diagnostics.Where(found => found.LocalPath == null))
            {
                if (found.File == "" && found.Key != "" && File != null)
                    (found.File, found.LocalPath) = (Path.GetFileName(File), File);
                else
                    found.LocalPath = Table["grammars"]
                        .Texts.Where(entry => entry != null && !Routes.IsGrammarName(entry))
                        .Where(entry => NameOf(entry) == found.File)
                        .Select(PathOf)
                        .FirstOrDefault();
                bool isImported = found.LocalPath == null && found.File.EndsWith(".py", StringComparison.Ordinal);
                if (isImported && System.IO.File.Exists(PathOf(found.File)))
                    found.LocalPath = PathOf(found.File);
            }
        }

        Json ReadGrammar(string entry) =>
            entry.EndsWith(".py", StringComparison.OrdinalIgnoreCase)
                ? new Json { ["name"] = NameOf(entry), ["source"] = Disk.ReadText(PathOf(entry)) }
                : throw new CityloomException(
                    Failure.Input,
                    $"The grammar '{entry}' is neither a .py file nor OWNER/NAME, with NAME in lower case."
                );

        /// <summary>The same wherever the project lies, so that shards are reused.</summary>
        string NameOf(string entry) => Path.GetRelativePath(Folder, PathOf(entry)).Replace('\\', '/');

        string PathOf(string name) =>
            Path.GetFullPath(
                Path.Combine(
                    Folder,
                    Regex.Replace(name.Replace('\\', '/'), "^~(?=/)", _ =>
                        Environment.GetFolderPath(Environment.SpecialFolder.UserProfile)
                    )
                )
            );

        static IEnumerable<string> TextsIn(Json value) =>
            value.Text != null ? new[] { value.Text } : value.Items.Concat(value.Members.Values).SelectMany(TextsIn);

        /// <summary>
        /// Adds a file and returns its name. A .hgt file's name says where it lies, so one whose name is taken goes into
        /// a folder and keeps it.
        /// </summary>
        static string AddWhole(string path, IDictionary<string, string> files)
        {
            if (!System.IO.File.Exists(path))
                throw CityloomException.InFile(path, $"there is no such file in {Path.GetDirectoryName(path)}");
            string name = Path.GetFileName(path);
            for (int number = 2; files.TryGetValue(name, out string other) && other != path; number++)
                name = $"terrain-{number}/{Path.GetFileName(path)}";
            files[name] = path;
            return name;
        }

        /// <summary>
        /// Adds the file, and those beside it that hold its columns or its projection. Returns its name.
        /// </summary>
        static string AddFootprints(string path, IDictionary<string, string> files)
        {
            if (Directory.Exists(path))
                throw CityloomException.InFile(
                    path,
                    "is a folder; zip it, and give the zip file as the footprints' path"
                );
            if (!System.IO.File.Exists(path))
                throw CityloomException.InFile(path, $"there is no such file in {Path.GetDirectoryName(path)}");
            string stem = Path.GetFileNameWithoutExtension(path);
            var beside = Directory
                .GetFiles(Path.GetDirectoryName(path))
                .Where(other =>
                    string.Equals(Path.GetFileNameWithoutExtension(other), stem, StringComparison.OrdinalIgnoreCase)
                )
                .ToLookup(other => Path.GetExtension(other).ToLowerInvariant());
            string sides = Path.GetExtension(path).ToLowerInvariant() switch
            {
                ".shp" => ".shx .dbf .prj .cpg",
                ".tab" => ".dat .map .id .dbf",
                ".mif" => ".mid",
                ".csv" or ".tsv" or ".dxf" when !beside.Contains(".shp") => ".prj",
                _ => "none",
            };
            foreach (string suffix in sides.Split(' ').Where(beside.Contains))
                files[stem + suffix] = beside[suffix].First();
            files[Path.GetFileName(path)] = path;
            return Path.GetFileName(path);
        }
    }
}
