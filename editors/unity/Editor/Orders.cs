using System.Linq;

namespace Cityloom.Editing
{
    using Cityloom.Core;

    /// <summary>What a generator's components ask for.</summary>
    static class Orders
    {
        public static Order For(CityloomGenerator generator)
        {
            Attachments.RequirePrefabs(generator);
            var order = new Order
            {
                Pipeline = Pipelines.Current,
                Form = new Form
                {
                    By = generator.objects switch
                    {
                        Grouping.ByBuilding => "building",
                        Grouping.ByItem => "item",
                        _ => null,
                    },
                    Without = generator.without.ToArray(),
                    LightmapUvs = generator.lightmapUVs,
                },
                NodesLike = Attachments.Wanted(generator.attachments),
            };
            switch (generator)
            {
                case CityloomGoal goal:
                    order.Spec = Completed(SpecOf(goal), goal, goal.output);
                    order.Offset = Coordinates.BaseFromPivot(goal.size.ToCore(), goal.PivotShares.ToCore());
                    break;
                case CityloomSpec spec when spec.file != "":
                    order.Spec = Completed(Spec.Read(Project.FullPath(spec.file)), spec, spec.output);
                    break;
                case CityloomJob job when job.jobId.Trim() != "":
                    order.JobId = job.jobId;
                    break;
                default:
                    throw new CityloomException(
                        Failure.Input,
                        generator is CityloomJob ? "Choose a job first." : "Choose a spec's file first."
                    );
            }
            return order;
        }

        static Spec SpecOf(CityloomGoal goal)
        {
            var spec = Spec.OfGoal(goal.goal, goal.size.ToCore(), goal.seed, Project.Folder);
            foreach (var param in goal.parameters.Where(param => param.name.Trim() != ""))
                spec.SetParam(param.name, param.value);
            if (goal.restrict)
                spec.Table["restrict"] = Json.List(
                    goal.sources.Select(source => source.Trim()).Where(source => source != "")
                );
            return spec;
        }

        static Spec Completed(Spec spec, CityloomGenerator generator, OutputOptions output)
        {
            foreach (var grammar in generator.GetComponentsInParent<CityloomGrammar>(true))
            {
                if (grammar.file != "")
                    spec.AddGrammar(Project.FullPath(grammar.file));
                else if (grammar.repositoryName.Trim() != "")
                    spec.AddGrammar(grammar.repositoryName.Trim());
            }
            spec.SetDefault("output", "lods", output.levelsOfDetail);
            spec.SetDefault("output", "colliders", output.colliders);
            spec.SetDefault("output", "occluders", output.occluders);
            spec.SetDefault("output", "lights", output.lights);
            spec.SetDefault("output", "profile", output.compressedDownload ? "web" : "portable");
            spec.SetDefault("output", "vertex_limit", output.vertexLimit);
            spec.SetDefault("interiors", "enabled", output.interiors);
            return spec;
        }
    }
}
