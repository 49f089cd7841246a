// The page of the demo, which `page.rs` writes.

import assert from 'node:assert/strict';
import {
  PHONE, assertInSight, boxOf, eventually, expected, hasFragment, hasText, layoutTest, pageTest, touchDrag,
} from '../../../../dev/testkit/src/browser.js';

/** @typedef {import('playwright-core').Page} Page */

/**
 * @typedef {object} Expected
 * @property {string} name
 * @property {number} sections
 * @property {[x: number, y: number, list: string][]} authors Some pixels of view 3E, with the address of their list.
 */
const { name, sections, authors } = /** @type {Expected} */ (expected);
const [[, , SOME_LIST]] = authors.slice(-1);
const SEEN_ROWS = '#tree tr:not(.unseen):visible';

/**
 * Where a pixel of the picture is in the window.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
async function placeOf(page, x, y) {
  const box = await boxOf(page.locator('#stage'));
  return { x: box.x + ((x + 0.5) * box.width) / 320, y: box.y + ((y + 0.5) * box.height) / 240 };
}

/**
 * How many pixels of a rectangle are lit.
 * @param {Page} page
 */
function countLit(page, [left, top, width, height] = [0, 0, 320, 240]) {
  return page.evaluate(area => {
    const light = document.querySelector('canvas')?.getContext('2d');
    const bytes = light?.getImageData(area.left, area.top, area.width, area.height).data;
    return bytes?.filter((red, at) => at % 4 === 0 && red > 200).length;
  }, { left, top, width, height });
}

/**
 * The pixels of the lists that the frame itself calls, in the table's order.
 * @param {Page} page
 */
async function pixelsColumn(page) {
  return (await page.locator('#tree tr:has(td[style*="left: 12px"]) td:last-child').allTextContents()).map(Number);
}

pageTest('clicks and keys choose a view', {}, async page => {
  await hasText(page, 'h1', name);
  assert.equal(await page.locator('#stray').count(), 0);
  assert.equal(await page.locator('#map [data-section]').count(), sections);
  await page.dispatchEvent('#map [data-section="3"]', 'click');
  await page.click('#directions :text("east")');
  await hasText(page, '#title', 'Section 3, facing east');
  await hasFragment(page, '#3E');
  await eventually(() => page.$eval('img#picture', image => image instanceof Image && image.naturalWidth), 320);
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('w');
  await hasFragment(page, '#4W');
  assert.equal(await page.evaluate(() => performance.getEntriesByType('resource').length), 0);
});

pageTest('a pixel leads to its list', { fragment: '#3E' }, async page => {
  for (const [x, y, list] of authors) {
    const place = await placeOf(page, x, y);
    await page.mouse.move(place.x, place.y);
    await hasText(page, '#tree .pointed', new RegExp(list));
    await assertInSight(page.locator('#tree .pointed'));
    assert.equal(await countLit(page, [x, y, 1, 1]), 1);
  }
  await page.mouse.move(0, 0);
  await eventually(() => page.locator('#tree .pointed').count(), 0);
});

pageTest('the light and the text are of one list', { fragment: `#3E&list=${SOME_LIST}` }, async page => {
  for (const row of (await page.locator(SEEN_ROWS).all()).slice(1, 7)) {
    await row.hover();
    const cells = await row.locator('td').allTextContents();
    await eventually(() => page.innerText('#details'), new RegExp(`^${cells[0].match(/0x\w+/)}\\s+${cells[4]} pixel`));
    assert.equal(await countLit(page), Number(cells[4]));
  }
  await page.mouse.move(0, 0);
  await hasText(page, '#details .name', new RegExp(SOME_LIST));
});

pageTest('a reload keeps the list, the order and the search, and Back undoes', { fragment: '#3E' }, async page => {
  await page.fill('#search', SOME_LIST);
  await page.click('#by-pixels');
  await page.press(`#tree tr:has-text("${SOME_LIST}")`, 'Enter');
  await hasFragment(page, `#3E&list=${SOME_LIST}&sort=-pixels&find=${SOME_LIST}`);
  const look = async () => [await page.innerText('body'), await countLit(page), await page.inputValue('#search')];
  const before = await look();
  await page.reload();
  await eventually(look, before);

  await page.keyboard.press('ArrowRight');
  await hasText(page, '#title', /^Section 4/);
  await page.goBack();
  await eventually(look, before);
  await page.goBack();
  await hasText(page, '#details', /^Point at a pixel/);
});

pageTest('a bad address opens the first view', { fragment: '#99X&list=%&call=-1&sort=constructor' }, async page => {
  await hasFragment(page, '#1N');
});

pageTest('a column sorts down, up and back', { fragment: '#3E' }, async page => {
  const called = await pixelsColumn(page);
  const ascending = called.toSorted((a, b) => a - b);
  assert.notDeepEqual(called, ascending);
  for (const order of [ascending.toReversed(), ascending, called]) {
    await page.click('#by-pixels button');
    assert.deepEqual(await pixelsColumn(page), order);
  }
});

pageTest('the callers are written out', { fragment: `#3E&list=${SOME_LIST}` }, async page => {
  const views = await page.locator('#calling-views a').allTextContents();
  assert.ok(views.includes('3E') && views.length > 1);
  const marked = await page.locator('#sections .calls').allTextContents();
  assert.deepEqual(marked, [...new Set(views.map(view => view.slice(0, -1)))]);

  await page.click('#calling-views a:last-child');
  await hasFragment(page, `#${views.at(-1)}&list=${SOME_LIST}`);
  const caller = await page.innerText('#callers a');
  await page.click('#callers a');
  await hasText(page, '#details .name', caller);
  await assertInSight(page.locator('#tree .chosen'));
});

pageTest('the search covers every view, and says what it found', { fragment: '#3E' }, async page => {
  await page.fill('#search', '<b>nothing');
  await hasText(page, '#found', 'No view runs a list that matches “<b>nothing”.');
  assert.equal(await page.locator('#tree tr:visible').count(), 0);

  await page.fill('#search', '0X');
  await hasText(page, '#found', /^Found \d+ lists in this view, and [1-9]\d* only in others/);
  const list = await page.innerText('#elsewhere a');
  await page.click('#elsewhere a');
  await hasText(page, '#details .name', list);
  await assertInSight(page.locator('#tree .chosen'));
});

pageTest('a finger points and chooses', { fragment: '#3N', size: PHONE }, async page => {
  await page.tap('#directions :text("east")');
  const [x, y] = authors[authors.length - 1];
  await touchDrag(page, await placeOf(page, 5, y), { x: 250, y: 0 });
  const place = await placeOf(page, x, y);
  await page.touchscreen.tap(place.x, place.y);
  await hasFragment(page, `#3E&list=${SOME_LIST}`);
  await page.tap('#tree .chosen');
  await hasFragment(page, '#3E');
});

layoutTest('the picture stays in sight of the table', '#3E', async page => {
  const row = page.locator(SEEN_ROWS).last();
  await row.click();
  for (const shown of [row, page.locator('#stage'), page.locator('#details .name')]) await assertInSight(shown);
  await page.click('#sections :text-is("5")');
  await assertInSight(page.locator('#stage'));
});
