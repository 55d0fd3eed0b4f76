// Starts the board, and drives it in Chromium as a user would. KAGETSU names the program. If
// KAGETSU_SITE names the folder of the static site, that is the board which is tested.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

const PROGRAM = resolve(process.env.KAGETSU ?? "target/debug/kagetsu");
export const SITE = process.env.KAGETSU_SITE;
const PATIENCE_MS = 60_000;
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".wasm": "application/wasm" };

export const launch = () => chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});

export function newFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "kagetsu-"));
  // This runs after the hooks that end the programs, for it is added while they run.
  t.after(() => t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })));
  return folder;
}

export const kagetsu = (folder, ...words) => execFileSync(PROGRAM, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });

/** Starts `kagetsu board` in `folder`, where it also keeps its work. */
export async function startProgram(t, folder, ...words) {
  const child = spawn(PROGRAM, ["board", "--no-open", "--keep", "kept", "--hash", "32", ...words], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "exit");
  const stop = () => (child.kill("SIGKILL"), ended);
  t.after(stop);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  return { address: String(line).match(/http\S+/)[0], pid: child.pid, stop };
}

/** Serves plain files under a path of their own, as GitHub Pages does. */
export async function serveFiles(t, folder) {
  const server = createServer((request, response) => {
    const name = new URL(request.url, "http://host").pathname.replace(/^\/site\//, "") || "index.html";
    readFile(join(folder, name)).then(
      (bytes) => response.setHeader("content-type", TYPES[extname(name)] ?? "text/plain").end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  return { address: `http://127.0.0.1:${server.address().port}/site/`, stop };
}

/** Tries `check` until it passes. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(20)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** A page on which any script's error, and any request that leaves `origin`, fails the test. */
export async function newPage(t, browser, origin, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, locale: "en", ...options });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.stack || String(error)));
  page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  context.on("request", (request) => request.url().replace("blob:", "").startsWith(origin) || faults.push(`a request for "${request.url()}"`));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

/** `words` are for `kagetsu board`, and the other options for the browser. */
export async function openBoard(t, browser, { folder = newFolder(t), words = [], engine = false, ...options } = {}) {
  const server = await (SITE ? serveFiles(t, SITE) : startProgram(t, folder, ...words));
  const page = await newPage(t, browser, new URL(server.address).origin, options);
  await page.addInitScript((isOn) => (localStorage.engine ??= isOn), engine);
  const board = new Board(page, server, folder);
  await board.visit();
  return board;
}

export class Board {
  constructor(page, server, folder) {
    Object.assign(this, { page, server, folder });
  }

  async visit() {
    await this.page.goto(this.server.address);
    await this.page.locator("#board .wood").waitFor();
  }

  /** Where a point is on the screen, going by the coordinates at the board's edge. */
  async place(point) {
    await this.page.locator("#board").scrollIntoViewIfNeeded();
    return this.page.evaluate((name) => {
      const box = (text) => [...document.querySelectorAll("#board .coordinate")].find((it) => it.textContent === text).getBoundingClientRect();
      const [column, row] = [box(name[0]), box(name.slice(1))];
      return [column.x + column.width / 2, row.y + row.height / 2];
    }, point);
  }

  async click(points, options) {
    for (const point of points.split(" ")) await this.page.mouse.click(...await this.place(point), options);
  }

  /** Clicks each point, and waits for its stone. */
  async play(points) {
    for (const point of points.split(" ")) {
      await this.click(point);
      await this.page.locator(`#board .stone[data-point=${point}]`).waitFor();
    }
  }

  press(name) {
    return this.page.locator("dialog[open], body:not(:has(dialog[open]))").locator("button:visible").getByText(name, { exact: true }).first().click();
  }

  async fill(values) {
    for (const [id, value] of Object.entries(values)) {
      const field = this.page.locator(`#${id}`);
      const isList = await field.evaluate((it) => it.tagName === "SELECT");
      await (isList ? field.selectOption(value) : typeof value === "boolean" ? field.setChecked(value) : field.fill(value));
    }
  }

  async submit(dialog, values) {
    await this.page.click(`[data-opens=${dialog}-dialog]`);
    await this.fill(values);
    await this.page.click(`#${dialog}-dialog .primary`);
  }

  /** Pastes a text, and waits until it is read. */
  async paste(text) {
    await this.submit("open", { pasted: text });
    await this.page.locator(".notice.wait").waitFor({ state: "detached" });
  }

  /** Opens a file, and waits until it is read. */
  async open(name, bytes) {
    await this.page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });
    await this.page.locator(".notice.wait").waitFor({ state: "detached" });
  }

  /** The bytes of a download. */
  async save(format) {
    await this.page.click("[data-opens=save-dialog]");
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.page.click(`[data-export=${format}]`)]);
    return readFileSync(await download.path());
  }

  /** The points that have a mark of this kind, in the order of their names. */
  points(kind) {
    return this.page.$$eval(`#board ${kind}`, (marks) => marks.map((mark) => mark.dataset.point).sort());
  }

  has(kind, points) {
    return eventually(async () => assert.deepEqual(await this.points(kind), points.split(" ").filter(Boolean).sort()));
  }

  says(selector, pattern) {
    return eventually(async () => assert.match((await this.page.locator(selector).allTextContents()).join("\n"), pattern));
  }
}
