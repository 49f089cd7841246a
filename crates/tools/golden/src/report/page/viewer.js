// Shows the pictures of a slide in one of the modes, and keeps its panes in step.

import { byId, make } from '../../../../page/src/dom.js';
import { Pane } from './pane.js';
import { loadPictures } from './pictures.js';
import { clearReadOut, readOut } from './read-out.js';
import { hasBothSides } from './slides.js';

/**
 * @typedef {import('./slides.js').Slide} Slide
 * @typedef {import('./pane.js').Point} Point
 * @typedef {typeof MODES[number]} Mode
 *
 * @typedef {object} Framing How the user looks at the pictures.
 * @property {number | undefined} zoom Undefined to fit.
 * @property {Partial<Point>} center An axis on which the user has not moved follows the change.
 * @property {number} wipe Where the slider's divider is, in percent.
 * @property {boolean} showsBounds
 */

export const MODES = /** @type {const} */ (['all', 'slider', 'blink', 'difference']);
const BLINK_MS = 500;

/**
 * @param {Slide} slide
 * @param {Mode} wanted
 * @returns {Mode}
 */
export function possibleMode(slide, wanted) {
  return hasBothSides(slide) ? wanted : 'all';
}

/**
 * For each pane, the kinds of its pictures.
 * @param {Slide} slide
 * @param {Mode} mode
 */
function kindsByPane(slide, mode) {
  if (mode === 'all') return slide.pictures.map(([kind]) => [kind]);
  return mode === 'difference' ? [['difference']] : [['expected', 'actual']];
}

export class Viewer {
  #box = byId('panes');
  #framing;
  #listener;
  /** @type {{ slide: Slide, mode: Mode, loading: Promise<import('./pictures.js').Pictures> } | undefined} */
  #wanted;
  /** @type {{ slide: Slide, mode: Mode, panes: Pane[], size: import('./pane.js').Size } | undefined} */
  #shown;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #blinker;
  /** Screen pixels to one of the picture. */
  scale = 1;

  /**
   * @param {Framing} framing The viewer changes it when the user drags or scrolls.
   * @param {{ onLay: () => void, onDrag: () => void }} listener
   */
  constructor(framing, listener) {
    this.#framing = framing;
    this.#listener = listener;
    new ResizeObserver(() => this.#arrange()).observe(this.#box);
  }

  /**
   * The last pictures stay until these have loaded, so that nothing flickers.
   * @param {Slide} slide
   * @param {Mode} mode
   */
  async show(slide, mode) {
    const last = this.#wanted;
    if (last?.slide === slide && last.mode === mode) return this.lay();
    const wanted = { slide, mode, loading: last?.slide === slide ? last.loading : loadPictures(slide) };
    this.#wanted = wanted;
    this.#box.ariaBusy = 'true';
    const pictures = await wanted.loading.catch(String);
    if (this.#wanted !== wanted) return;

    clearInterval(this.#blinker);
    clearReadOut();
    if (typeof pictures === 'string') {
      this.#shown = undefined;
      this.#box.replaceChildren(make('p', { className: 'removed' }, pictures));
    } else {
      this.#build(slide, mode, pictures);
    }
    this.#box.ariaBusy = 'false';
  }

  /** Applies the framing. */
  lay() {
    if (!this.#shown) return;
    const { slide, mode, panes, size } = this.#shown;
    const { zoom, center, wipe, showsBounds } = this.#framing;
    const { left, top, right, bottom } = slide.bounds ?? { left: 0, top: 0, right: size.width, bottom: size.height };
    const middle = { x: center.x ?? (left + right + 1) / 2, y: center.y ?? (top + bottom + 1) / 2 };
    this.scale = zoom ?? this.fittingScale();
    for (const pane of panes) {
      pane.lay(this.scale, middle, showsBounds ? slide.bounds : null);
      if (mode === 'slider') pane.wipe(wipe);
    }
    this.#listener.onLay();
  }

  /**
   * One of the many small changes that make up a drag.
   * @param {Partial<Framing>} change
   */
  drag(change) {
    Object.assign(this.#framing, change);
    this.lay();
    this.#listener.onDrag();
  }

  fittingScale() {
    return this.#shown?.panes[0].fittingScale() ?? 1;
  }

  /**
   * @param {Slide} slide
   * @param {Mode} mode
   * @param {import('./pictures.js').Pictures} pictures
   */
  #build(slide, mode, pictures) {
    const size = {
      width: Math.max(...Array.from(pictures.values(), image => image.naturalWidth)),
      height: Math.max(...Array.from(pictures.values(), image => image.naturalHeight)),
    };
    /** @type {import('./pane.js').PaneEvents} */
    const events = {
      onPoint: pixel => readOut(pictures, pixel),
      onPan: center => this.drag({ center: { ...this.#framing.center, ...center } }),
      onWipe: wipe => this.drag({ wipe }),
    };
    const panes = kindsByPane(slide, mode).map(kinds => {
      return new Pane(slide.name, kinds.flatMap(kind => pictures.get(kind) ?? []), size, events);
    });
    this.#shown = { slide, mode, panes, size };
    this.#box.replaceChildren(...panes.map(pane => pane.element));
    if (mode === 'blink') {
      let blinks = 0;
      panes[0].showOnly(0);
      this.#blinker = setInterval(() => panes[0].showOnly(++blinks % 2), BLINK_MS);
    }
    this.#arrange();
  }

  /** Takes the number of columns that makes the pictures largest. */
  #arrange() {
    if (!this.#shown) return;
    const { panes, size } = this.#shown;
    const scales = panes.map((_, index) => {
      const columns = index + 1;
      const rows = Math.ceil(panes.length / columns);
      return Math.min(this.#box.clientWidth / columns / size.width, this.#box.clientHeight / rows / size.height);
    });
    this.#box.style.gridTemplateColumns = `repeat(${scales.indexOf(Math.max(...scales)) + 1}, minmax(0, 1fr))`;
    this.lay();
  }
}
