import { IconCircle, IconCircleCheckFilled, IconEye, IconProgress } from "@tabler/icons-react";
import type { Column } from "./order";

export const COLUMN_LOOKS = {
  todo: {
    title: "To do",
    Icon: IconCircle,
    color: "muted",
    empty: "Add a task, or ask an agent to plan some.",
  },
  doing: {
    title: "Doing",
    Icon: IconProgress,
    color: "accent",
    empty: "Tasks that a person or an agent is on.",
  },
  review: {
    title: "In review",
    Icon: IconEye,
    color: "attention",
    empty: "Finished work that needs a look.",
  },
  done: {
    title: "Done",
    Icon: IconCircleCheckFilled,
    color: "success",
    empty: "Tasks that are settled.",
  },
};

export function ColumnIcon({ column, size = 14 }: { column: Column; size?: number }) {
  const { Icon, color } = COLUMN_LOOKS[column];
  return <Icon size={size} color={`var(--cr-${color})`} aria-hidden />;
}
