using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Cityloom.Core
{
    /// <summary>Requests to one service: its token, redirects, and repeats through an outage.</summary>
    sealed class Session
    {
        const int MostRedirects = 5;
        const double SilenceSeconds = 60,
            SlowestUploadBytesPerSecond = 20_000;

        // Redirects are followed here, since runtimes differ in whether they pass the token on.
        static readonly HttpClient Http = new HttpClient(
            new HttpClientHandler { AllowAutoRedirect = false, UseCookies = false }
        )
        {
            Timeout = Timeout.InfiniteTimeSpan,
        };

        public readonly string Address;
        public TimeSpan Patience = TimeSpan.FromSeconds(60);

        /// <summary>An address that has never answered is more likely wrong than down, and is not waited for.</summary>
        public volatile bool HasAnswered;

        readonly string token;
        int failures;

        public Session(string address, string token)
        {
            if (
                !Uri.TryCreate(address?.Trim(), UriKind.Absolute, out var uri)
                || (uri.Scheme != "http" && uri.Scheme != "https")
                || uri.UserInfo + uri.Query + uri.Fragment != ""
            )
                throw new CityloomException(
                    Failure.Address,
                    "The service's address must look like https://HOST or http://HOST:PORT."
                );
            if (token != null && (token == "" || token.Any(letter => letter <= ' ' || letter > '~')))
                throw new CityloomException(
                    Failure.Login,
                    "That is not a token. An API token begins with clm_ and has no spaces."
                );
            Address = uri.GetLeftPart(UriPartial.Path).TrimEnd('/');
            this.token = token;
        }

        /// <summary>A JSON answer. With an idempotency key, repeats count as one request.</summary>
        public async Task<Json> Call(string method, string path, Json body, CancellationToken stop, string key = null)
        {
            HttpContent Content() =>
                body == null ? null : new StringContent(body.ToString(), Encoding.UTF8, "application/json");
            var answer = new MemoryStream();
            await Repeat(() => Attempt(method, path, Content, key, answer, stop), stop);
            try
            {
                return answer.Length == 0 && method != "GET" ? Json.Null : Json.Parse(answer.ToArray());
            }
            catch (SyntaxException)
            {
                throw Refusals.NotCityloom(Address);
            }
        }

        public Task Upload(string path, string file, CancellationToken stop) =>
            Repeat(
                () =>
                    Attempt("PUT", path, () => new StreamContent(File.OpenRead(file)), null, new MemoryStream(), stop),
                stop
            );

        public async Task Download(
            string path,
            string file,
            CancellationToken stop,
            double startSeconds = SilenceSeconds
        )
        {
            Directory.CreateDirectory(Path.GetDirectoryName(file));
            using var target = File.Create(file);
            await Repeat(() => Attempt("GET", path, () => null, null, target, stop, startSeconds), stop);
        }

        async Task Repeat(Func<Task> attempt, CancellationToken stop)
        {
            DateTime? deadline = null;
            for (double pause = 0.1; ; pause = Math.Min(2 * pause, 5))
            {
                try
                {
                    await attempt();
                    return;
                }
                catch (CityloomException failure) when (failure.IsPassing)
                {
                    var wait = TimeSpan.FromSeconds(Math.Max(pause, failure.RetryAfter.TotalSeconds));
                    deadline ??= DateTime.UtcNow + Patience;
                    if (DateTime.UtcNow + wait > deadline)
                        throw;
                    await Task.Delay(wait, stop);
                }
            }
        }

        async Task Attempt(
            string method,
            string path,
            Func<HttpContent> content,
            string key,
            Stream answer,
            CancellationToken stop,
            double startSeconds = SilenceSeconds
        )
        {
            Uri home = new Uri(Address),
                uri = new Uri(Address + path);
            using var silence = CancellationTokenSource.CreateLinkedTokenSource(stop);
            for (int redirects = 0; ; redirects++)
            {
                bool isHome = Origin(uri) == Origin(home);
                using var request = new HttpRequestMessage(new HttpMethod(method), uri) { Content = content() };
                if (token != null && isHome)
                    request.Headers.Add("Authorization", "Bearer " + token);
                if (key != null)
                    request.Headers.Add("Idempotency-Key", key);
                double sending = (request.Content?.Headers.ContentLength ?? 0) / SlowestUploadBytesPerSecond;
                silence.CancelAfter(TimeSpan.FromSeconds(startSeconds + sending));
                using var response = await Wire(
                    () => Http.SendAsync(request, HttpCompletionOption.ResponseHeadersRead, silence.Token),
                    uri,
                    stop
                );
                HasAnswered = true;
                if ((int)response.StatusCode / 100 == 3 && response.Headers.Location != null)
                {
                    uri = new Uri(uri, response.Headers.Location);
                    if (
                        method == "GET"
                        && redirects < MostRedirects
                        && uri.Scheme.StartsWith("http", StringComparison.Ordinal)
                    )
                        continue;
                    throw new CityloomException(
                        Failure.Address,
                        $"{Address} sends requests on to {Origin(uri)}. If that is your service, log in there."
                    );
                }
                if (response.IsSuccessStatusCode)
                {
                    await Receive(response, answer, uri, silence, stop);
                    return;
                }
                var problem = new MemoryStream();
                await Receive(response, problem, uri, silence, stop);
                throw Refusals.Of(
                    response,
                    problem.ToArray(),
                    isHome ? Address : Origin(uri),
                    redirects > 0 && !isHome,
                    token != null
                );
            }
        }

        async Task Receive(
            HttpResponseMessage response,
            Stream target,
            Uri uri,
            CancellationTokenSource silence,
            CancellationToken stop
        )
        {
            // Not every runtime's streams heed a token, but all give up once their response is disposed of.
            using var closing = silence.Token.Register(response.Dispose);
            using var body = await Wire(response.Content.ReadAsStreamAsync, uri, stop);
            target.SetLength(0);
            var buffer = new byte[81_920];
            for (
                int count;
                (count = await Wire(() => body.ReadAsync(buffer, 0, buffer.Length, silence.Token), uri, stop)) > 0;

            )
            {
                target.Write(buffer, 0, count);
                silence.CancelAfter(TimeSpan.FromSeconds(SilenceSeconds));
            }
            stop.ThrowIfCancellationRequested();
        }

        /// <summary>A step on the network, whose failure is told from that of a local file.</summary>
        async Task<T> Wire<T>(Func<Task<T>> step, Uri uri, CancellationToken stop)
        {
            try
            {
                return await step();
            }
            catch (Exception error)
                when (error is HttpRequestException
                    || error is IOException
                    || error is WebException
                    || error is OperationCanceledException
                    || error is ObjectDisposedException
                )
            {
                stop.ThrowIfCancellationRequested();
                string cause =
                    error is OperationCanceledException || error is ObjectDisposedException
                        ? "it stayed silent"
                        : error.GetBaseException().Message.TrimEnd('.');
                string advice = HasAnswered
                    ? "The service seems to be down; try again later."
                    : "Check the address, and that the service is running.";
                throw new CityloomException(Failure.Service, $"Cannot reach {Origin(uri)} ({cause}). {advice}")
                {
                    // A first failure may only mean that a kept connection had gone stale.
                    IsPassing = HasAnswered || Interlocked.Increment(ref failures) == 1,
                };
            }
        }

        static string Origin(Uri uri) => uri.GetComponents(UriComponents.SchemeAndServer, UriFormat.UriEscaped);
    }
}
