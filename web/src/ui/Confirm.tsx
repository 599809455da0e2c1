import { Box, Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Dialog } from "./Dialog";

interface Props {
  opened: boolean;
  title: string;
  /** The label of the button that goes ahead. */
  action: string;
  children: ReactNode;
  /** A control that changes what going ahead means. */
  option?: ReactNode;
  onConfirm: () => void;
  onClose: () => void;
}

/** Asks before something that cannot be taken back. */
export function Confirm({ opened, title, action, children, option, onConfirm, onClose }: Props) {
  const confirm = () => {
    onClose();
    onConfirm();
  };
  if (!opened) return null;
  return (
    <Dialog onClose={onClose} title={title} size="sm">
      <Text size="sm">{children}</Text>
      {option && <Box mt="sm">{option}</Box>}
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button variant="default" onClick={onClose} data-autofocus>
          Go back
        </Button>
        <Button color="red.8" onClick={confirm}>
          {action}
        </Button>
      </Group>
    </Dialog>
  );
}
