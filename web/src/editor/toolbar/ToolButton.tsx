import { ActionIcon, Tooltip } from "@mantine/core";
import type { Icon } from "@tabler/icons-react";
import type { ComponentProps } from "react";

interface Props extends Omit<ComponentProps<"button">, "color"> {
  label: string;
  icon: Icon;
  /** Given only by a button that toggles. */
  active?: boolean;
}

export function ToolButton({ label, icon: Icon, active, ...button }: Props) {
  return (
    <Tooltip label={label}>
      <ActionIcon
        aria-label={label}
        aria-pressed={active}
        variant={active ? "light" : "subtle"}
        color={active ? "brand" : "gray"}
        // The text keeps the focus, and a phone keeps its keyboard.
        onMouseDown={(event) => event.preventDefault()}
        {...button}
      >
        <Icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}
