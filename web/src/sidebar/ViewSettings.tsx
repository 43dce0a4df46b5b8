// How the sidebar is shown. A choice takes effect at once, and leaves the popup open.

import type { JSX } from "preact";
import type { PreferenceChange, ViewSettings as Settings, Sidebar, Word } from "../wire";
import { say } from "../words";
import { canNotify, notifies, setNotifying } from "./notifications";
import { choose } from "./state";

type Choice = "view_as" | "workspace_item" | "density" | "title_as" | "metadata";

export function ViewSettings({ sidebar }: { sidebar: Sidebar }): JSX.Element {
  const { view, other_fields, added_field, is_ordered, closed } = sidebar;
  const set = (change: Partial<Settings>): void =>
    void choose({ kind: "view", view: { ...view, ...change } });
  const options = <Key extends Choice>(
    word: Word,
    key: Key,
    values: Settings[Key][],
    chosen = view[key],
  ): JSX.Element => (
    <fieldset key={key}>
      <legend>{say(word)}</legend>
      <div class="segments">
        {values.map((value) => (
          <button
            key={value}
            type="button"
            aria-pressed={value === chosen}
            onClick={() => set({ [key]: value })}
          >
            {say(value)}
          </button>
        ))}
      </div>
    </fieldset>
  );
  const box = (word: Word, isOn: boolean, flip: () => void): JSX.Element => (
    <label class="row">
      <input type="checkbox" checked={isOn} onChange={flip} />
      {say(word)}
    </label>
  );
  const action = (text: string, choice: PreferenceChange): JSX.Element => (
    <button type="button" class="action" onClick={() => choose(choice)}>
      {text}
    </button>
  );
  const hasCards = view.view_as === "workspaces";
  return (
    <div class="settings">
      {options("view-as", "view_as", ["sessions", "workspaces"])}
      {hasCards && options("workspace-item", "workspace_item", ["focused", "summary"])}
      {!(hasCards && view.workspace_item === "summary") && (
        <>
          {options("density", "density", ["compact", "expanded"])}
          {options("title-as", "title_as", ["title", "directory", "branch"])}
          {view.density === "compact" && options("metadata", "metadata", other_fields, added_field)}
          <fieldset>
            <legend>{say("show")}</legend>
            {box("change-counts", view.show_changes, () => set({ show_changes: !view.show_changes }))}
            {box("pull-request", view.show_pull_request, () =>
              set({ show_pull_request: !view.show_pull_request }),
            )}
          </fieldset>
        </>
      )}
      <div class="extras">
        {canNotify && box("notify", notifies.value === "on", () => setNotifying(notifies.value !== "on"))}
        {is_ordered && action(say("reset-order"), { kind: "reset_order" })}
        {closed > 0 && action(say("reopen", { x: closed }), { kind: "reopen_all" })}
      </div>
    </div>
  );
}
