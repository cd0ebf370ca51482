// Drives one Chromium. Each line of standard input is a JSON list of an action and its arguments, and gets a line back.
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
let page;
let requests = [];
let errors = [];

const actions = {
  /** A new page in place of the last, which may ask only `origins` for anything. */
  async open(url, origins, width, height) {
    await page?.context().close();
    [requests, errors] = [[], []];
    const context = await browser.newContext({ viewport: { width, height } });
    context.on("request", (request) => requests.push(request.url()));
    context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    context.on("weberror", (thrown) => errors.push(thrown.error().stack));
    await context.route(
      (asked) => !origins.includes(asked.origin),
      (route) => {
        errors.push(`asked for ${route.request().url()}`);
        return route.abort();
      },
    );
    page = await context.newPage();
    await page.goto(url);
  },

  /** Changes the address's fragment, and returns once the page has heard of it. */
  go: (hash) =>
    page.evaluate((to) => new Promise((heard) => ((onhashchange = () => heard()), (location.hash = to))), hash),

  /** Waits until the page is no longer busy, or has failed. */
  async settle() {
    while (!errors.length && (await page.evaluate(isBusy)));
  },

  screenshot: async () => (await page.screenshot({ style: "body > pre { display: none }" })).toString("base64"),
  click: (x, y) => page.mouse.click(x, y),
  evaluate: (expression) => page.evaluate(expression),
};

/** A viewer may pause for a frame between one tile and the next. */
async function isBusy() {
  for (let frames = 0; frames < 5; frames++) {
    await new Promise(requestAnimationFrame);
    if (document.body.ariaBusy !== "false") return true;
  }
  return false;
}

for await (const line of createInterface({ input: process.stdin })) {
  const [action, ...values] = JSON.parse(line);
  const value = await actions[action](...values).catch((error) => void errors.push(error.stack));
  console.log(JSON.stringify({ value: value ?? null, requests: requests.splice(0), errors: errors.splice(0) }));
}
await browser.close();
