import { Fragment } from "react";
import type { Priority } from "../api";
import classes from "./Priorities.module.css";
import { STATES } from "./states";

export type Fields = Partial<Pick<Priority, "outcome" | "notes" | "state" | "checklist">>;

/** Some of a Priority's fields, to compare with others. */
export function Values({ title, fields }: { title: string; fields: Fields }) {
  const { outcome, notes, state, checklist } = fields;
  const shown = {
    Outcome: outcome,
    Notes: notes,
    State: state && STATES[state].label,
    Checklist: checklist?.map(({ text, done }) => `${done ? "☑" : "☐"} ${text}`).join("\n"),
  };
  return (
    <div role="group" aria-label={title} className={classes.values}>
      <b>{title}</b>
      <dl>
        {Object.entries(shown)
          .filter(([, value]) => value !== undefined)
          .map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value || "None"}</dd>
            </Fragment>
          ))}
      </dl>
    </div>
  );
}
