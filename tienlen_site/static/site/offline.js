/** The page that stands in for any other while the site cannot be reached. It gives way as soon as it can. */

const EVERY_MS = 2000;
const ANSWER_MS = 5000;

async function look() {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), ANSWER_MS);
  const reply = await fetch("/robots.txt", { cache: "no-store", signal: giveUp.signal }).catch(() => null);
  if (!reply?.ok) setTimeout(look, EVERY_MS * (0.5 + Math.random()));
  else if (location.pathname === "/offline/") location.replace("/");
  else location.reload();
}

setTimeout(look, EVERY_MS);
