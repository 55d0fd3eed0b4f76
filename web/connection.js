// The way to the session in `kagetsu board`. The static site has another file of this name.

/** The code with which the server says that another page has taken this one's place. */
const REPLACED = 4000;

/**
 * @param {(text: string) => void} hear Gets each message, as JSON.
 * @returns {Promise<(message: Uint8Array<ArrayBuffer>) => void>} What sends a request.
 */
export function connect(hear) {
  const socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  socket.addEventListener("message", ({ data }) => hear(data));
  socket.addEventListener("close", ({ code }) => {
    hear(JSON.stringify({ type: "closed", cause: code === REPLACED ? "replaced" : "lost" }));
  });
  return new Promise((resolve) => socket.addEventListener("open", () => resolve((message) => socket.send(message))));
}
