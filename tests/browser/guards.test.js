// What keeps other sites and other users away from `kagetsu board`.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { eventually, serveFiles } from "./harness.js";
import { boardTest } from "./suite.js";

const UPGRADE = { connection: "upgrade", upgrade: "websocket", "sec-websocket-version": "13", "sec-websocket-key": "a2FnZXRzdWthZ2V0c3UxNg==" };

function status(address, path, headers = {}) {
  return new Promise((resolve, reject) => {
    const end = ({ statusCode, socket }) => resolve(statusCode, socket.destroy());
    request(address, { path, headers }, end).on("upgrade", end).on("error", reject).end();
  });
}

/** Sends one message from a page, and gives the first answer, or "closed". */
const ask = (page, address, text, padding = 0) => page.evaluate(([url, line, length]) => new Promise((resolve) => {
  const socket = new WebSocket(`${url.replace("http", "ws")}socket`);
  socket.onopen = () => ['{"type":"attend","analyses":false}', line + " ".repeat(length)].forEach((it) => socket.send(it));
  socket.onmessage = ({ data }) => JSON.parse(data).type === "view" || resolve(JSON.parse(data).code);
  socket.onclose = () => resolve("closed");
}), [address, text, padding]);

boardTest("the token, the Host and the Origin are checked", { native: true }, async ({ server: { address } }) => {
  const { pathname: path, origin, port } = new URL(address);
  assert.match(path, /^\/[0-9a-f]{32}\/$/);
  assert.equal(await status(address, path), 200);
  assert.equal(await status(address, `${path}socket`, { ...UPGRADE, origin }), 101);
  for (const wrong of ["/", "/main.js", `/${"0".repeat(32)}/`, `${path.slice(0, -2)}/`]) {
    assert.equal(await status(address, wrong), 403, wrong);
    assert.equal(await status(address, `${wrong}socket`, { ...UPGRADE, origin }), 403, wrong);
  }
  for (const host of [`other.example:${port}`, "127.0.0.1:1", `127.0.0.1.other.example:${port}`]) {
    assert.equal(await status(address, path, { host }), 403, host);
  }
  for (const other of [{}, { origin: "null" }, { origin: "http://other.example" }, { origin: "http://127.0.0.1:1" }]) {
    assert.equal(await status(address, `${path}socket`, { ...UPGRADE, ...other }), 403, other.origin);
  }
});

boardTest("it listens on loopback only, and its folder is private", { native: true }, async ({ server, folder }) => {
  const port = Number(new URL(server.address).port).toString(16).toUpperCase().padStart(4, "0");
  const sockets = readFileSync("/proc/net/tcp", "utf8").split("\n").map((line) => line.trim().split(/\s+/));
  assert.deepEqual(sockets.filter((it) => it[3] === "0A" && it[1].endsWith(port)).map((it) => it[1]), [`0100007F:${port}`]);
  assert.equal(statSync(join(folder, "kept")).mode & 0o077, 0);
});

boardTest("another site gets nothing, even with the address", { native: true }, async (board, t) => {
  writeFileSync(join(board.folder, "index.html"), "<p>another site");
  const other = await board.page.context().browser().newPage();
  t.after(() => other.close());
  await other.goto((await serveFiles(t, board.folder)).address);
  assert.equal(await ask(other, board.server.address, "{}"), "closed");
  await board.play("h8");
});

boardTest("the page cannot name a path", { native: true }, async ({ page, server: { address }, folder }) => {
  writeFileSync(join(folder, "secret.json"), "{}");
  for (const type of ["resume", "forget"]) {
    assert.equal(await ask(page, address, JSON.stringify({ type, id: "../secret" })), "gone");
  }
  for (const name of ["../secret.json", "..%2Fsecret.json", "secret.json"]) {
    assert.equal(await status(address, new URL(address).pathname + name), 404);
  }
  assert.deepEqual(readdirSync(folder).sort(), ["kept", "secret.json"]);
});

boardTest("messages past the limits are refused", { native: true }, async (board) => {
  await board.play("h8");
  const { page, server: { address } } = board;
  assert.equal(await ask(page, address, "{"), "request");
  assert.equal(await ask(page, address, '{"type":"undo"}', 1 << 20), "too-large");
  assert.equal(await ask(page, address, '{"type":"open","name":""}\n', 130 << 20), "closed");
  await board.visit();
  await board.has(".stone", "h8");
});

boardTest("names, comments and labels stay text", {}, async (board) => {
  const markup = "<img src=x onerror=alert(1)>";
  const game = `(;PB[${markup}]EV[${markup}];B[hh]C[${markup}]LB[aa:${markup}])`;
  await board.open(`${markup}.sgf`, game + game);
  for (const part of ["#title", "#game-list", "#board .label title"]) await board.says(part, /<img src=x onerror/);
  assert.equal(await board.page.inputValue("#comment"), markup);
  await board.press("Recent");
  await board.says("#works", /<img src=x onerror/);
  assert.equal(await board.page.locator("img[src=x]").count(), 0);
});

boardTest("a closed page stops its search", { native: true, engine: true }, async (board) => {
  const ticks = () => readFileSync(`/proc/${board.server.pid}/stat`, "utf8").split(" ")[13];
  const isBusy = async () => ticks() !== (await sleep(300), ticks());
  await board.paste("(;RU[Renju];B[hh];W[hg];B[ig])");
  await board.press("Why it wins");
  await board.press("Solve this position");
  await board.says("#solving", /proven/);
  assert.ok(await isBusy());
  await board.page.close();
  await sleep(1000);
  await eventually(async () => assert.ok(!await isBusy()));
  assert.ok(!await isBusy());
});
