// The service worker: keeps the site, so that it opens with no connection. site.py fills in the names.

const FILES = ["FILES"];
const PATIENCE_MS = 4000;

const service = /** @type {any} */ (self);
// Other sites may share this origin, and so its caches.
const OURS = `wealwoe verifier ${service.registration.scope} `;
const CACHE = `${OURS}SITE-FOLDER`;
const PAGE = "index.html";

async function keep() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
  // Some hosts redirect index.html, and a browser will not show a kept redirection.
  const page = await fetch(PAGE, { cache: "no-cache" });
  if (!page.ok) throw new Error(`${PAGE} could not be fetched.`);
  await cache.put(PAGE, new Response(await page.blob()));
  await service.skipWaiting();
}

async function takeOver() {
  for (const name of await caches.keys()) if (name.startsWith(OURS) && name !== CACHE) await caches.delete(name);
  await service.clients.claim();
}

/** The page is asked for anew, so that a newer site is seen. The rest never changes. @param {Request} request */
async function answer(request) {
  const cache = await caches.open(CACHE);
  const path = request.url.slice(service.registration.scope.length).replace(/[?#].*/, "");
  if (!["", PAGE].includes(path)) return (await cache.match(request)) ?? fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([fetch(request).catch(() => undefined), late]);
  return (fresh instanceof Response && fresh.status < 400 && fresh) || (await cache.match(PAGE)) || fetch(request);
}

service.oninstall = (/** @type {any} */ event) => event.waitUntil(keep());
service.onactivate = (/** @type {any} */ event) => event.waitUntil(takeOver());
service.onfetch = (/** @type {any} */ event) => event.respondWith(answer(event.request));
