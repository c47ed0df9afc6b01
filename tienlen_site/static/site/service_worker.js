/** Answers for a page that cannot be fetched with the offline page. It keeps nothing else, so no page is ever stale. */
{
  const [CACHE, PAGE] = ["offline", "/offline/"];
  const NO_SITE_BEHIND_THE_PROXY = [502, 504];
  let isCutOff = false;
  const kept = (/** @type {string | Request} */ address) => caches.match(address, { ignoreVary: true });

  async function keepThePage() {
    const page = await fetch(PAGE);
    if (!page.ok) throw new Error("The offline page could not be fetched.");
    const files = (await page.clone().text()).match(/\/static\/[^"]+\.(?:css|js|svg)/g) ?? [];
    const cache = await caches.open(CACHE);
    await cache.addAll([...new Set(files)]);
    await cache.put(PAGE, page);
    for (const old of await cache.keys()) {
      if (![PAGE, ...files].includes(new URL(old.url).pathname)) await cache.delete(old);
    }
  }

  /** @param {Request} request */
  async function pageOrOurs(request) {
    const reply = await fetch(request).catch(() => Response.error());
    isCutOff = reply.type === "error" || NO_SITE_BEHIND_THE_PROXY.includes(reply.status);
    return (isCutOff && (await kept(PAGE))) || reply;
  }

  const worker = /** @type {any} the page's types have no service worker's */ (self);
  worker.addEventListener("install", (/** @type {any} */ event) => {
    event.waitUntil(keepThePage().then(() => worker.skipWaiting()));
  });
  worker.addEventListener("fetch", (/** @type {any} */ event) => {
    const { request } = event;
    if (request.method !== "GET") return;
    if (request.mode === "navigate") event.respondWith(pageOrOurs(request));
    else if (isCutOff && request.url.includes("/static/")) {
      event.respondWith(kept(request).then((file) => file ?? fetch(request)));
    }
  });
}
