import { obey } from "./worker.js";

addEventListener("message", ({ data }) => obey(data, (reply) => postMessage(reply)));
