// Only for what Biome cannot do: hold the scripts and styles to the browsers of package.json's `browserslist`.
import css from "@eslint/css";
import compat from "eslint-plugin-compat";

// The rule counts by the year in which all browsers had a feature. Of the later ones, ours have these:
const supported = ["border-block", "color-scheme", "inset", "margin-block", "margin-inline", "outline"];
supported.push("padding-block", "padding-inline", "scroll-margin-bottom");
const alsoPrefixed = ["appearance", "mask", "mask-image", "mask-position", "mask-size", "user-select"];
const mayBeIgnored = ["accent-color", "forced-color-adjust", "overscroll-behavior"];
const baseline = {
  available: 2020,
  allowProperties: [...supported, ...alsoPrefixed, ...mayBeIgnored],
  allowSelectors: ["is", "backdrop", "focus-visible"],
  allowPropertyValues: { "font-family": ["ui-monospace"], "word-break": ["break-word"] },
};

export default [
  {
    ignores: [
      "**/*",
      "!{accounts,gatherings,lobby,players,plumbing,practice,staff,tables,tienlen_site}/",
      "!{accounts,gatherings,lobby,players,plumbing,practice,staff,tables,tienlen_site}/static/**",
    ],
  },
  {
    ...compat.configs["flat/recommended"],
    files: ["**/*.js"],
    languageOptions: { ecmaVersion: 2021 },
    settings: { lintAllEsApis: true },
  },
  {
    files: ["**/*.css"],
    ignores: ["**/staff/**"], // Unfold, which those pages are made of, needs a current browser
    plugins: { css },
    language: "css/css",
    rules: { "css/use-baseline": ["error", baseline] },
  },
];
