/** The form's controls. Each saves its own keys of the header, as soon as it is left or chosen. */
import {
  Autocomplete,
  Input,
  NativeSelect,
  SegmentedControl,
  Switch,
  Textarea,
  type InputWrapperProps,
} from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState, type KeyboardEvent } from "react";
import { aliasesQuery, modelsQuery, type AgentDetail } from "../../api";
import { useHeaderChange } from "../queries";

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

/** A header that cannot be read has no values to show, and is mended as text. */
export const isLocked = (agent: AgentDetail) => !agent.canEdit || agent.headerProblem !== null;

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
  const models = useQuery(modelsQuery).data?.map(({ name }) => name) ?? [];
  const aliases = useQuery(aliasesQuery).data?.map(({ alias }) => alias) ?? [];
  return (
    <Autocomplete
      label="Model"
      placeholder="The default model"
      description={describeModel(agent)}
      data={[...new Set([...models, ...aliases])]}
      filter={({ options }) => options}
      onChange={setDraft}
      onOptionSubmit={save}
      onKeyDown={({ key }) => key === "Enter" && save()}
      {...field}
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

/** The header as it will be once the change that is on its way has been taken. */
function useChoice(agent: AgentDetail) {
  const { mutate, isPending, variables } = useHeaderChange(agent.agentId);
  const header = isPending
    ? ({ ...agent.header, ...variables } as typeof agent.header)
    : agent.header;
  return { header, change: mutate };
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

const MEMORY_MODES = {
  Off: { keys: { memoryEnabled: false }, meaning: "It remembers nothing new." },
  Captured: {
    keys: { memoryEnabled: true, memoryInject: false },
    meaning: "It keeps what it learns, and reads it only when it looks it up.",
  },
  Injected: {
    keys: { memoryEnabled: true, memoryInject: true },
    meaning: "It keeps what it learns, and is reminded of it on every turn.",
  },
};
type MemoryMode = keyof typeof MEMORY_MODES;

export function memoryMode({ memoryEnabled, memoryInject }: AgentDetail["header"]): MemoryMode {
  if (!memoryEnabled) return "Off";
  return memoryInject ? "Injected" : "Captured";
}

export function MemoryField({ agent }: { agent: AgentDetail }) {
  const { header, change } = useChoice(agent);
  const mode = memoryMode(header);
  return (
    <div>
      <Input.Label labelElement="div" display="block">
        Memory
      </Input.Label>
      <SegmentedControl
        aria-label="Memory"
        size="xs"
        my={4}
        data={Object.keys(MEMORY_MODES)}
        value={mode}
        disabled={isLocked(agent)}
        onChange={(chosen) => change(MEMORY_MODES[chosen as MemoryMode].keys)}
      />
      <Input.Description fz="xs">{MEMORY_MODES[mode].meaning}</Input.Description>
    </div>
  );
}
