/** Every form that posts: one tap counts, and it carries the current CSRF token. A plain script, for staff pages too. */
{
  const PATIENCE_MS = 15_000; // then the answer may be lost, and another tap is meant
  /** @type {Map<HTMLFormElement, number>} */
  const sentAt = new Map();

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || form.method !== "post" || event.defaultPrevented) return;
    if (event.timeStamp - (sentAt.get(form) ?? -Infinity) < PATIENCE_MS) return event.preventDefault();
    sentAt.set(form, event.timeStamp);
    form.setAttribute("aria-busy", "true");

    // A sign-in in another tab has made the page's own token stale. Django reads the last of the two.
    const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];
    form.querySelector(".current-token")?.remove();
    const field = { type: "hidden", name: "csrfmiddlewaretoken", value: token, className: "current-token" };
    if (token) form.append(Object.assign(document.createElement("input"), field));
  });

  addEventListener("pageshow", () => {
    for (const form of sentAt.keys()) form.removeAttribute("aria-busy");
    sentAt.clear();
  });
}
