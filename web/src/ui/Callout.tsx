import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  icon: ReactNode;
  tone?: "attention" | "danger";
  action?: ReactNode;
  children: ReactNode;
}

/** A sentence about how things stand, with the one thing to do about it. */
export function Callout({ icon, tone, action, children }: Props) {
  const bg = tone ? `var(--cr-${tone}-bg)` : "var(--cr-subtle)";
  return (
    <Group role="note" gap={10} px={12} py={10} mb={8} bdrs={10} bg={bg} wrap="nowrap">
      {icon}
      <Text size="sm" flex={1} miw={0} mah={160} style={{ overflow: "auto" }}>
        {children}
      </Text>
      {action}
    </Group>
  );
}
