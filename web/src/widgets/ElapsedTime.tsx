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
    let timer: number | undefined;
    // It ticks as each whole second is reached, so that two counts from the same moment always agree.
    function tick(): void {
      const elapsed = readStopwatch();
      setMillis(elapsed);
      timer = setTimeout(tick, Math.ceil(1000 - (elapsed % 1000)));
    }
    tick();
    return () => clearTimeout(timer);
  }, [readStopwatch]);
  return <>{format(millis)}</>;
}
