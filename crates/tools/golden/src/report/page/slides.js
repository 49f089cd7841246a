// What the viewer can show. A slide is a view that has pictures, or the close-up of a cause.

import { pageData } from '../../../../page/src/dom.js';

/**
 * @typedef {{ left: number, top: number, right: number, bottom: number }} Bounds The first and last changed pixels.
 *
 * @typedef {object} Slide
 * @property {string} name
 * @property {string} label What stands under its thumbnail.
 * @property {string} detail
 * @property {boolean} isUnseen Whether it is a view whose pixels are the same.
 * @property {Bounds | null} bounds
 * @property {number[]} causes Their indices.
 * @property {[kind: string, path: string][]} pictures
 * @property {number} [closeUpOf] The index of the cause, if it is a close-up.
 */

const data = /** @type {{ views: Slide[], closeUps: (string | null)[] }} */ (pageData());

/**
 * @param {string} path
 * @param {number} cause
 * @returns {Slide}
 */
function closeUpSlide(path, cause) {
  return {
    name: `Close-up of cause ${cause + 1}`,
    label: 'close-up',
    detail: 'from a camera aimed at the change, which is marked',
    isUnseen: false,
    bounds: null,
    causes: [cause],
    pictures: [['close-up', path]],
    closeUpOf: cause,
  };
}

/** For each cause, its close-up if it has one. */
export const closeUps = data.closeUps.map((path, cause) => (path === null ? undefined : closeUpSlide(path, cause)));

/** In the order of Next. The pictures of unseen views show no change, so they come last. */
export const slides = [
  ...data.views.filter(view => !view.isUnseen),
  ...closeUps.filter(slide => slide !== undefined),
  ...data.views.filter(view => view.isUnseen),
];

/** @param {number | undefined} cause Undefined for any. */
export function slidesOf(cause) {
  return cause === undefined ? slides : slides.filter(slide => slide.causes.includes(cause));
}

/** @param {Slide} slide */
export function hasBothSides(slide) {
  return slide.pictures.some(([kind]) => kind === 'difference');
}

/** The best picture of the likeliest cause. */
export function openingSlide() {
  return slidesOf(0).find(slide => !slide.isUnseen) ?? slides[0];
}
