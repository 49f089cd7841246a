// Says what a search found, and links to the lists that only other views run.

import { byId, make } from '../../../page/src/dom.js';
import { listsMatching } from './catalog.js';
import { counted, linkTo } from './details.js';
import { viewName } from './track.js';

const MAX_LINKS = 200;

/**
 * @param {string} text
 * @param {import('./track.js').View} open
 * @param {import('../../../page/src/address.js').Fields} kept What the links keep of the address.
 * @returns {Set<string> | undefined} The addresses found in the open view, unless there is no text.
 */
export function search(text, open, kept) {
  byId('found').replaceChildren();
  byId('elsewhere').replaceChildren();
  if (text === '') return undefined;

  const found = listsMatching(text);
  const here = found.filter(list => list.views.has(open));
  const elsewhere = found.filter(list => !list.views.has(open));
  byId('found').textContent = found.length === 0
    ? `No view runs a list that matches “${text}”.`
    : `Found ${counted(here.length, 'list')} in this view, and ${elsewhere.length} only in others.`;

  for (const list of elsewhere.slice(0, MAX_LINKS)) {
    const [first] = list.views;
    const where = ` ${list.views.size === 1 ? viewName(first) : counted(list.views.size, 'view')}`;
    const link = linkTo(first, list, list.name, kept);
    byId('elsewhere').append(make('li', {}, link, make('span', { className: 'faint' }, where)));
  }
  if (elsewhere.length > MAX_LINKS) {
    byId('elsewhere').append(make('li', { className: 'faint' }, `and ${elsewhere.length - MAX_LINKS} more`));
  }
  return new Set(here.map(list => list.address));
}
