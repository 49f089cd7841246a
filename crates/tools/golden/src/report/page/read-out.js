// Tells the place and the colours of the pixel under the pointer.

import { byId, make } from '../../../../page/src/dom.js';

const OPAQUE = 255;
const probe = make('canvas', { width: 1, height: 1 }).getContext('2d', { willReadFrequently: true });

/**
 * @param {HTMLImageElement} image
 * @param {import('./pane.js').Point} pixel
 * @returns {(Node | string)[]}
 */
function describeColor(image, { x, y }) {
  if (!probe || x >= image.naturalWidth || y >= image.naturalHeight) return ['none'];
  probe.clearRect(0, 0, 1, 1);
  probe.drawImage(image, x, y, 1, 1, 0, 0, 1, 1);
  const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
  if (alpha === 0) return ['transparent'];

  const channels = alpha === OPAQUE ? [red, green, blue] : [red, green, blue, alpha];
  const hex = `#${channels.map(channel => channel.toString(16).padStart(2, '0')).join('')}`;
  const swatch = make('i', { className: 'swatch' });
  swatch.style.background = hex;
  // A canvas stores colours multiplied by their alpha, which rounds them.
  return [swatch, alpha === OPAQUE ? ` ${hex}` : ` about ${hex}`];
}

/**
 * @param {import('./pictures.js').Pictures} pictures
 * @param {import('./pane.js').Point} pixel
 */
export function readOut(pictures, pixel) {
  const line = byId('read-out');
  line.replaceChildren(make('span', {}, `${pixel.x},${pixel.y}`));
  for (const kind of ['expected', 'actual']) {
    const image = pictures.get(kind);
    if (image) line.append(' ', make('span', {}, `${kind} `, ...describeColor(image, pixel)));
  }
}

export function clearReadOut() {
  byId('read-out').replaceChildren(make('span', { className: 'faint' }, 'Point at a pixel to read it.'));
}
