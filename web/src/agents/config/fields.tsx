/** The form's controls. Each saves its own keys of the header, as soon as it is left or chosen. */
import {
  Autocomplete,
  NativeSelect,
  Switch,
  Textarea,
  type InputWrapperProps,
} from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState, type KeyboardEvent } from "react";
import { aliasesQuery, modelsQuery, type AgentDetail } from "../../api";
import { useHeaderChange } from "../queries";
import { failureOf } from "../../ui";
import { isLocked, useChoice } from "./choice";

interface Props<Key> {
  agent: AgentDetail;
  name: Key;
  label: string;
  description?: string;
}

type TextKey =
  "name" | "description" | "whenToUse" | "avatar" | "model" | "outputType" | "fillInstructions";

const HINT_BELOW: InputWrapperProps["inputWrapperOrder"] = [
  "label",
  "input",
  "description",
  "error",
];

/** Follows the header until the member types. What they typed stays until the server has taken it. */
function useText(agent: AgentDetail, name: TextKey) {
  const saved = agent.header[name] ?? "";
  const [draft, setDraft] = useState<string>();
  const change = useHeaderChange(agent.agentId, { inlineError: true });
  function save(text = draft) {
    if (text === undefined) return;
    const settle = () => setDraft((now) => (now === text ? undefined : now));
    if (text !== saved) return change.mutate({ [name]: text }, { onSuccess: settle });
    change.reset();
    settle();
  }
  const field = {
    value: draft ?? saved,
    error: change.error?.message,
    disabled: isLocked(agent),
    inputWrapperOrder: HINT_BELOW,
    onBlur: () => save(),
  };
  return { field, setDraft, save };
}

export function TextField({ agent, name, ...input }: Props<TextKey> & { placeholder?: string }) {
  const { field, setDraft, save } = useText(agent, name);
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    save();
  }
  return (
    <Textarea
      autosize
      maxRows={8}
      onChange={(event) => setDraft(event.target.value)}
      onKeyDown={onKeyDown}
      {...field}
      {...input}
    />
  );
}

export function ModelField({ agent }: { agent: AgentDetail }) {
  const { field, setDraft, save } = useText(agent, "model");
  const models = useQuery(modelsQuery);
  const aliases = useQuery(aliasesQuery);
  const names = new Set([
    ...(models.data ?? []).map(({ name }) => name),
    ...(aliases.data ?? []).map(({ alias }) => alias),
  ]);
  return (
    <Autocomplete
      label="Model"
      placeholder="The default model"
      description={describeModel(agent)}
      data={[...names]}
      filter={({ options }) => options}
      onChange={setDraft}
      onOptionSubmit={save}
      onKeyDown={({ key }) => key === "Enter" && save()}
      {...field}
      error={field.error ?? failureOf(models, aliases)}
    />
  );
}

function describeModel({ model, modelInUse }: AgentDetail): string {
  if (!modelInUse) return "No model is connected, so it cannot reply.";
  const { name, chosenBy } = modelInUse;
  if (chosenBy === "name") return `Uses ${name}.`;
  if (chosenBy === "alias") return `Uses ${name}, through the alias “${model}”.`;
  if (!model || model === "inherit") return `Uses ${name}, the default model.`;
  return `Uses ${name}, the default, as no model or alias is called “${model}”.`;
}

export function SwitchField({ agent, name, ...input }: Props<"enabled" | "chatEnabled">) {
  const { header, change } = useChoice(agent);
  return (
    <Switch
      checked={header[name]}
      disabled={isLocked(agent)}
      onChange={(event) => change({ [name]: event.target.checked })}
      {...input}
    />
  );
}

type SelectProps = Props<"folder" | "namespace"> & { data: { value: string; label: string }[] };

export function SelectField({ agent, name, ...input }: SelectProps) {
  const { header, change } = useChoice(agent);
  return (
    <NativeSelect
      value={header[name]}
      disabled={isLocked(agent)}
      onChange={(event) => change({ [name]: event.target.value })}
      {...input}
    />
  );
}
