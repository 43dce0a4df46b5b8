import { effect, signal } from "@preact/signals";
import { store, stored } from "./storage";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export const theme = signal<Theme>(THEMES.find((each) => each === stored("theme")) ?? "system");

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function setTheme(next: Theme): void {
  store("theme", next);
  theme.value = next;
}

export function flipTheme(): void {
  const isDark =
    theme.value === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : theme.value === "dark";
  setTheme(isDark ? "light" : "dark");
}
