// The page of `cityloom view`.

import "../styles/index.css";
import { h } from "../dom";
import { mountViewer } from "./index";

const main = h("main", { class: "full" });
document.body.append(main);
mountViewer(main, { files: "result/", nodes: "nodes", panel: innerWidth >= 900, address: true });
