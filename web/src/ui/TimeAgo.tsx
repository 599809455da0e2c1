import { useInterval } from "@mantine/hooks";
import { useState } from "react";

export const localZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

const relative = new Intl.RelativeTimeFormat(undefined, { numeric: "auto", style: "narrow" });

function describe(date: Date, now: number): string {
  const minutes = Math.floor((now - date.getTime()) / 60_000);
  if (minutes < 1) return relative.format(0, "second");
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  return date.toLocaleDateString(undefined, { dateStyle: "medium" });
}

function describeAhead(date: Date, now: number): string {
  const seconds = Math.max(0, Math.floor((date.getTime() - now) / 1000));
  if (seconds < 60) return relative.format(seconds, "second");
  if (seconds < 2 * 3600) return relative.format(Math.floor(seconds / 60), "minute");
  if (seconds < 48 * 3600) return relative.format(Math.floor(seconds / 3600), "hour");
  return relative.format(Math.floor(seconds / 86_400), "day");
}

function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useInterval(() => setNow(Date.now()), everyMs, { autoInvoke: true });
  return now;
}

/** How long is left before something expires. Its ticking is not read out. */
export function TimeLeft({ until }: { until: string }) {
  const date = new Date(until);
  return (
    <time dateTime={until} title={date.toLocaleString()} aria-live="off">
      Expires {describeAhead(date, useNow(1000))}
    </time>
  );
}

/** A past moment in the member's locale and zone. */
export function TimeAgo({ time }: { time: string }) {
  const now = useNow(30_000);
  const date = new Date(time);
  return (
    <time dateTime={time} title={date.toLocaleString()}>
      {describe(date, now)}
    </time>
  );
}

/** A moment to come, by its day and time in the member's locale and zone. */
export function Moment({ time, allDay }: { time: string; allDay?: boolean }) {
  const day = { weekday: "short", month: "short", day: "numeric" } as const;
  const format = allDay ? day : ({ ...day, hour: "numeric", minute: "2-digit" } as const);
  return <time dateTime={time}>{new Date(time).toLocaleString(undefined, format)}</time>;
}
