// The lists around the viewer: the thumbnails, all causes, and the causes of the open slide.

import { byId, find, make, reveal, setPressed } from '../../../../page/src/dom.js';
import { thumbnailOf } from './pictures.js';
import { closeUps, slides, slidesOf } from './slides.js';

/** @typedef {import('./slides.js').Slide} Slide */

export class Lists {
  #causes = [...document.querySelectorAll('#findings .causes > li')];
  #filters = this.#causes.map(item => find('.filter', HTMLButtonElement, item));
  /** @type {Map<Slide, HTMLButtonElement>} */
  #buttons = new Map();
  #open;

  /**
   * @param {(slide: Slide) => void} open
   * @param {(cause: number) => void} toggleFilter
   */
  constructor(open, toggleFilter) {
    this.#open = open;
    for (const slide of slides) {
      const button = make('button', { title: slide.name, onclick: () => open(slide) }, thumbnailOf(slide));
      this.#buttons.set(slide, button);
      if (slide.closeUpOf === undefined) {
        button.append(make('b', {}, make('bdi', {}, slide.name)), make('small', {}, slide.label));
        byId('views').append(button);
      } else {
        button.className = 'close-up';
        button.append(slide.label);
        this.#filters[slide.closeUpOf].after(button);
      }
    }
    byId('views').hidden = byId('views').childElementCount === 0;
    for (const [cause, filter] of this.#filters.entries()) {
      filter.disabled = slidesOf(cause).length === 0;
      filter.onclick = () => toggleFilter(cause);
    }
  }

  /**
   * Marks a slide and its causes, and brings them into sight.
   * @param {Slide} open
   * @param {number | undefined} filter The only cause whose views are listed.
   */
  show(open, filter) {
    const listed = new Set(slidesOf(filter));
    for (const [slide, button] of this.#buttons) {
      button.hidden = slide.closeUpOf === undefined && !listed.has(slide);
      setPressed(button, slide === open);
    }
    const thumbnail = this.#buttons.get(open);
    if (thumbnail && open.closeUpOf === undefined) reveal(byId('views'), thumbnail);

    for (const [cause, item] of this.#causes.entries()) {
      item.classList.toggle('suspect', open.causes.includes(cause));
      setPressed(this.#filters[cause], cause === filter);
    }
    const causes = filter === undefined ? open.causes : [...new Set([filter, ...open.causes])];
    if (causes.length > 0) reveal(byId('findings'), this.#causes[causes[0]]);

    const own = byId('own-causes');
    own.hidden = this.#causes.length === 0;
    own.replaceChildren(...causes.map(cause => this.#copyOfCause(cause, open)));
    own.scrollTop = 0;
  }

  /**
   * @param {number} cause
   * @param {Slide} open
   */
  #copyOfCause(cause, open) {
    const copy = make('li', {}, find('.edit', HTMLElement, this.#causes[cause]).cloneNode(true));
    const closeUp = closeUps[cause];
    if (closeUp && closeUp !== open) copy.prepend(make('button', { onclick: () => this.#open(closeUp) }, 'Close-up'));
    return copy;
  }
}
