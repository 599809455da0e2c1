import { IconCircleCheckFilled, IconCircleMinus, IconTarget } from "@tabler/icons-react";

export const STATES = {
  active: { label: "Active", Icon: IconTarget, color: "var(--cr-accent)" },
  achieved: { label: "Achieved", Icon: IconCircleCheckFilled, color: "var(--cr-success)" },
  dropped: { label: "Dropped", Icon: IconCircleMinus, color: "var(--cr-muted)" },
};
