// Loads pictures when they are wanted. Those whose colours are read come in scripts: see `picture_file` in `mod.rs`.

import { make } from '../../../../page/src/dom.js';

/** @typedef {Map<string, HTMLImageElement>} Pictures The loaded pictures of a slide, by kind. */

/**
 * What to give an image as its `src`.
 * @param {string} path
 * @returns {Promise<string>}
 */
async function sourceOf(path) {
  if (!path.endsWith('.js')) return path;
  const script = make('script', { src: path });
  await new Promise(done => {
    script.onload = script.onerror = done;
    document.head.append(script);
  });
  script.remove();
  // Without the file, the image fails to load as any other would.
  return script.dataset.picture ?? path;
}

/**
 * @param {import('./slides.js').Slide} slide
 * @returns {Promise<Pictures>} Rejected with a message for the user if a picture is lost.
 */
export async function loadPictures(slide) {
  const loading = slide.pictures.map(async ([kind, path]) => {
    const image = make('img', { src: await sourceOf(path), alt: kind, draggable: false });
    await new Promise((done, fail) => {
      image.onload = done;
      image.onerror = () => fail(`${path} cannot be loaded. Keep the report's folder together.`);
    });
    return /** @type {const} */ ([kind, image]);
  });
  return new Map(await Promise.all(loading));
}

/** @type {WeakSet<Element>} */
const thumbnailsInSight = new WeakSet();

// A thumbnail holds its picture only while it is in sight, so memory does not grow with the number of views.
const thumbnailWatcher = new IntersectionObserver(entries => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) {
      thumbnailsInSight.add(target);
      void sourceOf(target.getAttribute('data-path') ?? '').then(source => {
        if (thumbnailsInSight.has(target)) target.setAttribute('src', source);
      });
    } else {
      thumbnailsInSight.delete(target);
      target.removeAttribute('src');
    }
  }
});

/**
 * A small image of the slide's last picture, which is the difference if there is one.
 * @param {import('./slides.js').Slide} slide
 */
export function thumbnailOf(slide) {
  const [, path] = slide.pictures[slide.pictures.length - 1];
  const image = make('img', { alt: '' });
  image.dataset.path = path;
  thumbnailWatcher.observe(image);
  return image;
}
