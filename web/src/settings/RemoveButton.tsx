import { ActionIcon, Tooltip } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconTrash } from "@tabler/icons-react";
import { useMutation, type QueryKey } from "@tanstack/react-query";
import { reread } from "../api";
import { Confirm } from "../ui";

interface Props {
  action: string;
  name: string;
  remove: () => Promise<unknown>;
  /** The list that the item leaves. */
  from: QueryKey;
  /** What the removal will mean. */
  children: string;
}

export function RemoveButton({ action, name, remove, from, children }: Props) {
  const [confirming, { open, close }] = useDisclosure();
  const removal = useMutation({ mutationFn: remove, onSuccess: () => reread(from) });
  return (
    <>
      <Tooltip label={action}>
        <ActionIcon aria-label={`${action} ${name}`} loading={removal.isPending} onClick={open}>
          <IconTrash size={16} />
        </ActionIcon>
      </Tooltip>
      <Confirm
        opened={confirming}
        title={`${action} ${name}?`}
        action={action}
        onConfirm={removal.mutate}
        onClose={close}
      >
        {children}
      </Confirm>
    </>
  );
}
