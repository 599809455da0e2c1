import {
  Autocomplete,
  Button,
  Group,
  Input,
  NumberInput,
  PasswordInput,
  SimpleGrid,
  Text,
  TextInput,
} from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { api, modelsQuery, reread, unwrap } from "../api";
import { FormDialog, InlineError } from "../ui";
import { API_LABELS, PRESETS, type Preset } from "./presets";

const meta = { inlineError: true };

export function ConnectModel({ onClose }: { onClose: () => void }) {
  const [preset, setPreset] = useState<Preset>(PRESETS[0]);
  const [form, setForm] = useState({ url: preset.url, key: "", name: "" });
  const [context, setContext] = useState<number | string>("");
  const nameField = useRef<HTMLInputElement>(null);
  const server = { api: preset.api, url: form.url.trim(), key: form.key.trim() || undefined };
  const body = { ...server, name: form.name.trim(), contextTokens: Number(context) || undefined };

  const discover = useMutation({
    mutationFn: () => unwrap(api.POST("/models/discover", { body: server })),
    meta,
    onSuccess: () => nameField.current?.focus(),
  });
  const test = useMutation({ mutationFn: () => unwrap(api.POST("/models/test", { body })), meta });
  const connect = useMutation({
    mutationFn: () => api.POST("/models", { body }),
    meta,
    onSuccess: () => reread(modelsQuery.queryKey).then(onClose),
  });

  function change(fields: Partial<typeof form>) {
    setForm({ ...form, ...fields });
    test.reset();
    if (fields.url !== undefined) discover.reset();
  }

  function choose(chosen: Preset) {
    setPreset(chosen);
    // One provider's key must never be sent to another.
    change({ url: chosen.url, key: "", name: "" });
  }

  const testButton = (
    <Button
      variant="default"
      disabled={!body.name}
      loading={test.isPending}
      onClick={() => test.mutate()}
    >
      Test
    </Button>
  );
  return (
    <FormDialog
      title="Connect a model"
      action="Connect"
      status={connect}
      extraAction={testButton}
      onSubmit={connect.mutate}
      onClose={onClose}
    >
      <Input.Wrapper label="Provider" labelElement="div">
        <SimpleGrid role="group" aria-label="Provider" cols={3} spacing={6} mt={4}>
          {PRESETS.map((option) => (
            <Button
              key={option.label}
              px={4}
              size="sm"
              variant={option === preset ? "outline" : "default"}
              aria-pressed={option === preset}
              onClick={() => choose(option)}
            >
              {option.label}
            </Button>
          ))}
        </SimpleGrid>
      </Input.Wrapper>
      <TextInput
        label="Address"
        description={`The base of any ${API_LABELS[preset.api]}, as the Crewroom server reaches it.`}
        type="url"
        required
        value={form.url}
        onChange={(event) => change({ url: event.target.value })}
      />
      <PasswordInput
        label="API key"
        placeholder={preset.needsKey ? undefined : "Optional"}
        autoComplete="off"
        value={form.key}
        onChange={(event) => change({ key: event.target.value })}
      />
      <Group gap="xs" align="flex-end">
        <Autocomplete
          ref={nameField}
          flex={1}
          label="Model"
          required
          data={[...new Set(discover.data?.names)]}
          value={form.name}
          onChange={(name) => change({ name })}
        />
        <Button
          variant="default"
          size="sm"
          loading={discover.isPending}
          onClick={() => discover.mutate()}
        >
          List models
        </Button>
      </Group>
      <NumberInput
        label="Context size"
        description="In tokens. A long chat is summarised before it reaches this."
        placeholder="100,000"
        thousandSeparator=","
        allowDecimal={false}
        allowNegative={false}
        hideControls
        value={context}
        onChange={setContext}
      />
      {discover.data?.names.length === 0 && (
        <Text size="sm" c="dimmed">
          The server answered, but it has no models yet.
        </Text>
      )}
      {test.data && (
        <Text
          role="status"
          size="sm"
          c={test.data.calledTool ? "var(--cr-success)" : "var(--cr-attention)"}
        >
          {test.data.detail}
        </Text>
      )}
      <InlineError error={test.error ?? discover.error} />
    </FormDialog>
  );
}
