import { useInterval } from "@mantine/hooks";
import { useState } from "react";

const relative = new Intl.RelativeTimeFormat(undefined, { numeric: "auto", style: "narrow" });

function describe(date: Date, now: number): string {
  const minutes = Math.floor((now - date.getTime()) / 60_000);
  if (minutes < 1) return relative.format(0, "second");
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  return date.toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** A past moment in the member's locale and zone. */
export function TimeAgo({ time }: { time: string }) {
  const [now, setNow] = useState(Date.now);
  useInterval(() => setNow(Date.now()), 30_000, { autoInvoke: true });
  const date = new Date(time);
  return (
    <time dateTime={time} title={date.toLocaleString()}>
      {describe(date, now)}
    </time>
  );
}
