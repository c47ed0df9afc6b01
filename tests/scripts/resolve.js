// The site serves every app's static folder as one, so `../site/dom.js` may lie in another app.
import { existsSync } from "node:fs";

const APPS = ["tienlen_site", "lobby", "players", "gatherings", "practice", "tables", "accounts", "plumbing"];

export function resolve(specifier, context, next) {
  const served = specifier.startsWith(".") && new URL(specifier, context.parentURL).pathname.split("/static/")[1];
  const found = served && APPS.map((app) => new URL(`../../${app}/static/${served}`, import.meta.url)).find(existsSync);
  return next(found ? found.href : specifier, context);
}
