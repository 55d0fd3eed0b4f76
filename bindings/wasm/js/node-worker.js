import { parentPort } from "node:worker_threads";

import { obey } from "./worker.js";

parentPort?.on("message", (order) => obey(order, (reply) => parentPort?.postMessage(reply)));
