using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Cityloom.Core;

/// <summary>
/// The core's public API, called as the editor calls it. "home" stands for a user's settings and project.
/// </summary>
class Commands(Json given)
{
    static readonly Dictionary<string, (Generation generation, Task run)> Running = new();

    string Text(string key) => given[key].Text;

    Vector3 Vector(string key) => new(given[key].Floats);

    Logins Logins => new(Path.Combine(Text("home"), "logins"));
    string Generations => Path.Combine(Text("home"), "generations");
    Client Client => Connect(Text("address"));
    WorkingCopies Copies => new(Client, Path.Combine(Text("home"), "copies"));
    Generation Generation => Running[Text("id")].generation;
    Pipeline Pipeline => Enum.Parse<Pipeline>(Text("pipeline") ?? "Universal");

    Client Connect(string address)
    {
        var client = Logins.Open(address);
        client.Patience = TimeSpan.FromSeconds(given["patience"].Number(60));
        return client;
    }

    public Json Culture() => $"{1.5}";

    public async Task<Json> LogIn() => (await Logins.LogIn(Text("address"), Text("username"), Text("password"))).Json;

    public async Task<Json> UseToken() => (await Logins.UseToken(Text("address"), Text("token"))).Json;

    public async Task<Json> LogOut() => await Logins.LogOut(Text("address"));

    public async Task<Json> Me()
    {
        var account = await Client.Me();
        return new Json { ["account"] = account.Json, ["text"] = $"{account.EnergyText}. {account.RefillText}" };
    }

    public async Task<Json> Jobs() =>
        Json.List((await Client.Jobs("succeeded")).Items.Select(job => Json.List(new[] { job.Id, job.Title })));

    public async Task<Json> Grammars()
    {
        var page = await Client.Grammars(
            Text("source"),
            Text("tag"),
            Text("name"),
            Text("cursor"),
            (int)given["limit"].Number(50)
        );
        return new Json { ["names"] = Json.List(page.Items.Select(grammar => grammar.Name)), ["next"] = page.Next };
    }

    public Json Create()
    {
        WorkingCopies.Create(Text("file"));
        return Json.Null;
    }

    public async Task<Json> Check() => Views.Of(await Copies.Check(Text("file")));

    public async Task<Json> Push() => (await Copies.Push(Text("file"), given["force"].Flag)).grammar.Json;

    public async Task<Json> Pull() => await Copies.Download(Text("name"), Text("folder"), given["force"].Flag);

    public Json FileOf() => Copies.FileOf(Text("name"));

    public async Task<Json> Label() =>
        (await Client.LabelGrammar(Text("name"), Text("visibility"), given["tags"].Texts)).Json;

    public async Task<Json> Delete()
    {
        await Client.DeleteGrammar(Text("name"));
        return Json.Null;
    }

    public Json ReadSpec() => SpecOf().Table;

    public async Task<Json> Prepare() => await SpecOf().Prepare(Client);

    Spec SpecOf()
    {
        var spec =
            Text("file") != null
                ? Spec.Read(Text("file"))
                : Spec.OfGoal(Text("goal"), Vector("size"), given["seed"].Long, Text("home"));
        foreach (string grammar in given["grammars"].Texts)
            spec.AddGrammar(grammar);
        foreach (var param in given["params"].Members)
            spec.SetParam(param.Key, param.Value.Text);
        foreach (var option in given["output"].Members)
            spec.SetDefault("output", option.Key, option.Value);
        return spec;
    }

    public Json Start() =>
        Run(
            Generation.Create(
                Generations,
                Text("address"),
                new Order
                {
                    Spec = Text("job") == null ? SpecOf() : null,
                    JobId = Text("job"),
                    Pipeline = Pipeline,
                    Form = new Form
                    {
                        By = Text("by"),
                        Without = given["without"].Texts,
                        LightmapUvs = given["lightmap_uvs"].Flag,
                    },
                    Offset = given["pivot"].IsNull
                        ? Vector3.Zero
                        : Coordinates.BaseFromPivot(Vector("size"), Vector("pivot")),
                    NodesLike = given["nodes"].Texts,
                }
            )
        );

    public Json Resume() => Json.List(Generation.Unfinished(Generations).Select(folder => Run(new Generation(folder))));

    public Json State() => Views.Of(Generation);

    public Json PlanOf() => Views.Of(Generation.Plan);

    public async Task<Json> Tell()
    {
        typeof(Generation).GetMethod(Text("to")).Invoke(Generation, null);
        if (Text("to") == "Suspend")
            await Running[Text("id")].run;
        return Json.Null;
    }

    Json Run(Generation generation)
    {
        Running[generation.Id] = (generation, generation.Run(Connect));
        return generation.Id;
    }

    public async Task<Json> Download() => (await Result.Download(Client, Text("job"), Text("folder"))).Manifest;

    public Json Assets()
    {
        var plan = new ScenePlan(new Result(Text("folder")), Pipeline);
        return Json.List(
            plan.Meshes.Select(AssetPaths.Of)
                .Concat(plan.Materials.Select(AssetPaths.Of))
                .Concat(plan.Textures.Select(AssetPaths.Of))
        );
    }

    public Json Generated() => Json.List(given["paths"].Texts.Where(AssetPaths.IsGenerated));

    public Json Plan() => Views.Of(new ScenePlan(new Result(Text("folder")), Pipeline));

    /// <summary>
    /// The rows of a tree, after each row at the given places is opened or, if it is no node, loaded.
    /// </summary>
    public async Task<Json> Tree()
    {
        var tree = NodeList.Of(Client, Text("job"), Text("search") ?? "");
        await tree.LoadMore();
        foreach (var row in given["open"].Items.Select(place => tree.Rows().ElementAt(place.Int)))
            await (row.Node == null ? row.List.LoadMore() : row.List.Toggle(row.Node));
        return Json.List(
            tree.Rows()
                .Select(row => new Json
                {
                    ["depth"] = row.Depth,
                    ["id"] = row.Node?.Id,
                    ["path"] = row.Node?.Path,
                })
        );
    }

    public async Task<Json> Extent() =>
        Views.Of(await Client.Extent(Text("job"), (await Client.NodesLike(Text("job"), Text("like")))[0]));

    /// <summary>A material's mask, from the pixels that are given for each image's file.</summary>
    public Json Pack()
    {
        var mask = new ScenePlan(new Result(Text("folder")), Pipeline)
            .Textures.Single(texture => texture.Use == TextureUse.Mask)
            .Pack(file =>
            {
                var image = given["images"][Path.GetFileName(file)];
                return new Pixels
                {
                    Width = image["width"].Int,
                    Height = image["height"].Int,
                    Rgba = Convert.FromBase64String(image["rgba"].Text),
                };
            });
        return new Json
        {
            ["width"] = mask.Width,
            ["height"] = mask.Height,
            ["rgba"] = Convert.ToBase64String(mask.Rgba),
        };
    }

    public Json Decode() =>
        Convert.ToBase64String(
            Meshopt.Decode(
                Convert.FromBase64String(Text("encoded")),
                given["count"].Int,
                given["stride"].Int,
                Text("mode"),
                Text("filter")
            )
        );
}
