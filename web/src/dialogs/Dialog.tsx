// The dialogs: a session's details, export, and appearance with the list of keys.

import type { ComponentChild, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isExport, setLang } from "../language";
import { panel } from "../panels";
import { useSession } from "../session/Session";
import { BINDINGS } from "../shortcuts";
import { setTheme, THEMES, theme } from "../theme";
import { announce, CopyButton } from "../widgets/CopyButton";
import { Icon } from "../widgets/Icon";
import type { Word } from "../wire";
import { type Lang, lang, say, when } from "../words";

const LANGUAGES: [Lang, string][] = [
  ["en", "English"],
  ["zh", "中文"],
];

export function Dialog({ title, children }: { title: Word; children: ComponentChild }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={say(title)} closedby="any" onClose={() => panel.close()}>
      <div class="row">
        <h2 class="grow">{say(title)}</h2>
        <button
          type="button"
          class="icon-button"
          aria-label={say("close")}
          onClick={() => dialog.current?.close()}
        >
          <Icon name="cross" />
        </button>
      </div>
      {children}
    </dialog>
  );
}

export function Details(): JSX.Element {
  const header = useSession().header.value;
  const resume = header?.resume;
  const time = [header?.started && when(header.started, true), header?.duration].filter(Boolean).join(" · ");
  const facts: [Word, string | null | undefined][] = [
    ["agent", header?.agent],
    ["model", header?.model],
    ["folder", header?.cwd],
    ["branch", header?.branch],
    ["time", time],
    ["tokens", header?.tokens],
    ["context", header?.context],
  ];
  return (
    <Dialog title="details">
      <dl>
        {facts.map(([word, value]) => value && [<dt>{say(word)}</dt>, <dd>{value}</dd>])}
        {resume && [
          <dt>{say("resume")}</dt>,
          <dd class="resume">
            <code>{resume}</code>
            <CopyButton text={() => resume} />
          </dd>,
        ]}
      </dl>
    </Dialog>
  );
}

export function Export(): JSX.Element {
  const { source } = useSession();
  const [mask, setMask] = useState(true);
  const [isBusy, setBusy] = useState(false);
  const save = async (format: "html" | "md"): Promise<void> => {
    setBusy(true);
    const exported = await source.export?.(format, mask).catch(() => undefined);
    panel.close();
    if (!exported) return announce(say("export-failed"));
    // The title could hold a secret, so it stays out of the file's name.
    const download = `tooltrail-${new Date().toISOString().slice(0, 10)}.${format}`;
    const link = Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(exported.file),
      download,
    });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    announce(exported.report);
  };
  return (
    <Dialog title="export">
      <label class="row">
        <input type="checkbox" checked={mask} onChange={() => setMask(!mask)} />
        {say("export-mask")}
      </label>
      <p class="dim small">{say("export-hint")}</p>
      <div class="buttons">
        <button type="button" class="button" disabled={isBusy} onClick={() => save("md")}>
          {say("export-markdown")}
        </button>
        <button type="button" class="button main" disabled={isBusy} onClick={() => save("html")}>
          {say("export-html")}
        </button>
      </div>
    </Dialog>
  );
}

export function Help(): JSX.Element {
  const option = (name: string, isChosen: boolean, choose: () => void): JSX.Element => (
    <button type="button" class="button" aria-pressed={isChosen} onClick={choose}>
      {name}
    </button>
  );
  return (
    <Dialog title="settings">
      <dl>
        <dt>{say("theme")}</dt>
        <dd class="options">
          {THEMES.map((each) => option(say(each), theme.value === each, () => setTheme(each)))}
        </dd>
        {!isExport && [
          <dt>{say("language")}</dt>,
          <dd class="options">
            {LANGUAGES.map(([each, name]) => option(name, lang.value === each, () => setLang(each)))}
          </dd>,
        ]}
        {BINDINGS.map(({ keys, word }) => [
          <dt>
            {keys.map((key) => (
              <kbd>{key}</kbd>
            ))}
          </dt>,
          <dd>{say(word)}</dd>,
        ])}
      </dl>
    </Dialog>
  );
}
