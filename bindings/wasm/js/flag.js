// A flag that a busy worker can read, though it cannot hear messages.
//
// That is shared memory where there is any. A page has it only if its server sends special headers,
// so elsewhere the flag is the address of a blob, and is raised by revoking it.

/** @typedef {Int32Array | string} Flag */

/** Reading a blob takes a millisecond or two, so it is done only this often. */
const LOOK_MS = 60;

/** It must be raised in the end, which frees it. @returns {Flag} */
export const newFlag = () => (globalThis.SharedArrayBuffer ? new Int32Array(new SharedArrayBuffer(4)) : URL.createObjectURL(new Blob()));

/** @param {Flag} flag */
export function raise(flag) {
  if (typeof flag === "string") URL.revokeObjectURL(flag);
  else Atomics.store(flag, 0, 1);
}

/** @param {string} address */
function isRevoked(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  try {
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

/**
 * @param {Flag} flag
 * @returns {() => boolean} Tells whether it has been raised, and is cheap to call.
 */
export function watch(flag) {
  if (typeof flag !== "string") return () => Atomics.load(flag, 0) === 1;
  let [isRaised, next] = [false, 0];
  return () => {
    if (!isRaised && performance.now() >= next) [isRaised, next] = [isRevoked(flag), performance.now() + LOOK_MS];
    return isRaised;
  };
}
