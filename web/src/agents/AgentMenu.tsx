import { ActionIcon, Menu, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import {
  IconChevronRight,
  IconCopy,
  IconDots,
  IconFileStar,
  IconFolder,
  IconTrash,
  IconUsers,
  IconWorldUpload,
  type Icon,
} from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, unwrap, type AgentDetail } from "../api";
import { matching } from "../context/mention";
import { Item } from "../files/menus";
import { lazily } from "../ui";
import { useDefaultFile } from "./defaultFile";
import { useOpenAgent } from "./links";
import { agentParams, FOLDERS, useHeaderChange } from "./queries";

const DIALOGS = {
  publish: lazily(async () => (await import("./dialogs")).PublishAgent),
  editors: lazily(async () => (await import("./dialogs")).AgentEditors),
  delete: lazily(async () => (await import("./dialogs")).DeleteAgent),
};
const MOST_CHOICES = 12;

export function AgentMenu({ agent }: { agent: AgentDetail }) {
  const { agentId, canEdit, scope } = agent;
  const [dialog, ask] = useState<keyof typeof DIALOGS>();
  const Dialog = dialog && DIALOGS[dialog];
  const open = useOpenAgent();
  const change = useHeaderChange(agentId);
  const defaultFile = useDefaultFile(agent);
  const duplicate = useMutation({
    mutationFn: () =>
      unwrap(api.POST("/agents/{agentId}/duplicate", { ...agentParams(agentId), body: {} })),
    onSuccess: (copy) => open(copy),
  });

  return (
    <>
      <Menu position="bottom-end" width={280}>
        <Menu.Target>
          <ActionIcon aria-label="Agent menu" loading={duplicate.isPending}>
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {canEdit && !agent.headerProblem && (
            <>
              <Choice
                label="Folder"
                icon={IconFolder}
                options={FOLDERS}
                value={agent.folder}
                onChange={(folder) => change.mutate({ folder })}
              />
              <Choice label="Default file" icon={IconFileStar} {...defaultFile} />
              <Menu.Divider />
            </>
          )}
          <Item icon={IconCopy} onClick={() => duplicate.mutate()}>
            Duplicate
          </Item>
          {scope === "user" ? (
            <Item icon={IconWorldUpload} onClick={() => ask("publish")}>
              Publish to the organisation
            </Item>
          ) : (
            <Item icon={IconUsers} onClick={() => ask("editors")}>
              Editors
            </Item>
          )}
          {canEdit && (
            <Item icon={IconTrash} danger onClick={() => ask("delete")}>
              Delete
            </Item>
          )}
        </Menu.Dropdown>
      </Menu>
      {Dialog && <Dialog agent={agent} onClose={() => ask(undefined)} />}
    </>
  );
}

interface ChoiceProps<T> {
  label: string;
  icon: Icon;
  options: { value: T; label: string }[];
  value: T;
  onChange: (value: T) => void;
  /** Why some of the options are missing. */
  error?: ReactNode;
}

function Choice<T extends string>(props: ChoiceProps<T>) {
  const { label, icon: Icon, options, value, onChange, error } = props;
  const [words, setWords] = useInputState("");
  const hint = (
    <>
      <Text size="xs" c="dimmed" maw={110} mr={4} truncate>
        {options.find((option) => option.value === value)?.label}
      </Text>
      <IconChevronRight size={14} />
    </>
  );
  return (
    <Menu.Sub width={220} middlewares={{ shift: { crossAxis: true } }}>
      <Menu.Sub.Target>
        <Menu.Sub.Item leftSection={<Icon size={16} />} rightSection={hint}>
          {label}
        </Menu.Sub.Item>
      </Menu.Sub.Target>
      <Menu.Sub.Dropdown>
        {options.length > MOST_CHOICES && (
          <Menu.Search
            aria-label="Find a file"
            placeholder="Find a file"
            value={words}
            onChange={setWords}
          />
        )}
        <Menu.RadioGroup value={value} onChange={(chosen) => onChange(chosen as T)}>
          {matching(options, words)
            .slice(0, MOST_CHOICES)
            .map((option) => (
              <Menu.RadioItem
                key={option.value}
                value={option.value}
                style={{ overflowWrap: "anywhere" }}
                closeMenuOnClick
              >
                {option.label}
              </Menu.RadioItem>
            ))}
        </Menu.RadioGroup>
        {error && <Menu.Label role="alert">{error}</Menu.Label>}
      </Menu.Sub.Dropdown>
    </Menu.Sub>
  );
}
