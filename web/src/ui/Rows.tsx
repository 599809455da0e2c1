import { Group, Text, Title } from "@mantine/core";
import { useId, type ReactNode } from "react";
import classes from "./Rows.module.css";

interface SectionProps {
  title: string;
  description?: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, action, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id} className={classes.section}>
      <Group justify="space-between" align="flex-end" gap="xs" wrap="nowrap" mb={10}>
        <div className={classes.heading}>
          <Title order={2} size="h3" id={id}>
            {title}
          </Title>
          <Text size="sm" c="dimmed">
            {description}
          </Text>
        </div>
        {action && (
          <Group gap="xs" flex="none">
            {action}
          </Group>
        )}
      </Group>
      {children}
    </section>
  );
}

/** A framed list of `Row`s. With none, it shows `empty`. */
export function Rows({ children, empty }: { children: ReactNode[]; empty?: ReactNode }) {
  if (children.length === 0)
    return (
      <div className={classes.rows} data-rows>
        {empty}
      </div>
    );
  return <ul className={classes.rows}>{children}</ul>;
}

interface RowProps {
  icon?: ReactNode;
  /** A link here makes the whole row clickable. */
  title: ReactNode;
  detail?: ReactNode;
  children?: ReactNode;
}

export function Row({ icon, title, detail, children }: RowProps) {
  return (
    <li className={classes.row}>
      {icon}
      <div className={classes.text}>
        <div className={classes.title}>{title}</div>
        <div className={classes.detail}>{detail}</div>
      </div>
      <div className={classes.actions}>{children}</div>
    </li>
  );
}
