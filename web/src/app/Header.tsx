import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { isExport } from "../language";
import { panel, showsActivity, sidebarOpen, toggleChanges, toggleSidebar } from "../panels";
import { route } from "../route";
import { stepFailure } from "../session/navigation";
import { useSession } from "../session/Session";
import { hasSidebar } from "../sidebar/state";
import { CopyButton } from "../widgets/CopyButton";
import { Icon, type IconName, Pill } from "../widgets/Icon";
import type { Word } from "../wire";
import { say, when } from "../words";

type ToolProps = { icon: IconName; word: Word; named?: boolean; pressed?: boolean; onClick: () => void };

/** A `named` button shows its name where there is room. */
function Tool({ icon, word, named, pressed, onClick }: ToolProps): JSX.Element {
  return (
    <button
      type="button"
      class={named ? "button row labelled" : "icon-button"}
      aria-label={say(word)}
      title={say(word)}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <Icon name={icon} />
      {named && <span>{say(word)}</span>}
    </button>
  );
}

export function Header(): JSX.Element {
  const session = useSession();
  const header = session.header.value;
  const rows = session.rows.value;
  const failed = useMemo(() => rows.reduce((sum, row) => sum + row.failures.length, 0), [rows]);
  const started = header?.started && when(header.started);
  const facts = [
    header?.agent,
    header?.model,
    header?.folder,
    header?.branch,
    started,
    header?.duration,
    header?.tokens,
    header?.context,
  ];
  const resume = header?.resume;
  return (
    <header class="top">
      <div class="row">
        {hasSidebar() && (
          <Tool icon="menu" word="sessions" pressed={sidebarOpen.value} onClick={toggleSidebar} />
        )}
        <div class="grow heading row">
          {header?.status && <Pill status={header.status} />}
          <h1 class="cut">{header?.title ?? (showsActivity.value ? say("activity") : "tooltrail")}</h1>
        </div>
        {failed > 0 && (
          <button
            type="button"
            class="chip red failures"
            title={say("next-failure")}
            onClick={() => stepFailure(session, 1)}
          >
            {say("failures", { x: failed })}
          </button>
        )}
        {header && (
          <>
            <Tool icon="search" word="find" onClick={() => panel.open("find")} />
            {resume && (
              <span class="wide-screen-only">
                <CopyButton icon="terminal" label={say("key-resume")} text={() => resume} />
              </span>
            )}
            <Tool
              icon="diff"
              word="changes"
              named
              pressed={route.value.view === "changes"}
              onClick={toggleChanges}
            />
            {!isExport && <Tool icon="save" word="export" named onClick={() => panel.open("export")} />}
          </>
        )}
        <Tool icon="sliders" word="settings" onClick={() => panel.open("help")} />
      </div>{" "}
      {header && (
        <button
          type="button"
          class="facts cut small"
          title={say("details")}
          onClick={() => panel.open("details")}
        >
          {facts.filter(Boolean).join(" · ")}
        </button>
      )}
    </header>
  );
}
