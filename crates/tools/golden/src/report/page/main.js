// The report's state, and the controls and the address that change it.

import { Address } from '../../../../page/src/address.js';
import { byId, clamp, find, setPressed } from '../../../../page/src/dom.js';
import { onKeys } from '../../../../page/src/keys.js';
import { Lists } from './lists.js';
import { closeUps, hasBothSides, openingSlide, slides, slidesOf } from './slides.js';
import { MODES, Viewer, possibleMode } from './viewer.js';

/** Whole numbers, so that all pixels are of one size. */
const ZOOMS = [1, 2, 3, 4, 6, 8, 12, 16];
const MAX_ZOOM = Math.max(...ZOOMS);
const MIDDLE_PERCENT = 50;

const state = {
  slide: openingSlide(),
  /** @type {number | undefined} The only cause whose slides are listed. */
  filter: undefined,
  /** @type {import('./viewer.js').Mode} It outlasts a slide that has only one picture. */
  mode: 'all',
};
/** @type {import('./viewer.js').Framing} */
const framing = { zoom: undefined, center: {}, wipe: MIDDLE_PERCENT, showsBounds: true };

const wipeInput = find('#wipe', HTMLInputElement);
const boundsInput = find('#bounds', HTMLInputElement);
const address = new Address(save, restore);
const viewer = new Viewer(framing, { onLay: showFraming, onDrag: () => address.amendSoon() });
const lists = new Lists(openSlide, toggleFilter);

/** @param {string} id */
function buttonById(id) {
  return find(`#${id}`, HTMLButtonElement);
}

/**
 * Causes count from 1 here, as they do on the page.
 * @returns {import('../../../../page/src/address.js').Fields}
 */
function save() {
  const { slide, filter, mode } = state;
  const { zoom, center, wipe, showsBounds } = framing;
  /** @param {number | undefined} value */
  const rounded = value => (value === undefined ? undefined : Number(value.toFixed(2)));
  return {
    ...(slide.closeUpOf === undefined ? { view: slide.name } : { 'close-up': slide.closeUpOf + 1 }),
    cause: filter === undefined ? undefined : filter + 1,
    mode: mode === 'all' ? undefined : mode,
    zoom,
    x: rounded(center.x),
    y: rounded(center.y),
    wipe: wipe === MIDDLE_PERCENT ? undefined : rounded(wipe),
    bounds: showsBounds ? undefined : 'off',
  };
}

/** @param {URLSearchParams} fields */
function restore(fields) {
  /** @param {string} key */
  const number = key => {
    const value = parseFloat(fields.get(key) ?? '');
    return Number.isFinite(value) ? value : undefined;
  };
  const cause = (number('cause') ?? 0) - 1;
  const named = closeUps[(number('close-up') ?? 0) - 1]
    ?? slides.find(slide => slide.closeUpOf === undefined && slide.name === fields.get('view'));
  state.slide = named ?? slidesOf(cause)[0] ?? openingSlide();
  state.filter = state.slide.causes.includes(cause) ? cause : undefined;
  state.mode = MODES.find(mode => mode === fields.get('mode')) ?? 'all';

  const zoom = number('zoom');
  framing.zoom = zoom === undefined ? undefined : clamp(Math.round(zoom), 1, MAX_ZOOM);
  framing.center = { x: number('x'), y: number('y') };
  framing.wipe = clamp(number('wipe') ?? MIDDLE_PERCENT, 0, 100);
  framing.showsBounds = fields.get('bounds') !== 'off';
  showSlide();
}

function showSlide() {
  const { slide, filter } = state;
  const listed = slidesOf(filter);
  const index = listed.indexOf(slide);
  byId('name').textContent = slide.name;
  byId('detail').textContent = slide.detail;
  byId('position').textContent = `${index + 1} of ${listed.length}`;
  buttonById('previous').disabled = index === 0;
  buttonById('next').disabled = index === listed.length - 1;
  boundsInput.disabled = !slide.bounds;
  lists.show(slide, filter);
  showMode();
}

function showMode() {
  const shown = possibleMode(state.slide, state.mode);
  for (const mode of MODES) {
    const button = buttonById(`mode-${mode}`);
    button.disabled = mode !== 'all' && !hasBothSides(state.slide);
    setPressed(button, mode === shown);
  }
  byId('wipe-label').hidden = shown !== 'slider';
  void viewer.show(state.slide, shown);
}

function showFraming() {
  byId('factor').textContent = `${Number(viewer.scale.toFixed(viewer.scale < 1 ? 2 : 1))}×`;
  setPressed(byId('fit'), framing.zoom === undefined);
  wipeInput.valueAsNumber = framing.wipe;
  boundsInput.checked = framing.showsBounds;
}

/**
 * @param {import('./slides.js').Slide} slide
 * @param {number | undefined} filter It ends if it would hide the slide.
 */
function goTo(slide, filter) {
  address.visit(() => {
    if (slide !== state.slide) framing.center = {};
    state.slide = slide;
    state.filter = slidesOf(filter).includes(slide) ? filter : undefined;
    showSlide();
  });
}

/** @param {import('./slides.js').Slide} slide */
function openSlide(slide) {
  goTo(slide, state.filter);
}

/** @param {number} cause */
function toggleFilter(cause) {
  const slide = state.slide.causes.includes(cause) ? state.slide : slidesOf(cause)[0];
  goTo(slide, cause === state.filter ? undefined : cause);
}

/** @param {1 | -1} by */
function step(by) {
  const listed = slidesOf(state.filter);
  const next = listed[listed.indexOf(state.slide) + by];
  if (next) openSlide(next);
}

/** @param {import('./viewer.js').Mode} mode */
function setMode(mode) {
  state.mode = mode;
  showMode();
  address.amend();
}

/** @param {Partial<import('./viewer.js').Framing>} change */
function reframe(change) {
  Object.assign(framing, change);
  viewer.lay();
  address.amend();
}

function zoomIn() {
  const zoom = ZOOMS.find(it => it > viewer.scale);
  if (zoom) reframe({ zoom });
}

function zoomOut() {
  const zoom = ZOOMS.findLast(it => it < viewer.scale);
  // Only fitting makes a picture smaller than it is.
  if (zoom || viewer.fittingScale() < viewer.scale) reframe({ zoom });
}

function start() {
  const fit = () => reframe({ zoom: undefined });
  /** @type {Record<string, () => void>} */
  const keys = { j: () => step(1), k: () => step(-1), f: fit, '+': zoomIn, '=': zoomIn, '-': zoomOut };
  for (const [index, mode] of MODES.entries()) {
    const button = byId(`mode-${mode}`);
    button.onclick = () => setMode(mode);
    keys[index + 1] = () => button.click();
  }
  onKeys(keys);

  byId('next').onclick = () => step(1);
  byId('previous').onclick = () => step(-1);
  byId('fit').onclick = fit;
  byId('zoom-in').onclick = zoomIn;
  byId('zoom-out').onclick = zoomOut;
  boundsInput.oninput = () => reframe({ showsBounds: boundsInput.checked });
  wipeInput.oninput = () => viewer.drag({ wipe: wipeInput.valueAsNumber });

  byId('viewer').hidden = false;
  address.follow();
}

if (slides.length > 0) start();
