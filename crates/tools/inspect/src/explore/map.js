// The ways to choose a view: the map, and the buttons of the sections and the directions.

import { byId, find, make, setPressed } from '../../../page/src/dom.js';
import { DIRECTIONS, jpegOf, sections, track } from './track.js';

/** @typedef {import('./track.js').View} View */

/** For floors with no section, and for a section with no floors. */
const NO_SECTION_COLOR = '#596070';
/** The map's width over its height. */
const MAP_SHAPE = 4 / 5;
/** How many of the map's numbers would fit across it. */
const LABELS_ACROSS = 24;
/** In the world's units. */
const MIN_MAP_WIDTH = 100;

const svg = find('#map', SVGSVGElement);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 */
function addShape(tag, attributes) {
  const shape = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  return svg.appendChild(shape);
}

/** @param {number} section */
function colorOf(section) {
  const floor = track.map.floors.find(it => it.section === section);
  return section && floor ? `rgb(${floor.colour})` : NO_SECTION_COLOR;
}

/**
 * Fits the map to the cameras and to these shapes, and gives the size for its labels.
 * @param {SVGGraphicsElement[]} shapes
 */
function frameMap(shapes) {
  const boxes = shapes.map(shape => shape.getBBox());
  const xs = [...boxes.flatMap(box => [box.x, box.x + box.width]), ...track.views.map(view => view.eye[0])];
  const zs = [...boxes.flatMap(box => [box.y, box.y + box.height]), ...track.views.map(view => view.eye[2])];
  const [left, top] = [Math.min(...xs), Math.min(...zs)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...zs) - top];
  const unit = Math.max(width, height * MAP_SHAPE, MIN_MAP_WIDTH) / LABELS_ACROSS;
  const margin = 2 * unit;
  svg.setAttribute('viewBox', [left - margin, top - margin, width + 2 * margin, height + 2 * margin].join(' '));
  return unit;
}

/** @param {number} section */
function viewsIn(section) {
  return track.views.filter(view => view.section === section);
}

export class TrackMap {
  #turnTo;
  #camera;
  /** @type {Map<number, SVGPathElement>} */
  #floors = new Map();
  /** @type {Map<number, HTMLButtonElement>} */
  #sectionButtons = new Map();
  /** @type {Map<View, HTMLButtonElement>} */
  #directionButtons = new Map();

  /**
   * @param {(section: number) => void} moveTo
   * @param {(direction: string) => void} turnTo
   */
  constructor(moveTo, turnTo) {
    this.#turnTo = turnTo;
    for (const { section, path } of track.map.floors) {
      const floor = addShape('path', { d: path, class: 'floor', fill: colorOf(section) });
      this.#floors.set(section, floor);
      if (!section || !sections.includes(section)) continue;
      floor.dataset.section = String(section);
      floor.onclick = () => moveTo(section);
    }
    const lines = track.map.lines.map(line => addShape('polyline', { points: line.join(' ') }));
    // The ground may reach far beyond the road, so the lines set the frame where there are any.
    const unit = frameMap(lines.length > 0 ? lines : [svg]);
    this.#camera = addShape('path', { class: 'camera', d: `M0 0l${2.4 * unit} ${-unit}v${2 * unit}z` });

    for (const section of sections.filter(Boolean)) {
      const views = viewsIn(section);
      const [x, y] = [0, 2].map(axis => views.reduce((sum, view) => sum + view.eye[axis], 0) / views.length);
      addShape('text', { x, y, 'font-size': unit }).textContent = String(section);
      const button = make('button', { onclick: () => moveTo(section) }, String(section));
      button.style.borderBottomColor = colorOf(section);
      this.#sectionButtons.set(section, button);
      byId('sections').append(button);
    }
  }

  /**
   * @param {View} open
   * @param {Set<View>} marked The views that run the chosen list.
   */
  show(open, marked) {
    const { eye, lookAt } = open;
    const degrees = (Math.atan2(lookAt[2] - eye[2], lookAt[0] - eye[0]) * 180) / Math.PI;
    this.#camera.setAttribute('transform', `translate(${eye[0]} ${eye[2]}) rotate(${degrees})`);
    for (const [section, floor] of this.#floors) floor.classList.toggle('current', section === open.section);
    for (const [section, button] of this.#sectionButtons) {
      setPressed(button, section === open.section);
      button.classList.toggle('calls', viewsIn(section).some(view => marked.has(view)));
    }

    // Within a section the buttons stay, and so does the keyboard's focus.
    if (!this.#directionButtons.has(open)) this.#buildDirections(open.section);
    for (const [view, button] of this.#directionButtons) {
      setPressed(button, view === open);
      button.classList.toggle('calls', marked.has(view));
    }
  }

  /** @param {number} section */
  #buildDirections(section) {
    this.#directionButtons.clear();
    for (const view of viewsIn(section)) {
      const thumbnail = make('img', { src: jpegOf(view), alt: '' });
      const onclick = () => this.#turnTo(view.direction);
      this.#directionButtons.set(view, make('button', { onclick }, thumbnail, DIRECTIONS[view.direction]));
    }
    byId('directions').replaceChildren(...this.#directionButtons.values());
  }
}
