import { ActionIcon, Tooltip } from "@mantine/core";
import { IconX } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api, type Notification } from "../api";

export function DismissButton({ item, size }: { item: Notification; size?: number }) {
  const dismiss = useMutation({
    mutationFn: () =>
      api.POST("/notifications/{id}/dismiss", { params: { path: { id: item.id } } }),
  });
  return (
    <Tooltip label="Dismiss">
      <ActionIcon
        size={size}
        aria-label="Dismiss"
        loading={dismiss.isPending}
        onClick={() => dismiss.mutate()}
      >
        <IconX size={14} />
      </ActionIcon>
    </Tooltip>
  );
}
