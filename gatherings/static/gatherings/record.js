/** The parts of a gathering's pages that the server draws from its records, fetched again as they go out of date. */

const RETRY_MS = 3000;

/** @param {HTMLElement} element @returns {(url: string, key: unknown) => void} */
export function createFragment(element) {
  let [wanted, shownUrl] = ["", ""];

  /** @param {string} url @param {string} asked */
  async function load(url, asked) {
    const markup = await fetch(url)
      .then((reply) => (reply.ok ? reply.text() : null))
      .catch(() => null);
    if (asked !== wanted) return;
    if (markup === null) setTimeout(load, RETRY_MS, url, asked);
    else element.innerHTML = markup; // from the site's own templates
  }

  return (url, key) => {
    const asked = JSON.stringify([url, key]);
    if (asked === wanted) return;
    if (url !== shownUrl) element.replaceChildren();
    [wanted, shownUrl] = [asked, url];
    load(url, asked);
  };
}

/**
 * What the record depends on. Tables' results count only once their round is over, or a large gathering would ask for
 * it with each.
 * @param {Gathering} state
 */
export const recordKey = ({ status, round, you, members }) =>
  status === "playing"
    ? [round, you]
    : [
        you,
        status,
        ...members.filter(({ total, sessions }) => total || sessions).map(({ name, total }) => [name, total]),
      ];
