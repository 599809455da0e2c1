import {
  Autocomplete,
  Button,
  CloseButton,
  Group,
  NativeSelect,
  SegmentedControl,
  Stack,
  Text,
} from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { projectsQuery, type AgentDetail, type Grant } from "../../api";
import { parentOf } from "../../files/paths";
import { useSuggestedDocuments } from "../../files/scopes";
import { mcpServersQuery } from "../../mcp/queries";
import { failureOf, InlineError } from "../../ui";
import { useHeaderChange } from "../queries";
import { isLocked } from "./choice";
import { modeOf, type Allowance, type KINDS } from "./summaries";

const TARGETS = { files: PathTarget, boards: BoardTarget, mcpServers: ServerTarget };

const BLANK: Grant = { target: "", access: "read" };
const STARTS = { Inherit: null, Nothing: [], "Only these": [BLANK] };
const ACCESS = [
  { value: "read", label: "Read" },
  { value: "write", label: "Write" },
];

/** One kind of grant. Unlike the other settings, a change waits for Save. */
export function GrantList({ agent, ...of }: { agent: AgentDetail } & (typeof KINDS)[number]) {
  const { kind, label } = of;
  const Target = TARGETS[kind];
  const [draft, setDraft] = useState<Allowance>();
  const save = useHeaderChange(agent.agentId, { inlineError: true });
  const list = draft === undefined ? agent.grants[kind] : draft;
  const disabled = isLocked(agent);
  const close = () => {
    setDraft(undefined);
    save.reset();
  };

  return (
    <form
      aria-label={label}
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate({ [kind]: list }, { onSuccess: close });
      }}
    >
      <Stack gap={6}>
        <Group justify="space-between" gap={6}>
          <div>
            <Text size="sm" fw={500}>
              {label}
            </Text>
            <Text size="xs" c="dimmed">
              {list === null && "All that the member can reach"}
              {list?.length === 0 && "No access"}
            </Text>
          </div>
          <SegmentedControl
            aria-label={`Access to ${label}`}
            size="xs"
            data={Object.keys(STARTS)}
            value={modeOf(list)}
            disabled={disabled}
            onChange={(mode) => setDraft(STARTS[mode as keyof typeof STARTS])}
          />
        </Group>
        {list?.map((grant, index) => {
          const change = (fields: Partial<Grant>) =>
            setDraft(list.with(index, { ...grant, ...fields }));
          return (
            <Group key={index} gap={6} wrap="nowrap" align="flex-start">
              <Target
                value={grant.target}
                disabled={disabled}
                onChange={(target) => change({ target })}
              />
              {kind !== "mcpServers" && (
                <NativeSelect
                  aria-label="Access"
                  data={ACCESS}
                  value={grant.access}
                  disabled={disabled}
                  onChange={(event) => change({ access: event.target.value as Grant["access"] })}
                />
              )}
              <CloseButton
                mt={4}
                aria-label={`Remove ${grant.target || "this grant"}`}
                disabled={disabled}
                onClick={() => setDraft(list.toSpliced(index, 1))}
              />
            </Group>
          );
        })}
        <InlineError error={save.error} />
        <Group gap="xs">
          {!disabled && list && list.length > 0 && (
            <Button
              variant="subtle"
              px={6}
              leftSection={<IconPlus size={14} />}
              onClick={() => setDraft([...list, BLANK])}
            >
              Add
            </Button>
          )}
          {draft !== undefined && (
            <>
              <Button variant="default" ml="auto" onClick={close}>
                Cancel
              </Button>
              <Button type="submit" loading={save.isPending}>
                Save
              </Button>
            </>
          )}
        </Group>
      </Stack>
    </form>
  );
}

interface TargetProps {
  value: string;
  disabled: boolean;
  onChange: (target: string) => void;
}

const TARGET = { flex: 1, required: true };

function PathTarget(field: TargetProps) {
  const { documents, lists } = useSuggestedDocuments();
  const paths = documents.map(({ path }) => path);
  return (
    <Autocomplete
      aria-label="Folder or document"
      error={failureOf(...lists)}
      placeholder="organisation/briefs, or * for all"
      data={[...new Set(["user", "organisation", ...paths.map(parentOf).sort(), ...paths])]}
      limit={20}
      {...TARGET}
      {...field}
    />
  );
}

function BoardTarget({ onChange, ...field }: TargetProps) {
  const listed = useQuery(projectsQuery);
  const projects = listed.data ?? [];
  const names = new Map([
    // A grant may name a project that this member is not in.
    [field.value, field.value || "Choose a project"],
    ["*", "Every project"],
    ...projects.map(({ id, name }) => [id, name] as const),
  ]);
  return (
    <NativeSelect
      aria-label="Project"
      error={failureOf(listed)}
      data={[...names].map(([value, label]) => ({ value, label }))}
      onChange={(event) => onChange(event.target.value)}
      {...TARGET}
      {...field}
    />
  );
}

function ServerTarget(field: TargetProps) {
  const listed = useQuery(mcpServersQuery);
  const servers = listed.data ?? [];
  const tools = servers.flatMap(({ name, tools }) => tools.map((tool) => `${name}/${tool.name}`));
  return (
    <Autocomplete
      aria-label="Server or tool"
      error={failureOf(listed)}
      placeholder="server, server/tool, or * for all"
      data={[...servers.map(({ name }) => name), ...tools]}
      limit={20}
      {...TARGET}
      {...field}
    />
  );
}
