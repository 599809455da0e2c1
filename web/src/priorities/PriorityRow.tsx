import { ActionIcon, Tooltip } from "@mantine/core";
import {
  IconArrowDown,
  IconArrowUp,
  IconLink,
  IconPencil,
  IconTrash,
  type Icon,
} from "@tabler/icons-react";
import { useId } from "react";
import type { Priority } from "../api";
import { useSortable } from "../ui/moving";
import { Checklist } from "./Checklist";
import { Links } from "./links/Links";
import classes from "./Priorities.module.css";
import { STATES } from "./states";

export type Task = "edit" | "link" | "delete";

interface Props {
  priority: Priority;
  index: number;
  isLast: boolean;
  onMove: (priorityId: string, gap: number) => void;
  onAsk: (task: Task) => void;
}

export function PriorityRow({ priority, index, isLast, onMove, onAsk }: Props) {
  const { priorityId, outcome, notes, state } = priority;
  const { label, Icon, color } = STATES[state];
  const titleId = useId();
  const [ref, drag] = useSortable({ priorityId }, (dropped, side) =>
    onMove(dropped.priorityId, side === "top" ? index : index + 1),
  );
  const up = index > 0 ? () => onMove(priorityId, index - 1) : undefined;
  const down = isLast ? undefined : () => onMove(priorityId, index + 2);
  return (
    <li
      ref={ref}
      aria-labelledby={titleId}
      className={classes.priority}
      data-drag={drag}
      data-state={state}
    >
      <div className={classes.head}>
        <Icon size={16} color={color} aria-hidden />
        <h3 id={titleId}>{outcome}</h3>
        <span className={classes.muted}>{label}</span>
        <div className={classes.actions}>
          <Action label="Move up" icon={IconArrowUp} onClick={up} />
          <Action label="Move down" icon={IconArrowDown} onClick={down} />
          <Action label="Add link" icon={IconLink} onClick={() => onAsk("link")} />
          <Action label="Edit" icon={IconPencil} onClick={() => onAsk("edit")} />
          <Action label="Delete" icon={IconTrash} onClick={() => onAsk("delete")} />
        </div>
      </div>
      <div className={classes.body}>
        {notes && <p className={classes.notes}>{notes}</p>}
        <Links priority={priority} />
        <Checklist priority={priority} />
      </div>
    </li>
  );
}

/** With no `onClick` it is off, but keeps the keyboard's focus. */
function Action({
  label,
  icon: Icon,
  onClick,
}: {
  label: string;
  icon: Icon;
  onClick?: () => void;
}) {
  return (
    <Tooltip label={label}>
      <ActionIcon
        size={26}
        c="dimmed"
        aria-label={label}
        aria-disabled={!onClick}
        onClick={onClick}
      >
        <Icon size={15} />
      </ActionIcon>
    </Tooltip>
  );
}
