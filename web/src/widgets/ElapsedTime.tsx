import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { startStopwatch } from "../time";

type Props = {
  since: number;
  format: (millis: number) => string;
};

/** The time since something began, which is updated every second. */
export function ElapsedTime({ since, format }: Props): JSX.Element {
  const readStopwatch = useMemo(() => startStopwatch(since), [since]);
  const [millis, setMillis] = useState(readStopwatch);
  useEffect(() => {
    setMillis(readStopwatch());
    const timer = setInterval(() => setMillis(readStopwatch()), 1000);
    return () => clearInterval(timer);
  }, [readStopwatch]);
  return <>{format(millis)}</>;
}
