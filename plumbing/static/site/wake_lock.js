/** Keeps the screen from sleeping, where the browser can. */

/** @returns {(wanted: boolean) => void} */
export function createWakeLock() {
  let isWanted = false;
  /** @type {Promise<WakeLockSentinel | null> | null} */
  let lock = null;

  function apply() {
    // The browser takes the lock away from a hidden page, so it is asked for again on coming back.
    if (isWanted && !document.hidden && navigator.wakeLock)
      lock ??= navigator.wakeLock.request("screen").catch(() => null);
    else {
      lock?.then((held) => held?.release());
      lock = null;
    }
  }

  document.addEventListener("visibilitychange", apply);
  return (wanted) => {
    isWanted = wanted;
    apply();
  };
}
