// The view's picture: which call is under the pointer, and which pixels are a call's.

import { byId, clamp, find } from '../../../page/src/dom.js';
import { decodeOwners, jpegOf, track } from './track.js';

const LIT = [255, 200, 61, 70];
const DIMMED = [0, 0, 0, 150];

export class Picture {
  #stage = byId('stage');
  #canvas = find('#light', HTMLCanvasElement);
  #owners = new Uint32Array();

  /**
   * Both take the id of a call.
   * @param {(id: number | undefined) => void} onPoint
   * @param {(id: number) => void} onChoose
   */
  constructor(onPoint, onChoose) {
    this.#canvas.width = track.width;
    this.#canvas.height = track.height;
    this.#stage.onpointermove = event => onPoint(this.#ownerAt(event));
    this.#stage.onpointerleave = () => onPoint(undefined);
    // A click's place is rounded to whole pixels of the screen, so it may not be the list that was pointed at.
    let pressed = 0;
    this.#stage.onpointerdown = event => (pressed = this.#ownerAt(event));
    this.#stage.onclick = () => onChoose(pressed);
  }

  /** @param {import('./track.js').View} view */
  show(view) {
    find('#picture', HTMLImageElement).src = jpegOf(view);
    this.#owners = decodeOwners(view);
  }

  /** @param {import('./track.js').Call | undefined} call */
  light(call) {
    const overlay = new ImageData(track.width, track.height);
    if (call) {
      for (const [pixel, owner] of this.#owners.entries()) {
        overlay.data.set(owner >= call.id && owner <= call.last ? LIT : DIMMED, pixel * LIT.length);
      }
    }
    this.#canvas.getContext('2d')?.putImageData(overlay, 0, 0);
  }

  /** @param {PointerEvent} event */
  #ownerAt({ clientX, clientY }) {
    const { left, top, width, height } = this.#stage.getBoundingClientRect();
    const x = clamp(Math.floor(((clientX - left) / width) * track.width), 0, track.width - 1);
    const y = clamp(Math.floor(((clientY - top) / height) * track.height), 0, track.height - 1);
    return this.#owners[y * track.width + x];
  }
}
