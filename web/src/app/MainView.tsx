// The area under the header. It shows the transcript, another view, or a message that says why it cannot.

import type { ComponentChild, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { DigestView } from "../digest/DigestView";
import { showsDigest } from "../digest/state";
import { hubSignIn, isExport } from "../page";
import { currentPanel, overviewTitle, showsActivity, showsOverallUsage, showsSessionUsage } from "../panels";
import { hrefOf, route, token } from "../route";
import { FindBar } from "../search/FindBar";
import { useSession } from "../session/context";
import { goToFirstUnread } from "../session/navigation";
import type { Session } from "../session/Session";
import { hasNoSessions, sidebarConnection } from "../sidebar/state";
import { SignIn } from "../team/SignIn";
import { TranscriptView } from "../transcript/TranscriptView";
import { OverallUsage } from "../usage/OverallUsage";
import { SessionUsage } from "../usage/SessionUsage";
import { Banner } from "../widgets/Banner";
import { Icon } from "../widgets/Icon";
import { ServerMessage } from "../widgets/ServerMessage";
import { lang, translate } from "../words";
import { ActivityFeed } from "./ActivityFeed";
import { ChangesView } from "./ChangesView";
import { Minimap } from "./Minimap";
import { tabSubject } from "./tab";
import { useLinkTarget } from "./useLinkTarget";
import { useReadMark } from "./useReadMark";
import { useTokenWait } from "./useTokenWait";

export function MainView({ hasSession }: { hasSession: boolean }): JSX.Element {
  const session = useSession();
  const header = session.header.value;
  const connection = session.connection.value;
  useLinkTarget(session);
  useReadMark(session);
  useEffect(() => {
    tabSubject.value = overviewTitle.value ? translate(overviewTitle.value) : (header?.title ?? null);
  }, [header?.title, overviewTitle.value, lang.value]);

  const lacksToken = !isExport && token.value === null;
  if (lacksToken || sidebarConnection.value === "unauthorized" || connection.state === "unauthorized") {
    return <Locked />;
  }
  if (connection.state === "refused" && !header) {
    return (
      <Message title={translate("unavailable")}>
        <p>
          <ServerMessage text={connection.reason} />
        </p>
      </Message>
    );
  }
  if (showsActivity.value) return <ActivityFeed />;
  if (showsOverallUsage.value) return <OverallUsage />;
  if (!hasSession && hasNoSessions.value) return <NoSessions />;
  if (showsDigest.value) return <DigestView />;

  const showsChanges = route.value.view === "changes";
  const isCovered = showsChanges || showsSessionUsage.value;
  const banner = bannerText(session);
  return (
    <>
      {banner && <Banner text={banner} />}
      {header && (
        <>
          <TranscriptView isCovered={isCovered} takesFocus>
            {!isCovered && <FirstUnreadButton />}
          </TranscriptView>
          {showsChanges && <ChangesView partRef={header.changes} />}
          {showsSessionUsage.value && <SessionUsage id={route.value.session ?? ""} />}
          {!isCovered && <Minimap />}
          {currentPanel.value === "find" && <FindBar />}
        </>
      )}
    </>
  );
}

/** Returns why the session on screen may be incomplete or out of date, or null if nothing is wrong. */
function bannerText(session: Session): string | null {
  const connection = session.connection.value;
  if (connection.state === "refused") return connection.reason;
  if (connection.state === "lost") return translate("offline");
  if (!session.header.value && sidebarConnection.value === "lost") return translate("offline");
  return session.header.value?.offline ?? session.parts.deletionMessage.value;
}

function NoSessions(): JSX.Element {
  if (hubSignIn !== null) {
    return (
      <Message title={translate("team-empty")}>
        <p>
          <ServerMessage text={translate("team-empty-hint", { x: location.origin })} />
        </p>
      </Message>
    );
  }
  return (
    <Message title={translate("no-sessions")}>
      <p>{translate("no-sessions-hint")}</p>
      <a class="button main" href={hrefOf({ session: "demo" })}>
        {translate("demo")}
      </a>
    </Message>
  );
}

function Locked(): JSX.Element {
  useTokenWait();
  if (hubSignIn !== null) {
    return (
      <Message title={translate("team-locked")}>
        <SignIn />
      </Message>
    );
  }
  return (
    <Message title={translate("locked")}>
      <p>{translate("locked-hint")}</p>
    </Message>
  );
}

function Message({ title, children }: { title: string; children: ComponentChild }): JSX.Element {
  return (
    <div class="message">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** Leads up to the first unread row. It is shown while the user is at the end and that row is above the screen. */
function FirstUnreadButton(): JSX.Element | null {
  const session = useSession();
  const { firstUnreadKey, topRow, isFollowing } = session.view;
  if (!firstUnreadKey.value) return null;
  const index = session.rows.value.findIndex((row) => row.key === firstUnreadKey.value);
  if (index < 0 || index >= topRow.value || !isFollowing.value) return null;
  return (
    <button type="button" class="button jump-button at-top row" onClick={() => goToFirstUnread(session)}>
      <Icon name="up" />
      {translate("left-off")}
    </button>
  );
}
