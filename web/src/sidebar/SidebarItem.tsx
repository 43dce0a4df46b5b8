// One item of the sidebar, and what can be done to it.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { link } from "../route";
import { announce } from "../widgets/CopyButton";
import type { PreferenceChange, SidebarItem, Word } from "../wire";
import { say } from "../words";
import { Kinds, Line, Unread } from "./ItemLine";
import { Popup } from "./Popup";
import { choose } from "./state";

const dragged = signal<string | null>(null);

type Props = {
  item: SidebarItem;
  /** The workspaces above and below it. */
  neighbours: (string | null | undefined)[];
  onList: () => void;
  /** The reader is about to move a card, so the list must not be held. */
  onArrange: () => void;
};

function Rename({ name, onDone }: { name: string; onDone: (name: string | null) => void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = name;
    input.current?.focus();
    input.current?.select();
  }, []);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || !input.current) return;
    if (event.key === "Escape") input.current.value = name;
    if (event.key === "Enter" || event.key === "Escape") input.current.blur();
  };
  return (
    <input
      ref={input}
      class="line label"
      aria-label={say("workspace-name")}
      placeholder={say("workspace-name")}
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget: { value } }) => onDone(value === name ? null : value)}
    />
  );
}

export function Card({ item, neighbours, onList, onArrange }: Props): JSX.Element {
  const { workspace, lines, is_selected: isSelected } = item;
  const [isRenaming, setRenaming] = useState(false);
  const [drop, setDrop] = useState<"before" | "after" | undefined>();
  const name = lines[0]?.kind === "name" ? lines[0].text : "";
  const arrange = (choice: PreferenceChange): Promise<boolean> => {
    onArrange();
    return choose(choice);
  };
  const rename = (next: string | null): void => {
    setRenaming(false);
    if (workspace !== null && next !== null) void arrange({ kind: "rename", workspace, name: next });
  };
  const onDragOver = (event: DragEvent): void => {
    if (dragged.value === null || workspace === null || dragged.value === workspace) return;
    const box = (event.currentTarget as Element).getBoundingClientRect();
    event.preventDefault();
    setDrop(event.clientY > box.top + box.height / 2 ? "after" : "before");
  };
  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    if (dragged.value !== null && workspace !== null)
      void arrange({ kind: "move", workspace: dragged.value, to: workspace, after: drop === "after" });
    setDrop(undefined);
  };
  const actions = (own: string): [Word, (() => unknown) | false][] => {
    const move = (to: string | null | undefined, after: boolean): (() => unknown) | false =>
      typeof to === "string" && (() => arrange({ kind: "move", workspace: own, to, after }));
    return [
      ["all-sessions", onList],
      ["rename", () => setRenaming(true)],
      ["move-up", move(neighbours[0], false)],
      ["move-down", move(neighbours[1], true)],
      [
        "close",
        async () => (await arrange({ kind: "close", workspace: own })) && announce(say("workspace-closed")),
      ],
    ];
  };
  const hidesUnread =
    item.is_unread && !isSelected && !lines.some((line) => line.kind === "title" && line.title.is_unread);
  return (
    <li
      class="item"
      title={item.details}
      data-selected={isSelected || undefined}
      data-drop={drop}
      draggable={workspace !== null && !isRenaming}
      onDragStart={(event) => {
        event.dataTransfer?.setData("application/x-tooltrail", item.key);
        dragged.value = workspace;
      }}
      onDragEnd={() => {
        dragged.value = null;
      }}
      onDragOver={onDragOver}
      onDragLeave={() => setDrop(undefined)}
      onDrop={onDrop}
    >
      <a class="item-link" href={link({ session: item.session })} draggable={false}>
        <Kinds kinds={item.kinds} />
        {hidesUnread && <Unread />}
      </a>
      <div class="lines">
        {isRenaming && <Rename name={name} onDone={rename} />}
        {lines.slice(isRenaming && name ? 1 : 0).map((line) => (
          <Line line={line} onMore={onList} />
        ))}
      </div>
      {workspace !== null && (
        <Popup icon="dots" label={say("workspace-actions")}>
          {(close) =>
            actions(workspace).map(
              ([word, run]) =>
                run && (
                  <button
                    key={word}
                    type="button"
                    class="action"
                    onClick={() => {
                      close();
                      run();
                    }}
                  >
                    {say(word)}
                  </button>
                ),
            )
          }
        </Popup>
      )}
    </li>
  );
}
