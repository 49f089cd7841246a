// The report of `failed` in `report.rs`: two views with both pictures, one with a hash for a golden, and two causes.

import assert from 'node:assert/strict';
import {
  PHONE, assertInSight, boxOf, eventually, expected, hasFragment, hasText, layoutTest, middleOf, pageTest,
  touchDrag,
} from '../../../../dev/testkit/src/browser.js';

/** @typedef {import('playwright-core').Page} Page */

/**
 * @typedef {object} Expected
 * @property {string} xml
 * @property {{ left: number, top: number, right: number, bottom: number }} bounds The first view's.
 * @property {{ x: number, y: number, expected: string, actual: string }} pixel One that changed in it.
 */
const { xml, bounds, pixel } = /** @type {Expected} */ (expected);
const HOSTILE = '<script>document.title=\'hit\'</script>"&';
const FIRST_VIEW = `#${encodeURIComponent(HOSTILE)}`;

/** @param {Page} page */
function loaded(page) {
  return page.waitForSelector('#panes[aria-busy=false]');
}

/**
 * The pixel in the middle of the first pane.
 * @param {Page} page
 */
async function middlePixel(page) {
  await loaded(page);
  return page.locator('.port').first().evaluate(port => {
    const scale = port.scrollWidth / 320;
    const middle = [port.scrollLeft + port.clientWidth / 2, port.scrollTop + port.clientHeight / 2];
    return middle.map(length => Math.round(length / scale));
  });
}

/**
 * Which pictures show a little within the left and the right edge of the pane.
 * @param {Page} page
 */
function picturesAtEdges(page) {
  return page.locator('.port').evaluate(port => {
    const { left, top } = port.getBoundingClientRect();
    const y = top + port.clientHeight / 2;
    const stacks = [40, port.clientWidth - 40].map(x => document.elementsFromPoint(left + x, y));
    return stacks.map(stack => stack.find(element => element instanceof HTMLImageElement)?.alt);
  });
}

pageTest('names stay text', { fragment: FIRST_VIEW }, async page => {
  assert.deepEqual(await page.locator('#views b').allTextContents(), [HOSTILE, '../../x', 'hashed']);
  await hasText(page, '#name', HOSTILE);
  assert.match(await page.title(), /^5 views: 3 changed, 2 unseen/);
  assert.equal(await page.locator('#findings .causes li').count(), 2);
  await hasText(page, '#findings', /no longer calls <script>\.\.\/north/);
  assert.equal(await page.locator('img[src="x"]').count(), 0);
});

pageTest('pictures and thumbnails load', { fragment: FIRST_VIEW }, async page => {
  const widths = () => page.evaluate(() => Array.from(document.images, image => image.naturalWidth).sort());
  // Three thumbnails and three panes, and a close-up for each cause.
  await eventually(widths, [...Array(3 + 3).fill(320), 640, 640]);
  const download = page.waitForEvent('download');
  await page.click('figcaption a:text("actual")');
  assert.match((await download).suggestedFilename(), /-actual\.png$/);
});

pageTest('a reload keeps the view, cause, mode, zoom and place', {}, async page => {
  await page.click('#findings li:has-text("vertices of east") .filter');
  assert.deepEqual(await page.locator('#views button:visible b').allTextContents(), ['../../x']);
  await page.click('#mode-slider');
  await loaded(page);
  for (let press = 0; press < 3; press++) await page.keyboard.press('+');
  await page.fill('#wipe', '25');
  await page.uncheck('#bounds');
  await page.locator('.port').evaluate(port => port.scrollTo(100, 200));
  await hasFragment(page, /^#\.\.\/\.\.\/x&cause=\d&mode=slider&zoom=\d+&x=[\d.]+&y=[\d.]+&wipe=25&bounds=off$/);

  const look = async () => ({
    place: await middlePixel(page),
    text: await page.innerText('body'),
    pressed: await page.locator('[aria-pressed=true]').allTextContents(),
    divider: await boxOf(page.locator('.divider')),
    hasBounds: await page.isVisible('.bounds'),
  });
  const before = await look();
  await page.reload();
  await eventually(look, before);
});

pageTest('Back and Forward go through the views', { fragment: `${FIRST_VIEW}&mode=difference` }, async page => {
  await page.keyboard.press('j');
  await page.click('#next');
  await hasText(page, '#name', 'hashed');
  await loaded(page);
  assert.equal(await page.locator('#panes img').count(), 1);
  assert.ok(await page.isDisabled('#mode-blink'));

  await page.goBack();
  await hasText(page, '#name', '../../x');
  await hasText(page, '#panes', 'difference');
  await page.goBack();
  await hasText(page, '#name', HOSTILE);
  await page.goForward();
  await hasText(page, '#name', '../../x');
  await page.click('#previous');
  await hasText(page, '#name', HOSTILE);
});

pageTest('the close-ups follow the views, and Next ends with them', { fragment: '#hashed' }, async page => {
  for (const name of ['Close-up of cause 1', 'Close-up of cause 2']) {
    await page.click('#next');
    await hasText(page, '#name', name);
  }
  assert.ok(await page.isDisabled('#next'));
});

pageTest('a bad address does no harm', { fragment: '#%E0%&cause=9&close-up=1&mode=x&zoom=1e9&x=y' }, async page => {
  await hasText(page, '#own-causes', /^1\. /);
  await hasText(page, '#factor', '16×');
});

pageTest('zoom is crisp, starts at the change, and fits again', { fragment: `${FIRST_VIEW}&zoom=8` }, async page => {
  const change = [bounds.left + bounds.right + 1, bounds.top + bounds.bottom + 1].map(sum => sum / 2);
  assert.ok((await middlePixel(page)).every((value, axis) => Math.abs(value - change[axis]) <= 1));
  const image = page.locator('#panes img').first();
  const picture = await boxOf(image);
  assert.equal(picture.width, 8 * 320);
  assert.equal(await image.evaluate(it => getComputedStyle(it).imageRendering), 'pixelated');
  assert.equal((await boxOf(page.locator('.bounds').first())).x - picture.x, 8 * bounds.left);

  await page.click('#fit');
  const [fitted, port] = [await boxOf(image), await boxOf(page.locator('.port').first())];
  assert.equal(Math.floor(Math.min(port.width - fitted.width, port.height - fitted.height)), 0);
});

pageTest('mode and zoom keep the place', { fragment: `${FIRST_VIEW}&zoom=8&x=120&y=150` }, async page => {
  await loaded(page);
  const { x, y } = await middleOf(page.locator('.port').first());
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 8 * 10, y + 8 * 5, { steps: 4 });
  await page.mouse.up();
  await hasFragment(page, /&x=(109\.9\d|110[.\d]*)&y=(144\.9\d|145[.\d]*)$/);
  const lefts = await page.locator('.port').evaluateAll(ports => ports.map(port => port.scrollLeft));
  assert.equal(new Set(lefts).size, 1);
  for (const key of ['2', '+', '3', '-', '4', '1']) {
    await page.keyboard.press(key);
    assert.deepEqual(await middlePixel(page), [110, 145], `after ${key}`);
  }
});

pageTest('the slider shows what its ends say', { fragment: `${FIRST_VIEW}&mode=slider&zoom=16&x=300` }, async page => {
  await loaded(page);
  const [divider, port] = [await middleOf(page.locator('.divider')), await middleOf(page.locator('.port'))];
  assert.ok(Math.abs(divider.x - port.x) < 1);
  assert.deepEqual(await picturesAtEdges(page), ['expected', 'actual']);
  await hasText(page, '#wipe-label', /^All actual +All expected$/);
  await page.press('#wipe', 'Home');
  assert.deepEqual(await picturesAtEdges(page), ['actual', 'actual']);
  await page.press('#wipe', 'End');
  assert.deepEqual(await picturesAtEdges(page), ['expected', 'expected']);
});

pageTest('blinking names the picture that shows', { fragment: `${FIRST_VIEW}&mode=blink` }, async page => {
  const shown = () => page.locator('#panes a:visible, #panes img:visible').evaluateAll(elements => {
    return elements.map(element => element.getAttribute('alt') ?? element.textContent);
  });
  for (const kind of ['expected', 'actual', 'expected']) await eventually(shown, [kind, kind]);
});

for (const mode of ['all', 'difference']) {
  pageTest(`colours are read out (${mode})`, { fragment: `${FIRST_VIEW}&mode=${mode}&zoom=4` }, async page => {
    await loaded(page);
    const { x, y } = await boxOf(page.locator('.stack').first());
    const point = mode === 'all' ? page.mouse.move.bind(page.mouse) : page.touchscreen.tap.bind(page.touchscreen);
    await point(x + 4 * (pixel.x + 0.5), y + 4 * (pixel.y + 0.5));
    assert.notEqual(pixel.expected, pixel.actual);
    await hasText(page, '#read-out', `${pixel.x},${pixel.y} expected  ${pixel.expected} actual  ${pixel.actual}`);
  });
}

pageTest('a finger moves the divider and the picture', { fragment: '#../../x', size: PHONE }, async page => {
  await page.tap('#previous');
  await page.tap('#mode-slider');
  await loaded(page);
  await touchDrag(page, await middleOf(page.locator('.divider')), { x: 190, y: 0 });
  await hasFragment(page, /hit.*&mode=slider&wipe=100$/);

  for (let tap = 0; tap < 3; tap++) await page.tap('#zoom-in');
  const [before] = await middlePixel(page);
  const { x, y, height } = await boxOf(page.locator('.port'));
  await touchDrag(page, { x: x + 10, y: y + height / 2 }, { x: 300, y: 0 });
  await hasFragment(page, /hit.*&x=/);
  assert.ok((await middlePixel(page))[0] < before - 50);
});

layoutTest('the viewer and the cause stay in sight', FIRST_VIEW, async page => {
  for (const cause of [/no longer calls/, /vertices of east/, /no longer calls/]) {
    await loaded(page);
    await hasText(page, '#own-causes', cause);
    for (const selector of ['.port', '#next', '#fit', '#own-causes p', '#views [aria-pressed=true]', '.suspect p']) {
      await assertInSight(page.locator(selector).first());
    }
    await page.keyboard.press('j');
  }
});

pageTest('the XML is well formed', {}, async page => {
  const junit = await page.evaluate(text => {
    const parsed = new DOMParser().parseFromString(text, 'application/xml');
    return {
      errors: parsed.querySelectorAll('parsererror').length,
      names: Array.from(parsed.querySelectorAll('testcase'), test => test.getAttribute('name')),
      failures: Array.from(parsed.querySelectorAll('failure'), failure => failure.textContent ?? ''),
    };
  }, xml);
  assert.equal(junit.errors, 0);
  assert.deepEqual(junit.names, [HOSTILE, '../../x', 'hashed', 'fine', 'block_fort/the-rest']);
  assert.equal(junit.failures.length, 5);
  assert.match(junit.failures[0], /calls <script>\.\.\/north/);
});
