// Every list that any view runs, with its views and its callers.

import { decodeTree, listName, track } from './track.js';

/**
 * @typedef {object} List
 * @property {string} address
 * @property {string} name
 * @property {string} line
 * @property {Set<import('./track.js').View>} views
 * @property {Set<string>} callers The addresses of the lists that call it.
 */

/** @type {Map<string, List>} By address. */
export const catalog = new Map();

for (const view of track.views) {
  for (const call of decodeTree(view)) {
    const { address, line, parent } = call;
    const list = catalog.get(address) ?? { address, name: listName(call), line, views: new Set(), callers: new Set() };
    catalog.set(address, list);
    list.views.add(view);
    if (parent) list.callers.add(parent.address);
  }
}

/**
 * The lists whose symbol or address holds a text, in any case.
 * @param {string} text
 */
export function listsMatching(text) {
  const wanted = text.toLowerCase();
  return [...catalog.values()].filter(list => list.name.toLowerCase().includes(wanted));
}
