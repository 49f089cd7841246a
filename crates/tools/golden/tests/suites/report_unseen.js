// The report of `unseen_changes_have_close_ups` in `report.rs`: 1,500 views with no pictures, and two close-ups.

import assert from 'node:assert/strict';
import {
  assertInSight, boxOf, eventually, hasFragment, hasText, layoutTest, pageTest,
} from '../../../../dev/testkit/src/browser.js';

layoutTest('it opens on the first close-up', '', async page => {
  await hasText(page, '#name', 'Close-up of cause 1');
  await hasText(page, '#own-causes', /^1\. /);
  await assertInSight(page.locator('#panes img'));
  await assertInSight(page.locator('.close-up').first());
});

pageTest('the views are folded under their causes', {}, async page => {
  const summaries = ['1490 views unseen', '5 views unseen', '5 views unseen'];
  assert.deepEqual(await page.locator('summary').allTextContents(), summaries);
  assert.ok(await page.isHidden('#views'));
  await page.click('.causes li:nth-child(2) summary');
  assert.equal(await page.innerText('details[open] p'), '<b>track14/ 90, 91, 92, 93, 94');
});

pageTest('a close-up zooms, and has an address', {}, async page => {
  await page.click('.causes li:nth-child(2) .close-up');
  await page.waitForSelector('#panes img[src$="1-close-up.png"]');
  await page.click('#zoom-in');
  await hasFragment(page, '#close-up=2&zoom=2');
  await page.reload();
  await hasText(page, '#name', 'Close-up of cause 2');
  await eventually(async () => (await boxOf(page.locator('#panes img'))).width, 2 * 640);
  await page.hover('.port');
  await hasText(page, '#read-out', /^\d+,\d+$/);
  await page.goBack();
  await hasText(page, '#name', 'Close-up of cause 1');
});
