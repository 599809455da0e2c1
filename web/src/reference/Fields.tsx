import { useState, type ReactNode } from "react";
import { resolve, typeOf, type Schema, type Schemas } from "./description";
import classes from "./Reference.module.css";

/** Text in which backticks mark code. */
export function Prose({ text = "" }: { text?: string }) {
  return text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

/** Its content is drawn only while it is open, since a schema can contain itself. */
export function Fold(props: {
  id?: string;
  startOpen?: boolean;
  summary: ReactNode;
  children: ReactNode;
}) {
  const [open, setOpen] = useState(props.startOpen ?? false);
  return (
    <details
      id={props.id}
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>{props.summary}</summary>
      {open && props.children}
    </details>
  );
}

interface Part {
  name: string;
  schema: Schema;
  note?: string;
}

/** An object's keys, the keys of what a list or a map holds, or the choices of a union. */
function partsOf(given: Schema, all: Schemas): Part[] {
  const {
    items,
    additionalProperties,
    properties = {},
    required,
    oneOf = [],
  } = resolve(given, all);
  const held = items ?? additionalProperties;
  if (typeof held === "object") return partsOf(held, all);
  const keys = Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    note: required?.includes(name) ? undefined : "optional",
  }));
  const choices = oneOf.map((schema) => {
    const tag = Object.values(resolve(schema, all).properties ?? {}).find(
      (it) => it.enum?.length === 1,
    );
    return { name: String(tag?.enum?.[0] ?? "or"), schema, note: "one choice" };
  });
  return [...keys, ...choices];
}

export function Field({
  name,
  schema,
  note,
  all,
  startOpen,
}: Part & { all: Schemas; startOpen?: boolean }) {
  const parts = partsOf(schema, all);
  const line = (
    <>
      <code>{name}</code> <span className={classes.type}>{typeOf(schema, all)}</span>{" "}
      {note && <span className={classes.note}>{note}</span>}
      <span className={classes.about}>
        <Prose text={resolve(schema, all).description} />
      </span>
    </>
  );
  if (parts.length === 0) return <div className={classes.field}>{line}</div>;
  return (
    <div className={classes.field}>
      <Fold summary={line} startOpen={startOpen}>
        {parts.map((part, index) => (
          <Field key={index} {...part} all={all} />
        ))}
      </Fold>
    </div>
  );
}
