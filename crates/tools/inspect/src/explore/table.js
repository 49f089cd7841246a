// The open view's call tree, as a table that folds, sorts and filters.

import { byId, find, make, reveal } from '../../../page/src/dom.js';
import { ancestorsOf, listName } from './track.js';

/**
 * @typedef {import('./track.js').Call} Call
 * @typedef {{ column: string, isDescending: boolean }} Order
 *
 * @typedef {object} TableEvents
 * @property {(call: Call | undefined) => void} onPoint
 * @property {(call: Call) => void} onChoose
 * @property {(order: Order | undefined) => void} onSort Undefined for the order of the calls.
 */

/** @type {Record<string, (a: Call, b: Call) => number>} */
export const COLUMNS = {
  address: (a, b) => Number(a.address) - Number(b.address),
  commands: (a, b) => a.commands - b.commands,
  triangles: (a, b) => a.drawn - b.drawn || a.triangles - b.triangles,
  textures: (a, b) => a.bytes - b.bytes,
  pixels: (a, b) => a.pixels - b.pixels,
};
const INDENT_PX = 12;

/**
 * A heading's first click puts the largest figures or the lowest addresses first, its second turns that round, and its
 * third ends the sorting.
 * @param {Order | undefined} order
 * @param {string} column
 */
function nextOrder(order, column) {
  const startsDescending = column !== 'address';
  if (order?.column !== column) return { column, isDescending: startsDescending };
  return order.isDescending === startsDescending ? { column, isDescending: !startsDescending } : undefined;
}

/**
 * The decompilation starts every symbol of a track alike, and the column is narrow.
 * @param {string} symbol
 */
function shortSymbol(symbol) {
  return symbol.replace(/^d_course_.*?_(?=dl_)/, '…');
}

export class CallTable {
  #events;
  /** @type {{ call: Call, row: HTMLElement, fold: HTMLElement, isOpen: boolean }[]} By the id of the call. */
  #entries = [];
  /** @type {Order | undefined} */
  #order;
  /** @type {Set<string> | undefined} */
  #found;
  /** @type {Call | undefined} */
  #chosen;
  /** @type {Call | undefined} It shows even if it is folded away or was not found. */
  #exposed;

  /** @param {TableEvents} events */
  constructor(events) {
    this.#events = events;
    byId('tree').onpointerleave = () => events.onPoint(undefined);
    for (const column of Object.keys(COLUMNS)) {
      byId(`by-${column}`).onclick = () => events.onSort(nextOrder(this.#order, column));
    }
  }

  /**
   * @param {Call[]} calls
   * @param {Order | undefined} order
   */
  fill(calls, order) {
    this.#entries = calls.map(call => this.#buildEntry(call));
    this.#chosen = this.#exposed = undefined;
    this.sort(order);
  }

  /**
   * Sorts the calls of each list among themselves, so the tree keeps its shape.
   * @param {Order | undefined} order
   */
  sort(order) {
    this.#order = order;
    for (const column of Object.keys(COLUMNS)) {
      const direction = order?.isDescending ? 'descending' : 'ascending';
      byId(`by-${column}`).ariaSort = column === order?.column ? direction : null;
    }
    /** @type {(a: Call, b: Call) => number} */
    const compare = (a, b) => (order ? COLUMNS[order.column](a, b) * (order.isDescending ? -1 : 1) : 0);
    const rows = new DocumentFragment();
    /** @param {Call} call */
    const add = call => {
      rows.append(this.#entries[call.id].row);
      for (const child of call.children.toSorted(compare)) add(child);
    };
    add(this.#entries[0].call);
    byId('tree').replaceChildren(rows);
    this.#showRows();
  }

  /** @param {Set<string> | undefined} found The addresses of the only lists to show, with their callers. */
  filter(found) {
    this.#found = found;
    this.#showRows();
  }

  /** @param {Call | undefined} call */
  choose(call) {
    this.#chosen = call;
    for (const above of call ? ancestorsOf(call) : []) this.#entries[above.id].isOpen = true;
    this.#showRows();
    if (call) this.#scrollTo(call);
  }

  /**
   * Brings a row into sight for as long as the pointer is on its pixels.
   * @param {Call | undefined} call
   */
  expose(call) {
    this.#exposed = call;
    this.#showRows();
    const wanted = call ?? this.#chosen;
    if (wanted) this.#scrollTo(wanted);
  }

  /** @param {Call | undefined} pointed */
  mark(pointed) {
    for (const { call, row } of this.#entries) row.classList.toggle('pointed', call === pointed);
  }

  /** @param {Call} call */
  #scrollTo(call) {
    const { row } = this.#entries[call.id];
    if (!row.hidden) reveal(byId('scroller'), row, find('thead', HTMLElement).offsetHeight);
  }

  #showRows() {
    const found = this.#found;
    const wanted = this.#entries.map(({ call }) => call).filter(call => {
      return call === this.#exposed || (found && (found.has(call.address) || call === this.#chosen));
    });
    const forced = new Set(wanted.flatMap(call => [call, ...ancestorsOf(call)]));
    for (const { call, row, fold, isOpen } of this.#entries) {
      const isUnfolded = ancestorsOf(call).every(above => this.#entries[above.id].isOpen);
      row.hidden = !forced.has(call) && (found !== undefined || !isUnfolded);
      row.classList.toggle('chosen', call === this.#chosen);
      const showsChildren = (isOpen && !found) || call.children.some(child => forced.has(child));
      fold.textContent = showsChildren ? '▾' : '▸';
      fold.ariaExpanded = String(showsChildren);
    }
  }

  /** @param {Call} call */
  #buildEntry(call) {
    const { onPoint, onChoose } = this.#events;
    const fold = make('button', { className: 'fold', ariaLabel: 'Fold or unfold' });
    fold.style.visibility = call.children.length > 0 ? '' : 'hidden';
    const label = call.parent ? `${call.address} ${shortSymbol(call.symbol)}` : listName(call);
    const times = call.visits > 1 ? ` ×${call.visits}` : '';
    const title = [listName(call), call.line, call.reason].filter(Boolean).join('\n');
    const name = make('td', { title }, fold, label, times, make('span', { className: 'faint' }, ` ${call.reason}`));
    name.style.paddingLeft = `${call.depth * INDENT_PX}px`;
    const figures = [call.commands, `${call.drawn}/${call.triangles}`, call.bytes, call.pixels];
    const cells = figures.map(figure => make('td', {}, String(figure)));
    const row = make('tr', { className: call.pixels ? '' : 'unseen', tabIndex: 0 }, name, ...cells);
    const entry = { call, row, fold, isOpen: call.depth === 0 || call.reason.startsWith('master') };

    fold.onclick = event => {
      event.stopPropagation();
      entry.isOpen = !entry.isOpen;
      this.#showRows();
    };
    row.onclick = () => onChoose(call);
    row.onkeydown = event => {
      if (event.key === 'Enter' && event.target === row) onChoose(call);
    };
    row.onpointermove = () => onPoint(call);
    row.onfocus = () => {
      if (row.matches(':focus-visible')) onPoint(call);
    };
    row.onblur = () => onPoint(undefined);
    return entry;
  }
}
