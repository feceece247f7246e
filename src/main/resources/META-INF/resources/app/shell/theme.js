import { iconButton } from "../ui/icons.js";

const KEY = "bridle.theme";
const THEMES = /** @type {const} */ ([
  { name: "system", icon: "system" },
  { name: "light", icon: "sun" },
  { name: "dark", icon: "moon" },
]);

let chosen = Math.max(
  0,
  THEMES.findIndex((theme) => theme.name === localStorage.getItem(KEY)),
);
document.documentElement.dataset.theme = THEMES[chosen].name;

/** Steps through the system's theme, light and dark. @param {() => void} changed */
export function themeButton(changed) {
  const next = (chosen + 1) % THEMES.length;
  return iconButton(THEMES[chosen].icon, `Theme: ${THEMES[chosen].name}. Switch to ${THEMES[next].name}`, () => {
    chosen = next;
    document.documentElement.dataset.theme = THEMES[next].name;
    localStorage.setItem(KEY, THEMES[next].name);
    changed();
  });
}
