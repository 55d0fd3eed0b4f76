// Making and finding elements. Text only ever becomes text: nothing here parses markup.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {Node | string | null | undefined | false} Content */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes Those that are null, undefined or false are left out.
 * @param {Content[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  element.append(...children.filter(isShown));
  return element;
}

/**
 * @param {Content} content
 * @returns {content is Node | string}
 */
const isShown = (content) => Boolean(content);

/** @type {(name: string, attributes?: Attributes, ...children: Content[]) => HTMLElement} */
export const html = (name, attributes = {}, ...children) => furnish(document.createElement(name), attributes, children);

/** @type {(name: string, attributes?: Attributes, ...children: Content[]) => SVGElement} */
export const svg = (name, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

/**
 * @param {Content | Content[]} content
 * @param {() => void} action
 * @param {Attributes} [attributes]
 */
export function button(content, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, ...[content].flat());
  element.addEventListener("click", action);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no ${id}`);
  return element;
}

/** For any element with a value, a tick or a disabled state. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @type {(id: string, action: () => void) => void} */
export const onClick = (id, action) => byId(id).addEventListener("click", action);

/**
 * Replaces an element's content, unless it is the same, so that a click in progress is not lost.
 * The focus stays with the `data-key` that had it, or else goes to the first button.
 * @param {Element} parent
 * @param {Content[]} children Their actions may depend only on what they show.
 */
export function fill(parent, children) {
  const next = furnish(/** @type {Element} */ (parent.cloneNode()), {}, children);
  if (next.isEqualNode(parent)) return;
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  parent.replaceChildren(...next.childNodes);
  if (!focused) return;
  const keyed = [...parent.querySelectorAll("button")];
  (keyed.find((element) => element.dataset.key === focused) ?? keyed[0])?.focus({ preventScroll: true });
}
