// Finds and makes elements. Strings go in as text, never as markup.

/**
 * The first element that matches a selector, which the page must have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} at ${selector}`);
  return found;
}

/** @param {string} id */
export function byId(id) {
  return find(`#${id}`, HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {Element} button
 * @param {boolean} isPressed
 */
export function setPressed(button, isPressed) {
  button.setAttribute('aria-pressed', String(isPressed));
}

/**
 * Scrolls one box as little as will show an element in it. `scrollIntoView` would move the whole page too.
 * @param {Element} box
 * @param {Element} element
 * @param {number} [covered] The height of a heading that stays at the top of the box.
 */
export function reveal(box, element, covered = 0) {
  const outer = box.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  // Of an element that is larger than the box, the start is shown.
  box.scrollBy(
    Math.min(inner.left - outer.left, Math.max(0, inner.right - outer.left - box.clientWidth)),
    Math.min(inner.top - outer.top - covered, Math.max(0, inner.bottom - outer.top - box.clientHeight)),
  );
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}

/**
 * What was given to `Page::with_data`.
 * @returns {unknown}
 */
export function pageData() {
  return JSON.parse(byId('data').textContent ?? '');
}
