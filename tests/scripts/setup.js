import { register } from "node:module";

register("./resolve.js", import.meta.url);
globalThis.gettext = (text) => text;
globalThis.pgettext = (_context, text) => text;
