// Handing the player a file.

/** @import { Viewer } from "./viewer.js" */

const DOWNLOAD_MS = 60_000;

/** Told of each file, for a page that has another way to give it. @type {Set<(file: File) => void>} */
export const saveWatchers = new Set();

/**
 * @param {string} name
 * @param {Blob} content
 */
export function save(name, content) {
  const file = new File([content], name, { type: content.type });
  offer(file, window);
  for (const watcher of saveWatchers) watcher(file);
}

/**
 * @param {File} file
 * @param {typeof window} from
 */
export function offer(file, { URL, document }) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/**
 * Save what one of the table's routes gives.
 * @param {Viewer} viewer
 * @param {string} route
 * @param {string} name
 */
export function download(viewer, route, name) {
  return viewer.attempt(route, async () => save(name, await (await viewer.client.fetch(route)).blob()));
}
