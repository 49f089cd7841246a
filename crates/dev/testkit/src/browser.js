// What the tests of the pages share. `browser.rs` starts them, and passes its arguments in the environment.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

/**
 * @typedef {import('playwright-core').Page} Page
 * @typedef {import('playwright-core').Locator} Locator
 * @typedef {{ x: number, y: number }} Point In the window.
 * @typedef {{ width: number, height: number }} Size
 */

export const PHONE = { width: 400, height: 800 };
const WIDE = { width: 1400, height: 900 };
const WINDOWS = [WIDE, { width: 1000, height: 700 }, { width: 800, height: 600 }, { width: 800, height: 1000 }, PHONE];
const TIMEOUT_MS = 20_000;
const POLL_MS = 25;
const DRAG_STEPS = 8;
/** A finger that lifts while it moves starts a fling, and the next tap only stops that. */
const REST_MS = 200;

/** @type {unknown} */
export const expected = JSON.parse(process.env.GFXLENS_EXPECTED ?? 'null');
const pageUrl = pathToFileURL(process.env.GFXLENS_PAGE ?? '').href;

// No flag gives the page more rights than it has when a user opens it from disk.
const browser = await chromium.launch({ executablePath: process.env.GFXLENS_CHROMIUM, args: ['--disable-gpu'] });
after(() => browser.close());

/**
 * A test in a window of its own, with a mouse and a touch screen. It also fails if the page throws or logs an error.
 * @param {string} name
 * @param {{ fragment?: string, size?: Size }} start
 * @param {(page: Page) => Promise<void>} body
 */
export function pageTest(name, { fragment = '', size = WIDE }, body) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: size, hasTouch: true });
    page.setDefaultTimeout(TIMEOUT_MS);
    /** @type {string[]} */
    const errors = [];
    page.on('pageerror', error => errors.push(String(error)));
    page.on('console', message => message.type() === 'error' && errors.push(message.text()));
    try {
      await page.goto(pageUrl + fragment);
      await body(page);
    } finally {
      await page.close();
      assert.deepEqual(errors, []);
    }
  });
}

/**
 * The same test in windows of several sizes, none of which the page may be wider than.
 * @param {string} name
 * @param {string} fragment
 * @param {(page: Page) => Promise<void>} body
 */
export function layoutTest(name, fragment, body) {
  for (const size of WINDOWS) {
    pageTest(`${name} at ${size.width}x${size.height}`, { fragment, size }, async page => {
      await body(page);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), 'the page is too wide');
    });
  }
}

/**
 * Waits for a value to be equal to another, or to match a pattern.
 * @param {() => unknown} read
 * @param {unknown} wanted
 */
export async function eventually(read, wanted) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const value = await read();
    try {
      return wanted instanceof RegExp ? assert.match(String(value), wanted) : assert.deepEqual(value, wanted);
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
    }
    await new Promise(done => setTimeout(done, POLL_MS));
  }
}

/**
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} wanted
 */
export function hasText(page, selector, wanted) {
  return eventually(() => page.textContent(selector), wanted);
}

/**
 * @param {Page} page
 * @param {string | RegExp} wanted
 */
export function hasFragment(page, wanted) {
  return eventually(() => page.evaluate(() => location.hash), wanted);
}

/** @param {Locator} locator */
export async function boxOf(locator) {
  const box = await locator.boundingBox();
  assert.ok(box, `${locator} is not shown`);
  return box;
}

/**
 * @param {Locator} locator
 * @returns {Promise<Point>}
 */
export async function middleOf(locator) {
  const { x, y, width, height } = await boxOf(locator);
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * Fails if the element's middle is scrolled away or covered.
 * @param {Locator} locator
 */
export async function assertInSight(locator) {
  const isOnTop = await locator.evaluate(
    (element, { x, y }) => element.contains(document.elementFromPoint(x, y)),
    await middleOf(locator),
  );
  assert.ok(isOnTop, `${locator} is out of sight`);
}

/**
 * Drags a finger. The browser takes it as it would a real one, gestures included.
 * @param {Page} page
 * @param {Point} from
 * @param {Point} by
 */
export async function touchDrag(page, from, by) {
  const session = await page.context().newCDPSession(page);
  await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [from] });
  for (let step = 1; step <= DRAG_STEPS; step++) {
    const point = { x: from.x + (by.x * step) / DRAG_STEPS, y: from.y + (by.y * step) / DRAG_STEPS };
    await session.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [point] });
  }
  await new Promise(done => setTimeout(done, REST_MS));
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await session.detach();
}
