import { useState, type CSSProperties, type KeyboardEvent } from "react";
import type { RunDay } from "../api";
import classes from "./DayChart.module.css";

export interface Series {
  field: Exclude<keyof RunDay, "date" | "startsAt">;
  label: string;
  colour: "success" | "danger" | "attention" | "muted" | "accent";
}

interface Props {
  title: string;
  days: RunDay[];
  series: Series[];
  height: number;
}

const dayFormat = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const shortNumber = new Intl.NumberFormat(undefined, { notation: "compact" });

const nameOf = (day?: RunDay) => day && dayFormat.format(new Date(day.startsAt));
const paint = ({ colour }: Series) => ({ "--colour": `var(--cr-${colour})` }) as CSSProperties;
const sum = (days: RunDay[], series: Series[]) =>
  days.flatMap((day) => series.map(({ field }) => day[field])).reduce((a, b) => a + b, 0);

/** Stacked bars. Its figures are the period's, or those of the day that the pointer or the keys pick. */
export function DayChart({ title, days, series, height }: Props) {
  const [picked, pick] = useState<number>();
  const day = picked === undefined ? undefined : days[picked];
  const shown = day ? [day] : days;
  const highest = Math.max(...days.map((day) => sum([day], series)));
  const parts = series.length > 1 ? series.filter((it) => sum(days, [it]) > 0) : [];
  const last = days.length - 1;

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    pick(picked === undefined ? last : Math.min(last, Math.max(0, picked + step)));
  }

  return (
    <figure aria-label={title} className={classes.chart}>
      <figcaption aria-live={day ? "polite" : "off"} aria-atomic>
        <div className={classes.total}>
          {day ? `${title} on ${nameOf(day)}` : title} <b>{sum(shown, series).toLocaleString()}</b>
        </div>
        {parts.map((part) => (
          <span key={part.field} className={classes.key} style={paint(part)}>
            {part.label} {sum(shown, [part]).toLocaleString()}
          </span>
        ))}
      </figcaption>
      <div
        role="application"
        aria-label={`${title} by day. The arrow keys pick a day.`}
        tabIndex={0}
        className={classes.bars}
        style={{ height }}
        data-highest={shortNumber.format(highest)}
        onKeyDown={onKeyDown}
        onBlur={() => pick(undefined)}
        onMouseLeave={() => pick(undefined)}
      >
        {days.map((day, index) => (
          <div key={day.date} data-picked={index === picked} onMouseEnter={() => pick(index)}>
            {series
              .filter(({ field }) => day[field] > 0)
              .map((part) => (
                <span
                  key={part.field}
                  style={{ ...paint(part), height: `${(100 * day[part.field]) / highest}%` }}
                />
              ))}
          </div>
        ))}
      </div>
      <div className={classes.axis}>
        <span>{nameOf(days[0])}</span>
        <span>{nameOf(days[last])}</span>
      </div>
    </figure>
  );
}
