// The settings that the page keeps in `localStorage`. A browser may refuse that storage to a saved file.

import { warn } from "./log";

/** Released versions have stored values under these names, so they must not change. */
type SettingName = "hooks" | "lang" | "link" | "notify" | "theme" | "token";

export function readSetting(name: SettingName): string | null {
  try {
    return localStorage.getItem(`tooltrail.${name}`);
  } catch (error) {
    warn(`The setting "${name}" could not be read.`, error);
    return null;
  }
}

export function saveSetting(name: SettingName, value: string): void {
  try {
    localStorage.setItem(`tooltrail.${name}`, value);
  } catch (error) {
    warn(`The setting "${name}" could not be saved, so it lasts only until the page is closed.`, error);
  }
}

export function removeSetting(name: SettingName): void {
  try {
    localStorage.removeItem(`tooltrail.${name}`);
  } catch (error) {
    warn(`The setting "${name}" could not be removed.`, error);
  }
}
