// Chooses the theme and the language, and lists the keyboard shortcuts and the marks.

import type { JSX } from "preact";
import { languageChoice, setLanguage } from "../language";
import { hubSignIn, isExport } from "../page";
import { SHORTCUTS } from "../shortcuts";
import { Account } from "../team/Account";
import { setTheme, THEMES, theme } from "../theme";
import { type Lang, translate } from "../words";
import { Dialog } from "./Dialog";
import { Legend } from "./Legend";

const LANGUAGES: { code: Lang; name: string }[] = [
  { code: "en", name: "English" },
  { code: "zh", name: "中文" },
];

export function SettingsDialog(): JSX.Element {
  return (
    <Dialog title="settings">
      <dl>
        {hubSignIn !== null && <Account />}
        <dt>{translate("theme")}</dt>
        <dd class="options">
          {THEMES.map((name) => (
            <OptionButton
              label={translate(name)}
              isChosen={theme.value === name}
              onClick={() => setTheme(name)}
            />
          ))}
        </dd>
        {!isExport && (
          <>
            <dt>{translate("language")}</dt>
            <dd class="options">
              <OptionButton
                label={translate("language-automatic")}
                isChosen={languageChoice.value === "automatic"}
                onClick={() => setLanguage("automatic")}
              />
              {LANGUAGES.map(({ code, name }) => (
                <OptionButton
                  label={name}
                  isChosen={languageChoice.value === code}
                  onClick={() => setLanguage(code)}
                />
              ))}
            </dd>
          </>
        )}
        {SHORTCUTS.map(({ keys, description }) => (
          <>
            <dt>
              {keys.map((key) => (
                <kbd>{key}</kbd>
              ))}
            </dt>
            <dd>{translate(description)}</dd>
          </>
        ))}
      </dl>
      <Legend />
    </Dialog>
  );
}

type OptionButtonProps = { label: string; isChosen: boolean; onClick: () => void };

function OptionButton({ label, isChosen, onClick }: OptionButtonProps): JSX.Element {
  return (
    <button type="button" class="button" aria-pressed={isChosen} onClick={onClick}>
      {label}
    </button>
  );
}
