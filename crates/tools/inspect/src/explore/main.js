// The page's state, and the keys and the address that change it.

import { Address } from '../../../page/src/address.js';
import { byId, find } from '../../../page/src/dom.js';
import { onKeys } from '../../../page/src/keys.js';
import { catalog } from './catalog.js';
import { showDetails } from './details.js';
import { TrackMap } from './map.js';
import { Picture } from './picture.js';
import { search } from './search.js';
import { COLUMNS, CallTable } from './table.js';
import { DIRECTIONS, decodeTree, sections, track, viewName } from './track.js';

/**
 * @typedef {import('./track.js').Call} Call
 * @typedef {import('./track.js').View} View
 */

const state = {
  view: track.views[0],
  /** @type {Call[]} The view's tree. */
  calls: [],
  /** @type {import('./catalog.js').List | undefined} What a click chose. It outlasts a change of view. */
  list: undefined,
  /** Which of the view's calls of that list, counted from 1. */
  nth: 1,
  /** @type {Call | undefined} It takes the place of the chosen list while the pointer or the focus is on it. */
  pointed: undefined,
  /** @type {import('./table.js').Order | undefined} */
  order: undefined,
};

const searchInput = find('#search', HTMLInputElement);
const address = new Address(() => ({ ...placeFields(), ...tableFields() }), restore);
const map = new TrackMap(section => go(section, state.view.direction), direction => go(state.view.section, direction));
const picture = new Picture(pointAtPixel, id => toggleChoice(state.calls[id]));
const table = new CallTable({ onPoint: point, onChoose: toggleChoice, onSort: sortBy });

function placeFields() {
  return { view: viewName(state.view), list: state.list?.address, call: state.nth > 1 ? state.nth : undefined };
}

function tableFields() {
  const { order } = state;
  return { sort: order && `${order.isDescending ? '-' : ''}${order.column}`, find: searchInput.value.trim() };
}

/** @param {URLSearchParams} fields */
function restore(fields) {
  const sort = fields.get('sort') ?? '';
  const column = sort.replace(/^-/, '');
  state.order = Object.hasOwn(COLUMNS, column) ? { column, isDescending: sort !== column } : undefined;
  state.list = catalog.get(fields.get('list') ?? '');
  state.nth = Number(fields.get('call')) || 1;
  searchInput.value = fields.get('find') ?? '';
  showView(track.views.find(view => viewName(view) === fields.get('view')) ?? track.views[0]);
}

/** @param {string | undefined} list Its address. */
function callsOf(list) {
  return state.calls.filter(call => call.address === list);
}

/** @returns {Call | undefined} */
function chosenCall() {
  const calls = callsOf(state.list?.address);
  return calls[state.nth - 1] ?? calls[0];
}

/** The call that is lit and described. */
function subjectCall() {
  return state.pointed ?? chosenCall();
}

/** @param {View} view */
function showView(view) {
  state.view = view;
  state.calls = decodeTree(view);
  state.pointed = undefined;
  const place = view.section ? `Section ${view.section}` : 'From the start';
  byId('title').textContent = `${place}, facing ${DIRECTIONS[view.direction]}`;
  byId('problems').textContent = view.problems.join('\n');
  picture.show(view);
  table.fill(state.calls, state.order);
  showSearch();
  showChoice();
}

function showSearch() {
  table.filter(search(searchInput.value.trim(), state.view, tableFields()));
}

function showChoice() {
  map.show(state.view, state.list?.views ?? new Set());
  table.choose(chosenCall());
  showSubject();
}

/** The light and the text are both set here, so they are always of one list. */
function showSubject() {
  const call = subjectCall();
  picture.light(call);
  showDetails(call ? catalog.get(call.address) : state.list, call, state.view, tableFields());
}

/** @param {Call | undefined} call */
function point(call) {
  const before = subjectCall();
  state.pointed = call;
  table.mark(call);
  if (subjectCall() !== before) showSubject();
}

/** @param {number | undefined} id */
function pointAtPixel(id) {
  const call = id === undefined ? undefined : state.calls[id];
  if (call !== state.pointed) table.expose(call);
  point(call);
}

/** @param {Call | undefined} call */
function choose(call) {
  address.visit(() => {
    state.list = call && catalog.get(call.address);
    state.nth = call ? callsOf(call.address).indexOf(call) + 1 : 1;
    point(undefined);
    showChoice();
  });
}

/** @param {Call} call */
function toggleChoice(call) {
  choose(call === chosenCall() ? undefined : call);
}

/** @param {import('./table.js').Order | undefined} order */
function sortBy(order) {
  state.order = order;
  table.sort(order);
  // The links hold the order.
  showSearch();
  showSubject();
  address.amend();
}

/**
 * @param {number} section
 * @param {string} direction
 */
function go(section, direction) {
  const views = track.views.filter(view => view.section === section);
  address.visit(() => showView(views.find(view => view.direction === direction) ?? views[0]));
}

/** @param {1 | -1} by */
function step(by) {
  const { section, direction } = state.view;
  go(sections[(sections.indexOf(section) + by + sections.length) % sections.length], direction);
}

/** @type {Record<string, () => void>} */
const keys = { arrowleft: () => step(-1), arrowright: () => step(1), escape: () => choose(undefined) };
for (const direction of Object.keys(DIRECTIONS)) {
  keys[direction.toLowerCase()] = () => go(state.view.section, direction);
}
onKeys(keys);

searchInput.oninput = () => {
  showSearch();
  showSubject();
  address.amendSoon();
};
document.title = `${track.name} · gfxlens`;
byId('name').textContent = track.name;
byId('notes').textContent = track.notes.join(' ');
address.follow();
