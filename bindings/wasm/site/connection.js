// The way to the session on the static site, where it and its thinker are workers. It takes the
// place of web/connection.js.

/**
 * @param {(text: string) => void} hear Gets each message, as JSON.
 * @returns {Promise<(message: Uint8Array<ArrayBuffer>) => void>} What sends a request.
 */
export async function connect(hear) {
  const [session, thinker] = ["session", "thinker"].map((name) => new Worker(`${name}-worker.js`, { type: "module" }));
  const close = (/** @type {string} */ cause, detail = "") => {
    [session, thinker].forEach((worker) => worker.terminate());
    hear(JSON.stringify({ type: "closed", cause, detail }));
  };
  session.addEventListener("message", ({ data }) => hear(data));
  [session, thinker].forEach((worker) => worker.addEventListener("error", ({ message }) => close("failed", message)));
  try {
    const [module] = await Promise.all([WebAssembly.compileStreaming(fetch("native_bg.wasm")), takeOver(() => close("replaced"))]);
    const { port1, port2 } = new MessageChannel();
    thinker.postMessage({ module, port: port1 }, [port1]);
    session.postMessage({ module, port: port2 }, [port2]);
    // Filling the cache would slow the start.
    setTimeout(() => navigator.serviceWorker?.register("offline-worker.js"), 1500);
  } catch (error) {
    close("failed", String(error));
  }
  // Otherwise a browser that is short of space may throw the work away.
  addEventListener("click", () => navigator.storage.persist(), { once: true });
  return (message) => session.postMessage(message, [message.buffer]);
}

/**
 * Makes this the one page that uses the store.
 * @param {() => void} leave Is called when another page does the same.
 */
function takeOver(leave) {
  return new Promise((resolve) => {
    navigator.locks.request("kagetsu-board", { steal: true }, () => new Promise(() => resolve(null))).catch(leave);
  });
}
