import "./styles/index.css";
import { h } from "./dom";
import { runRouter } from "./router";
import { routes } from "./routes";
import { refreshMe } from "./session";

const main = h("main");
document.body.append(main);
await refreshMe();
runRouter(main, routes, { pattern: "", title: "Not found", view: () => "Not found" }, new AbortController().signal);
