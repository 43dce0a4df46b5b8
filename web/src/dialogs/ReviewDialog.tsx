// The review of the whole session, with its sub-agents.

import type { JSX } from "preact";
import { closePanel } from "../panels";
import { FollowUpButton } from "../review/FollowUpButton";
import { ReviewLines } from "../review/ReviewLines";
import { usePart, useSession } from "../session/context";
import { VerdictChip } from "../widgets/VerdictChip";
import type { Ref } from "../wire";
import { translate } from "../words";
import { Dialog } from "./Dialog";

export function ReviewDialog(): JSX.Element {
  const header = useSession().header.value;
  return (
    <Dialog title="review" badge={header?.verdict && <VerdictChip chip={header.verdict} />}>
      <div class="session-review">{header && <SessionReview partRef={header.review} />}</div>
    </Dialog>
  );
}

function SessionReview({ partRef }: { partRef: Ref }): JSX.Element {
  const { parts } = useSession();
  const review = usePart(partRef);
  if (review?.kind !== "review") return <p class="dim">{parts.deletionMessage.value}</p>;
  if (review.sections.length === 0) return <p class="dim">{translate("nothing-to-review")}</p>;
  return (
    <>
      <ReviewLines sections={review.sections} onFollowLink={closePanel} />
      <div class="review-foot">
        <p class="small dim grow">{translate("review-source")}</p>
        {review.follow_up !== null && <FollowUpButton text={review.follow_up} onDone={closePanel} />}
      </div>
    </>
  );
}
