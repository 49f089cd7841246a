// One scrolling box of the viewer, in which pictures lie on top of each other.

import { clamp, make } from '../../../../page/src/dom.js';

/**
 * @typedef {{ x: number, y: number }} Point In the picture's pixels.
 * @typedef {{ width: number, height: number }} Size In the picture's pixels.
 *
 * @typedef {object} PaneEvents
 * @property {(pixel: Point) => void} onPoint
 * @property {(center: Partial<Point>) => void} onPan Has only the axes that moved.
 * @property {(percent: number) => void} onWipe
 */

/** @param {number} length */
const px = length => `${length}px`;

export class Pane {
  #size;
  #events;
  #images;
  #layers;
  #links;
  #frame = make('div', { className: 'bounds' });
  #divider = make('div', { className: 'divider', hidden: true });
  #stack = make('div', { className: 'stack' });
  #port = make('div', { className: 'port', tabIndex: 0 }, this.#stack);
  #scale = 1;
  /** Where the script last scrolled to. Any other position is the user's doing. */
  #scrolled = { left: 0, top: 0 };
  /** @type {((event: PointerEvent) => void) | undefined} */
  #drag;

  /**
   * @param {string} name The slide's, for the files that the user saves.
   * @param {HTMLImageElement[]} images The first lies on top.
   * @param {Size} size Enough for every picture of the slide.
   * @param {PaneEvents} events
   */
  constructor(name, images, size, events) {
    this.#size = size;
    this.#events = events;
    this.#images = images;
    this.#layers = images.map(image => make('div', { className: 'layer' }, image));
    this.#links = images.map(({ src, alt }) => {
      return make('a', { href: src, download: `${name}-${alt}.png`, target: '_blank', title: 'Get the PNG' }, alt);
    });
    this.#stack.append(...this.#layers.toReversed(), this.#frame, this.#divider);
    this.element = make('figure', {}, make('figcaption', {}, ...this.#links), this.#port);

    this.#port.onscroll = () => this.#reportScroll();
    this.#stack.onpointerdown = event => this.#startDrag(event);
    this.#stack.onpointermove = event => this.#movePointer(event);
    this.#stack.onlostpointercapture = () => (this.#drag = undefined);
  }

  /** The scale at which the whole picture just fits. */
  fittingScale() {
    const { width, height } = this.#port.getBoundingClientRect();
    return Math.min(Math.floor(width) / this.#size.width, Math.floor(height) / this.#size.height);
  }

  /**
   * @param {number} scale
   * @param {Point} center What to bring as near to the middle as the edges allow.
   * @param {import('./slides.js').Bounds | null} bounds What to frame.
   */
  lay(scale, center, bounds) {
    this.#scale = scale;
    this.#stack.style.width = px(this.#size.width * scale);
    this.#stack.style.height = px(this.#size.height * scale);
    for (const image of this.#images) {
      image.style.width = px(image.naturalWidth * scale);
      image.style.imageRendering = scale < 1 ? 'auto' : '';
    }
    this.#frame.hidden = !bounds;
    if (bounds) {
      const { left, top, right, bottom } = bounds;
      const [width, height] = [right + 1 - left, bottom + 1 - top].map(length => px(length * scale));
      Object.assign(this.#frame.style, { left: px(left * scale), top: px(top * scale), width, height });
    }
    const port = this.#port;
    port.scrollTo(center.x * scale - port.clientWidth / 2, center.y * scale - port.clientHeight / 2);
    this.#scrolled = { left: port.scrollLeft, top: port.scrollTop };
  }

  /**
   * Shows the top picture left of a divider, and the other right of it.
   * @param {number} percent Of the part that is in sight, so that no zoom or scroll loses the divider.
   */
  wipe(percent) {
    const left = this.#port.scrollLeft + (this.#widthInSight() * percent) / 100;
    this.#layers[0].style.clipPath = `inset(0 calc(100% - ${px(left)}) 0 0)`;
    this.#divider.style.left = px(left);
    this.#divider.hidden = false;
  }

  /** @param {number} shown The index of the only picture to show. */
  showOnly(shown) {
    for (const [index, layer] of this.#layers.entries()) {
      layer.hidden = this.#links[index].hidden = index !== shown;
    }
  }

  #widthInSight() {
    return Math.min(this.#port.clientWidth, this.#size.width * this.#scale);
  }

  #reportScroll() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#port;
    /** @type {Partial<Point>} */
    const center = {};
    if (scrollLeft !== this.#scrolled.left) center.x = (scrollLeft + clientWidth / 2) / this.#scale;
    if (scrollTop !== this.#scrolled.top) center.y = (scrollTop + clientHeight / 2) / this.#scale;
    if (Object.keys(center).length > 0) this.#events.onPan(center);
  }

  /** @param {PointerEvent} start */
  #startDrag(start) {
    if (!start.isPrimary || start.button !== 0) return;
    const port = this.#port;
    const { scrollLeft, scrollTop } = port;
    const canPan = port.scrollWidth > port.clientWidth || port.scrollHeight > port.clientHeight;
    if (!this.#divider.hidden && (start.target === this.#divider || !canPan)) {
      const left = this.#stack.getBoundingClientRect().left + scrollLeft;
      this.#drag = ({ clientX }) => this.#events.onWipe(clamp((100 * (clientX - left)) / this.#widthInSight(), 0, 100));
    } else {
      this.#drag = ({ clientX, clientY }) => {
        port.scrollTo(scrollLeft + start.clientX - clientX, scrollTop + start.clientY - clientY);
      };
    }
    this.#stack.setPointerCapture(start.pointerId);
    this.#movePointer(start);
  }

  /** @param {PointerEvent} event */
  #movePointer(event) {
    if (!event.isPrimary) return;
    this.#drag?.(event);
    const { left, top } = this.#stack.getBoundingClientRect();
    this.#events.onPoint({
      x: clamp(Math.floor((event.clientX - left) / this.#scale), 0, this.#size.width - 1),
      y: clamp(Math.floor((event.clientY - top) / this.#scale), 0, this.#size.height - 1),
    });
  }
}
