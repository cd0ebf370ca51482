import { select } from "../ui/fields";

const KEY = "cityloom.theme";

export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? "system";
}

export function themeSwitch(): HTMLElement {
  const onchange = () => {
    localStorage.setItem(KEY, choice.value);
    applyTheme();
  };
  const themes = { system: "Auto theme", light: "Light", dark: "Dark" };
  const choice = select(
    { "aria-label": "Theme", title: "Theme", onchange },
    themes,
    localStorage.getItem(KEY) ?? "system",
  );
  return choice;
}
