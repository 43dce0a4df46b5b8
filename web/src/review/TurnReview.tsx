// The few lines that end a turn: its checks, its commits and what is worth a look.

import type { JSX } from "preact";
import { useSession } from "../session/context";
import type { Session } from "../session/Session";
import type { Review } from "../wire";
import { FollowUpButton } from "./FollowUpButton";
import { ReviewLines } from "./ReviewLines";

/** The keys of footnotes, which are the only rows that can follow the last turn, start with this. */
const FOOTNOTE_KEY_START = "n-";

export function TurnReview({ id, review }: { id: string; review: Review }): JSX.Element {
  const session = useSession();
  return (
    <div class="turn-review" data-stop tabIndex={-1}>
      <ReviewLines sections={review.sections} />
      {review.follow_up !== null && endsSession(session, id) && <FollowUpButton text={review.follow_up} />}
    </div>
  );
}

/** Only the last turn offers a follow-up, since a later turn may have mended what an earlier one left. */
function endsSession({ rows }: Session, rowKey: string): boolean {
  return rows.value.findLast((row) => !row.key.startsWith(FOOTNOTE_KEY_START))?.key === rowKey;
}
