// The track's data, as `mod.rs` packs it.

import { pageData } from '../../../page/src/dom.js';

/**
 * @typedef {object} View
 * @property {number} section 0 in a track that has none.
 * @property {string} direction A key of `DIRECTIONS`.
 * @property {number[]} eye
 * @property {number[]} lookAt
 * @property {string} jpeg In base64.
 * @property {string} runs In base64, for `decodeOwners`.
 * @property {string[]} problems
 * @property {number[][]} tree For `decodeTree`.
 *
 * @typedef {object} Track
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {string[]} notes
 * @property {string[]} strings
 * @property {View[]} views
 * @property {{ floors: { section: number, path: string, colour: number[] }[], lines: number[][][] }} map
 *
 * @typedef {object} Call A node of a view's call tree. Its figures include all that it calls.
 * @property {number} id Parents come first, so a call and all below it have the numbers from `id` to `last`.
 * @property {number} last
 * @property {number} depth
 * @property {Call | undefined} parent
 * @property {Call[]} children
 * @property {string} address
 * @property {string} symbol
 * @property {string} line
 * @property {string} reason Why the frame calls it, if it does so itself.
 * @property {number} visits
 * @property {number} commands
 * @property {number} triangles
 * @property {number} drawn
 * @property {number} bytes
 * @property {number} pixels
 */

export const track = /** @type {Track} */ (pageData());
export const sections = [...new Set(track.views.map(view => view.section))];
/** @type {Record<string, string>} */
export const DIRECTIONS = { N: 'north', E: 'east', S: 'south', W: 'west' };
const MORE_FOLLOW = 0x80;

/**
 * Such as `7N`.
 * @param {View} view
 */
export function viewName(view) {
  return `${view.section}${view.direction}`;
}

/** @param {View} view */
export function jpegOf(view) {
  return `data:image/jpeg;base64,${view.jpeg}`;
}

/** @param {Call} call */
export function listName(call) {
  return call.parent ? `${call.address} ${call.symbol}`.trim() : 'the frame';
}

/**
 * The nearest comes first.
 * @param {Call} call
 */
export function ancestorsOf(call) {
  const ancestors = [];
  for (let above = call.parent; above; above = above.parent) ancestors.push(above);
  return ancestors;
}

/**
 * For each pixel, the id of the call that wrote it last.
 * @param {View} view
 */
export function decodeOwners(view) {
  const bytes = atob(view.runs);
  let at = 0;
  const nextNumber = () => {
    let number = 0;
    for (let scale = 1; ; scale *= MORE_FOLLOW) {
      const byte = bytes.charCodeAt(at++);
      number += (byte % MORE_FOLLOW) * scale;
      if (!(byte & MORE_FOLLOW)) return number;
    }
  };
  const owners = new Uint32Array(track.width * track.height);
  let pixel = 0;
  while (at < bytes.length) {
    const owner = nextNumber();
    const length = nextNumber();
    owners.fill(owner, pixel, pixel + length);
    pixel += length;
  }
  return owners;
}

/**
 * The calls, by id.
 * @param {View} view
 */
export function decodeTree(view) {
  /** @type {Call[]} */
  const path = [];
  return view.tree.map((row, id) => {
    const [depth] = row;
    const [address, symbol, line, reason] = row.slice(1, 5).map(index => track.strings[index]);
    const [visits, commands, triangles, drawn, bytes, pixels] = row.slice(5);
    path.length = depth;
    /** @type {Call} */
    const call = {
      id, last: id, depth, parent: path.at(-1), children: [],
      address, symbol, line, reason, visits, commands, triangles, drawn, bytes, pixels,
    };
    call.parent?.children.push(call);
    for (const above of path) above.last = id;
    path.push(call);
    return call;
  });
}
