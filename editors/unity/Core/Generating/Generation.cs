using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Cityloom.Core
{
    public enum Phase
    {
        Preparing,
        Estimating,
        Asking,
        Submitting,
        Building,
        Downloading,
        Stopping,
        Ready,
        Failed,
        Stopped,
    }

    /// <summary>
    /// The way from an order to a plan of objects. It runs on other threads and touches no scene. Each step is recorded
    /// in its folder, so after a domain reload a new instance goes on with the same job.
    /// </summary>
    public sealed class Generation
    {
        const string RecordName = "generation.json";
        const double LargeBytes = 50e6,
            LargeSeconds = 120,
            LargeShareOfEnergy = 0.25;

        public readonly string Folder,
            Address;
        public readonly Order Order;

        readonly Json record;
        readonly CancellationTokenSource suspending = new CancellationTokenSource(),
            stopping = new CancellationTokenSource();
        readonly TaskCompletionSource<bool> confirmed = new TaskCompletionSource<bool>(
            TaskCreationOptions.RunContinuationsAsynchronously
        );
        volatile Phase phase;

        /// <summary>Takes up the generation that is recorded in a folder.</summary>
        public Generation(string folder)
        {
            (Folder, record) = (folder, Disk.ReadRecord(Path.Combine(folder, RecordName)));
            (Address, Order) = (record["address"].Text, Order.FromJson(record["order"]));
            if (record["stop"].Flag)
                stopping.Cancel();
        }

        /// <summary>What goes with a phase is set before it.</summary>
        public Phase Phase => phase == Phase.Ready && stopping.IsCancellationRequested ? Phase.Stopped : phase;

        public bool HasEnded => phase >= Phase.Ready;
        public string Id => Path.GetFileName(Folder);
        public string JobId => Order.JobId ?? Recorded("job").Text;
        public string Status { get; private set; } = "Starting";
        public float Progress { get; private set; }
        public IReadOnlyList<Diagnostic> Diagnostics { get; private set; } = Array.Empty<Diagnostic>();
        public CityloomException Error { get; private set; }
        public ScenePlan Plan { get; private set; }

        /// <summary>For each of <see cref="Order.NodesLike"/>, its nodes.</summary>
        public Dictionary<string, List<Node>> Nodes { get; } = new Dictionary<string, List<Node>>();

        /// <summary>Records an order in a new folder below <paramref name="root"/>.</summary>
        public static Generation Create(string root, string address, Order order)
        {
            if (order.Spec == null)
                Routes.JobPath(order.JobId);
            string folder = Path.Combine(root, Guid.NewGuid().ToString("N"));
            Disk.WriteRecord(
                Path.Combine(folder, RecordName),
                new Json { ["address"] = address, ["order"] = order.ToJson() }
            );
            return new Generation(folder);
        }

        /// <summary>The folders of those that were not discarded.</summary>
        public static IEnumerable<string> Unfinished(string root) =>
            Directory.Exists(root)
                ? Directory.GetDirectories(root).Where(folder => File.Exists(Path.Combine(folder, RecordName)))
                : Array.Empty<string>();

        /// <summary>
        /// Runs until it has ended or is suspended. A failure is in <see cref="Error"/>, and is not thrown.
        /// </summary>
        public Task Run(Func<string, Client> connect) =>
            Task.Run(async () =>
            {
                try
                {
                    await RunOrStop(connect(Address));
                }
                catch (OperationCanceledException) when (suspending.IsCancellationRequested) { }
                catch (Exception error)
                {
                    Error =
                        CityloomException.From(error)
                        ?? new CityloomException(Failure.Service, $"The package has a fault: {error}");
                    if (Error.Failure is Failure.Service or Failure.Login && Order.JobId == null && JobId != null)
                        Error = new CityloomException(
                            Error.Failure,
                            $"{Error.Message} The job is {JobId}, and what it has built is free when you generate again."
                        );
                    Report(Error.Diagnostics);
                    Enter(Phase.Failed, Error.Message);
                }
            });

        /// <summary>Lets large work go ahead.</summary>
        public void Confirm() => confirmed.TrySetResult(true);

        /// <summary>Ends it, and cancels the job if it made one.</summary>
        public void Stop()
        {
            if (!HasEnded)
                Record("stop", true);
            stopping.Cancel();
        }

        /// <summary>Lets go of it, as before a domain reload. The job goes on.</summary>
        public void Suspend() => suspending.Cancel();

        /// <summary>Deletes the record and the downloads, once it has ended.</summary>
        public void Discard()
        {
            File.Delete(Path.Combine(Folder, RecordName));
            Directory.Delete(Folder, true);
        }

        async Task RunOrStop(Client client)
        {
            client.Session.HasAnswered |= JobId != Order.JobId;
            using var either = CancellationTokenSource.CreateLinkedTokenSource(suspending.Token, stopping.Token);
            try
            {
                if (JobId == null)
                    await Submit(client, either.Token);
                await Follow(client, either.Token);
                await Fetch(client, either.Token);
            }
            catch (OperationCanceledException)
                when (stopping.IsCancellationRequested && !suspending.IsCancellationRequested)
            {
                Enter(Phase.Stopping, "Stopping");
                // A submission that was broken off may have arrived. Repeating it is the way to learn its id.
                if (Recorded("submitting").Flag)
                    await client.Cancel(
                        JobId ?? (await client.Submit(Recorded("spec"), Id, suspending.Token)).Id,
                        suspending.Token
                    );
                Enter(Phase.Stopped, "Stopped");
            }
        }

        async Task Submit(Client client, CancellationToken stop)
        {
            stop.ThrowIfCancellationRequested();
            Enter(Phase.Preparing, "Sending files");
            if (Recorded("spec").IsNull)
                Record("spec", await Order.Spec.Prepare(client, stop));
            if (!Recorded("submitting").Flag)
            {
                if (Order.AskFirst && !Order.Spec.IsSmall)
                    await AskIfLarge(client, stop);
                stop.ThrowIfCancellationRequested();
                Record("submitting", true);
            }
            Enter(Phase.Submitting, "Submitting");
            Record("job", (await client.Submit(Recorded("spec"), Id, stop)).Id);
        }

        async Task AskIfLarge(Client client, CancellationToken stop)
        {
            Enter(Phase.Estimating, "Estimating");
            var estimate = await client.Estimate(Recorded("spec"), stop);
            var account = await client.Me(stop);
            if (estimate.Diagnostics.FirstOrDefault(found => found.IsError) is Diagnostic refusal)
                throw new CityloomException(
                    Failure.Input,
                    $"The service would refuse this: {refusal}",
                    estimate.Diagnostics
                );
            if (
                estimate.Bytes < LargeBytes
                && estimate.Seconds < LargeSeconds
                && estimate.Energy <= LargeShareOfEnergy * account.Energy
            )
                return;
            Enter(Phase.Asking, $"This takes {estimate}. You have {account.EnergyText}. {account.RefillText}");
            using (stop.Register(() => confirmed.TrySetCanceled()))
                await confirmed.Task;
        }

        async Task Follow(Client client, CancellationToken stop)
        {
            for (int pause = 100; ; pause = Math.Min(pause + 50, 1000))
            {
                var job = await client.Job(JobId, stop);
                if (job.HasEnded)
                    Report(job.Diagnostics);
                if (job.Succeeded)
                    return;
                if (job.HasEnded)
                    throw FailureOf(job);
                if (job.IsOutOfEnergy)
                {
                    // It would wait for ever, and hold up the account's other jobs.
                    if (Order.JobId == null)
                        await client.Cancel(JobId, stop);
                    throw new CityloomException(
                        Failure.Energy,
                        "You have too little energy for this, and it does not refill. Ask the service's operator for more."
                    );
                }
                Enter(Phase.Building, job.StateText, job.Progress);
                await Task.Delay(pause, stop);
            }
        }

        static CityloomException FailureOf(Job job)
        {
            string cause =
                job.Diagnostics.FirstOrDefault(found => found.IsError)?.ToString() ?? "the service gave no reason";
            return job.State == "cancelled"
                ? new CityloomException(Failure.Input, "The job was cancelled.")
                : new CityloomException(
                    job.Json["fault"].Text == "service" ? Failure.Service : Failure.Input,
                    $"The job failed: {cause}",
                    job.Diagnostics
                );
        }

        async Task Fetch(Client client, CancellationToken stop)
        {
            bool isCombined = Order.Form.By == null;
            string folder = Path.Combine(Folder, "result");
            Enter(Phase.Downloading, isCombined ? "Downloading" : "Exporting");
            var result = await (
                isCombined
                    ? Result.Download(client, JobId, folder, share => Progress = share, stop)
                    : Result.DownloadExport(client, JobId, folder, Order.Form, stop)
            );
            Enter(Phase.Downloading, "Reading the result", 1);
            foreach (string like in Order.NodesLike.Distinct())
                Nodes[like] = await client.NodesLike(JobId, like, stop);
            Plan = new ScenePlan(result, Order.Pipeline, stop);
            Plan.Root.Position = Order.Offset;
            Diagnostics = Diagnostics.Concat(Plan.Warnings).ToArray();
            stop.ThrowIfCancellationRequested();
            Enter(Phase.Ready, "Ready to be placed", 1);
        }

        void Report(IReadOnlyList<Diagnostic> diagnostics)
        {
            Order.Spec?.Place(diagnostics);
            if (diagnostics.Count > 0)
                Diagnostics = diagnostics;
        }

        void Enter(Phase next, string status, float progress = 0) =>
            (Status, Progress, phase) = (status, progress, next);

        Json Recorded(string key)
        {
            lock (record)
                return record[key];
        }

        void Record(string key, Json value)
        {
            lock (record)
            {
                record[key] = value;
                Disk.WriteRecord(Path.Combine(Folder, RecordName), record);
            }
        }
    }
}
