using System;
using System.Numerics;

namespace Cityloom.Core
{
    /// <summary>What a generation is to make: a spec's result, or that of a job which exists.</summary>
    public sealed class Order
    {
        public Spec Spec;
        public string JobId;
        public Pipeline Pipeline;
        public Form Form = new Form();

        /// <summary>Where the result's root object stands from its generator.</summary>
        public Vector3 Offset;

        /// <summary>The names and ontology paths whose nodes are wanted, for attachments.</summary>
        public string[] NodesLike = Array.Empty<string>();

        /// <summary>Whether large work waits for <see cref="Generation.Confirm"/>.</summary>
        public bool AskFirst = true;

        /// <summary>Any text by which the caller finds its object again.</summary>
        public string Target = "";

        internal Json ToJson() =>
            new Json
            {
                ["spec"] = Spec?.Table,
                ["folder"] = Spec?.Folder,
                ["file"] = Spec?.File,
                ["job"] = JobId?.Trim(),
                ["pipeline"] = Pipeline.ToString(),
                ["form"] = Form.ToJson(),
                ["offset"] = Json.List(Offset.X, Offset.Y, Offset.Z),
                ["nodes_like"] = Json.List(NodesLike),
                ["ask_first"] = AskFirst,
                ["target"] = Target,
            };

        internal static Order FromJson(Json order) =>
            new Order
            {
                Spec = order["spec"].IsNull ? null : new Spec(order["spec"], order["folder"].Text, order["file"].Text),
                JobId = order["job"].Text,
                Pipeline = Enum.Parse<Pipeline>(order["pipeline"].Text),
                Form = Form.FromJson(order["form"]),
                Offset = new Vector3(
                    order["offset"][0].Float(0),
                    order["offset"][1].Float(0),
                    order["offset"][2].Float(0)
                ),
                NodesLike = order["nodes_like"].Texts,
                AskFirst = order["ask_first"].Flag,
                Target = order["target"].Text,
            };
    }
}
