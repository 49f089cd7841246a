// Keyboard shortcuts.

import { ADDRESS_INTERVAL_MS } from './address.js';

/**
 * Leaves the browser its own shortcuts, and a search field its text.
 * @param {Record<string, () => void>} actions By the key's name in lower case.
 */
export function onKeys(actions) {
  let lastTime = 0;
  addEventListener('keydown', event => {
    const key = event.key.toLowerCase();
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === 'search';
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, key)) return;
    event.preventDefault();
    // A key that is held must not outrun the address.
    if (event.repeat && event.timeStamp - lastTime < ADDRESS_INTERVAL_MS) return;
    lastTime = event.timeStamp;
    actions[key]();
  });
}
