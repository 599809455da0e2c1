import { Button, Text, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { IconWebhook } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, listAll, reread, unwrap, type NewWebhook, type Webhook } from "../api";
import { useTopic } from "../live";
import { EmptyState, FormDialog, Loaded, Row, Rows, Section, TimeAgo } from "../ui";
import { RemoveButton } from "./RemoveButton";
import { ShownOnce } from "./ShownOnce";

const queryKey = ["webhooks"];

export function Webhooks() {
  const webhooks = useQuery({
    queryKey,
    queryFn: () => listAll((query) => api.GET("/webhooks", { params: { query } })),
    staleTime: 0,
  });
  useTopic("inbox", ({ type }) => {
    if (type === "webhook.changed" || type === "snapshot") void reread(queryKey);
  });
  const [adding, { open, close }] = useDisclosure();
  const [added, setAdded] = useState<NewWebhook>();
  const empty = (
    <EmptyState icon={IconWebhook} title="No webhooks">
      Add a Slack incoming webhook, or any address that takes the same form.
    </EmptyState>
  );
  return (
    <Section
      title="Your webhooks"
      description="Each gets a signed call when a question or an approval waits for you."
      action={<Button onClick={open}>Add webhook</Button>}
    >
      {added && webhooks.data?.some(({ id }) => id === added.id) && (
        <ShownOnce
          label={`Signing secret for ${added.origin}`}
          description="Copy it now if the receiver checks signatures. It is not shown again."
          value={added.secret}
        />
      )}
      <Loaded query={webhooks}>
        {(items) => (
          <Rows empty={empty}>
            {items.map((webhook) => (
              <WebhookRow key={webhook.id} webhook={webhook} />
            ))}
          </Rows>
        )}
      </Loaded>
      {adding && <WebhookDialog onAdded={setAdded} onClose={close} />}
    </Section>
  );
}

function WebhookRow({ webhook: { id, origin, lastCall } }: { webhook: Webhook }) {
  const params = { path: { id } };
  const test = useMutation({
    mutationFn: () => api.POST("/webhooks/{id}/test", { params }),
    onSuccess: () => reread(queryKey),
  });
  const outcome = lastCall && (
    <Text
      span
      inherit
      c={lastCall.problem ? "var(--cr-danger)" : undefined}
      style={{ whiteSpace: "normal" }}
    >
      {lastCall.problem ? "Failed" : "Delivered"} <TimeAgo time={lastCall.at} />
      {lastCall.problem && `: ${lastCall.problem}`}
    </Text>
  );
  return (
    <Row
      icon={<IconWebhook size={16} color="var(--cr-muted)" />}
      title={origin}
      detail={outcome ?? "Not called yet"}
    >
      <Button variant="default" loading={test.isPending} onClick={() => test.mutate()}>
        Send a test
      </Button>
      <RemoveButton
        action="Remove"
        name={origin}
        from={queryKey}
        remove={() => api.DELETE("/webhooks/{id}", { params })}
      >
        It gets no more calls. The bell is not affected.
      </RemoveButton>
    </Row>
  );
}

interface DialogProps {
  onAdded: (webhook: NewWebhook) => void;
  onClose: () => void;
}

function WebhookDialog({ onAdded, onClose }: DialogProps) {
  const [url, setUrl] = useInputState("");
  const add = useMutation({
    mutationFn: () => unwrap(api.POST("/webhooks", { body: { url } })),
    meta: { inlineError: true },
    async onSuccess(webhook) {
      await reread(queryKey);
      onAdded(webhook);
      onClose();
    },
  });
  return (
    <FormDialog
      title="Add a webhook"
      action="Add"
      status={add}
      onSubmit={add.mutate}
      onClose={onClose}
    >
      <TextInput
        label="Address"
        description="Its host must be one of the allowed hosts. Only the host is shown afterwards."
        type="url"
        placeholder="https://hooks.slack.com/services/…"
        required
        data-autofocus
        value={url}
        onChange={setUrl}
      />
    </FormDialog>
  );
}
