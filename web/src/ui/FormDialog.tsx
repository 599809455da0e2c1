import { Button, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Dialog } from "./Dialog";
import { InlineError } from "./states";

interface Props {
  title: string;
  /** The label of the submit button. */
  action: string;
  /** Whether the form is not ready to be sent. */
  disabled?: boolean;
  status: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
  onClose: () => void;
  /** Shown at the left of the buttons. */
  extraAction?: ReactNode;
  width?: number;
  children: ReactNode;
}

/** A form in a `Dialog`. */
export function FormDialog({
  title,
  action,
  disabled,
  status,
  onSubmit,
  onClose,
  extraAction,
  width = 480,
  children,
}: Props) {
  return (
    <Dialog title={title} onClose={onClose} closeOnClickOutside={false} size={width}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <Stack gap="sm">
          {children}
          <InlineError error={status.error} />
          <Group
            gap="xs"
            py={10}
            mb={-10}
            pos="sticky"
            bottom={0}
            bg="var(--mantine-color-body)"
            style={{ zIndex: 2 }}
          >
            {extraAction}
            <Button variant="default" ml="auto" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" disabled={disabled} loading={status.isPending}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}
