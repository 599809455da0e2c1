import { Button, Checkbox, Group, Text } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { IconKey } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api, reread, unwrap, type Source } from "../api";
import { ToolButton } from "../editor/toolbar/ToolButton";
import { ShownOnce } from "../settings/ShownOnce";
import { Dialog, FormDialog } from "../ui";
import { PLAYBOOKS } from "./queries";

const TITLE = "Webhook address";

export function WebhookButton({ source }: { source: Source }) {
  const [opened, { open, close }] = useDisclosure();
  if (source.trigger.type !== "webhook" || !source.canEdit) return null;
  return (
    <>
      <ToolButton label={TITLE} icon={IconKey} onClick={open} />
      {opened && <WebhookDialog source={source} onClose={close} />}
    </>
  );
}

function WebhookDialog({ source, onClose }: { source: Source; onClose: () => void }) {
  const { id, webhook } = source;
  const [signed, setSigned] = useInputState(webhook?.signed ?? false);
  const make = useMutation({
    mutationFn: () =>
      unwrap(api.PUT("/triggers/{id}/webhook", { params: { path: { id } }, body: { signed } })),
    onSuccess: () => void reread(PLAYBOOKS),
    meta: { inlineError: true },
  });

  if (make.data) {
    const { url, secret } = make.data;
    return (
      <Dialog title={TITLE} onClose={onClose} closeOnClickOutside={false} size={560}>
        <ShownOnce
          label="Address"
          description="Copy it now: it is not shown again. What is posted to it goes to the run as data."
          value={url}
        />
        {secret && (
          <ShownOnce
            label="Signing secret"
            description="The sender signs each call with it, in the Standard Webhooks headers."
            value={secret}
          />
        )}
        <Group justify="flex-end">
          <Button onClick={onClose}>Done</Button>
        </Group>
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={TITLE}
      action={webhook ? "Replace the address" : "Make the address"}
      status={make}
      onSubmit={make.mutate}
      onClose={onClose}
    >
      <Text size="sm">
        {webhook
          ? "Its address was shown once. A new one stops the old one at once."
          : "Whoever has the address can fire this trigger, so it is shown only once."}
      </Text>
      <Checkbox
        label="Accept only signed calls"
        description="Each call needs an HMAC signature, and a timestamp from the last five minutes."
        data-autofocus
        checked={signed}
        onChange={setSigned}
      />
    </FormDialog>
  );
}
