// A plain script that runs before the first paint, so that a dark page never flashes white.
{
  const root = document.documentElement.dataset;
  root.dark = String(matchMedia("(prefers-color-scheme: dark)").matches);
  try {
    root.dark = localStorage.getItem("dark") ?? root.dark;
    root.fourColours = localStorage.getItem("fourColours") ?? "false";
    root.largeCards = localStorage.getItem("largeCards") ?? "false";
  } catch {
    // Storage is blocked, so the defaults stand.
  }
}
