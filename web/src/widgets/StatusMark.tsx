// The icon for the state of a call, a turn or a session.

import type { JSX } from "preact";
import type { CallState, Status } from "../wire";
import { translate } from "../words";
import { Icon, type IconName } from "./Icon";

const STATE_ICONS: Record<CallState, IconName> = {
  streaming: "spinner",
  running: "spinner",
  waiting: "alert",
  success: "check",
  error: "cross",
  cancelled: "stop",
  interrupted: "stop",
};

type Props = {
  state: CallState | Status;
  /** A call's own icon. It replaces the state's while the input streams in, and after the call succeeds. */
  callIcon?: IconName;
};

export function StatusMark({ state, callIcon }: Props): JSX.Element {
  const callState = state === "blocked" ? "waiting" : state;
  const showsCallIcon = callIcon !== undefined && (callState === "success" || callState === "streaming");
  return (
    <span
      class="mark"
      data-mark={showsCallIcon ? "plain" : callState}
      role="img"
      aria-label={translate(`state-${callState}`)}
    >
      <Icon name={showsCallIcon ? callIcon : STATE_ICONS[callState]} />
    </span>
  );
}

/** A session's status, which looks the same in its header and in the sidebar. */
export function StatusPill({ status }: { status: Status }): JSX.Element {
  return (
    <span class="pill">
      <StatusMark state={status} />
    </span>
  );
}
