import { Monitor, Moon, Sun } from "lucide-react";

export const THEME_COOKIE = "berth-theme";
export type Theme = "system" | "light" | "dark";

export const THEMES = [
  { value: "system" as const, label: "System theme", icon: Monitor },
  { value: "light" as const, label: "Light", icon: Sun },
  { value: "dark" as const, label: "Dark", icon: Moon },
];

const YEAR_SECONDS = 365 * 86_400;
const SYSTEM_DARK = "(prefers-color-scheme: dark)";

export function parseTheme(value: string | undefined): Theme {
  return value === "light" || value === "dark" ? value : "system";
}

export function currentTheme(): Theme {
  return parseTheme(document.documentElement.dataset.theme);
}

export function isDark(): boolean {
  const theme = currentTheme();
  return theme === "system" ? matchMedia(SYSTEM_DARK).matches : theme === "dark";
}

export function chooseTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

/** Calls back when the user or the system changes the theme. Returns a function that stops it. */
export function watchTheme(onChange: () => void): () => void {
  const system = matchMedia(SYSTEM_DARK);
  const observer = new MutationObserver(onChange);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  system.addEventListener("change", onChange);
  return () => {
    observer.disconnect();
    system.removeEventListener("change", onChange);
  };
}
