// The text under the picture: what a list costs in this view, and who calls it in all of them.

import { fragmentOf } from '../../../page/src/address.js';
import { byId, make } from '../../../page/src/dom.js';
import { catalog } from './catalog.js';
import { ancestorsOf, listName, track, viewName } from './track.js';

/**
 * @typedef {import('./catalog.js').List} List
 * @typedef {import('./track.js').View} View
 */

const HINT = 'Point at a pixel to find its list, or at a list to light its pixels. '
  + 'A click keeps the choice, and marks the views that call it.';

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * A link that opens a view with a list chosen.
 * @param {View} view
 * @param {List} list
 * @param {string} text
 * @param {import('../../../page/src/address.js').Fields} kept What else the address holds.
 */
export function linkTo(view, list, text, kept) {
  return make('a', { href: fragmentOf({ view: viewName(view), list: list.address, ...kept }) }, text);
}

/** @param {string} text */
function faintLine(text) {
  return make('p', { className: 'faint' }, text);
}

/** @param {import('./track.js').Call} call */
function describeCall(call) {
  const { pixels, drawn, triangles, commands, bytes } = call;
  const figures = `${counted(pixels, 'pixel')}; ${drawn} of ${counted(triangles, 'triangle')} drawn; `
    + `${counted(commands, 'command')}; ${counted(bytes, 'texture byte')}`;
  const callers = ancestorsOf(call).filter(above => above.parent);
  const { reason } = callers.at(-1) ?? call;
  return [
    make('p', {}, figures),
    ...callers.map(caller => faintLine(`called from ${listName(caller)}`)),
    faintLine(reason && `as the ${reason}`),
  ];
}

/**
 * @param {List} list
 * @param {View} open
 * @param {import('../../../page/src/address.js').Fields} kept
 */
function describeCallers(list, open, kept) {
  const callers = [...list.callers].flatMap(address => catalog.get(address) ?? []);
  if (callers.length === 0) return [];
  const views = [...list.views];
  const share = `${views.length} of ${counted(track.views.length, 'view')}`;
  const viewLinks = views.flatMap(view => [' ', linkTo(view, list, viewName(view), kept)]);
  const callerItems = callers.map(caller => {
    const view = [open, ...views].find(it => list.views.has(it) && caller.views.has(it)) ?? open;
    return make('li', {}, linkTo(view, caller, caller.name, kept));
  });
  return [
    make('p', { id: 'calling-views' }, `Runs in ${share}:`, ...viewLinks),
    make('p', {}, `Called by ${counted(callers.length, 'list')}:`),
    make('ul', { id: 'callers' }, ...callerItems),
  ];
}

/**
 * @param {List | undefined} list
 * @param {import('./track.js').Call | undefined} call Its call in the open view, if there is one.
 * @param {View} open
 * @param {import('../../../page/src/address.js').Fields} kept What the links keep of the address.
 */
export function showDetails(list, call, open, kept) {
  byId('text').scrollTop = 0;
  if (!list) {
    byId('details').replaceChildren(faintLine(HINT));
    return;
  }
  byId('details').replaceChildren(
    make('p', { className: 'name' }, list.name),
    faintLine(list.line),
    ...(call ? describeCall(call) : [make('p', {}, 'This view does not call it.')]),
    ...describeCallers(list, open, kept),
  );
}
