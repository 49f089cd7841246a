// Keeps a page's state in the fragment of its address, so that a link, a reload and Back all work from disk.
// The view comes first, without a key: `#7N&list=0x07001234`.

/** @typedef {Record<string, string | number | undefined>} Fields Those that are undefined or empty are left out. */

/** Browsers refuse more than about ten changes of the address in a second. */
export const ADDRESS_INTERVAL_MS = 120;

/** @param {Fields} fields */
export function fragmentOf(fields) {
  const parts = [];
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined || value === '') continue;
    const text = encodeURIComponent(value).replaceAll('%2F', '/');
    parts.push(key === 'view' ? text : `${key}=${text}`);
  }
  return `#${parts.join('&')}`;
}

function readFragment() {
  const fragment = location.hash.slice(1);
  const startsWithView = !fragment.split('&')[0].includes('=');
  return new URLSearchParams(startsWithView ? `view=${fragment}` : fragment);
}

export class Address {
  #save;
  #restore;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {() => Fields} save Gives the page's state.
   * @param {(fields: URLSearchParams) => void} restore Shows a state. Anyone may have typed its fields.
   */
  constructor(save, restore) {
    this.#save = save;
    this.#restore = restore;
  }

  /** Shows the state that the address holds, now and whenever the user changes it or goes back. */
  follow() {
    const load = () => {
      this.#restore(readFragment());
      this.amend();
    };
    addEventListener('hashchange', load);
    load();
  }

  /**
   * Makes a change that Back undoes.
   * @param {() => void} change
   */
  visit(change) {
    if (this.#timer !== undefined) this.amend();
    const before = fragmentOf(this.#save());
    change();
    const after = fragmentOf(this.#save());
    if (after !== before) history.pushState(null, '', after);
  }

  /** Records the state, with no new step in the history. */
  amend() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    history.replaceState(null, '', fragmentOf(this.#save()));
  }

  /** The same, for what changes many times a second, as in a drag. */
  amendSoon() {
    this.#timer ??= setTimeout(() => this.amend(), ADDRESS_INTERVAL_MS);
  }
}
