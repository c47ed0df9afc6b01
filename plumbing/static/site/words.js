/** @param {string} template @param {Record<string, string | number>} values */
export const fill = (template, values) => template.replace(/%\((\w+)\)s/g, (_, name) => String(values[name]));

/** @param {number} amount */
export const chips = (amount) => amount.toLocaleString(document.documentElement.lang).replace("-", "−");

/** @param {number} amount */
export const signedChips = (amount) => (amount > 0 ? "+" : "") + chips(amount);

/** @param {Date} moment */
export const dateAndTime = (moment) =>
  moment.toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
