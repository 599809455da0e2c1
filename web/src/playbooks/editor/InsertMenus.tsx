import { Button, Menu } from "@mantine/core";
import { IconBolt, IconFlag, IconSparkles } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { Editor, JSONContent } from "@tiptap/core";
import { useState } from "react";
import { allAgentsQuery, type AgentSummary, type Trigger } from "../../api";
import { AGENT_SCHEME } from "../../editor/schema/inline";
import { Item } from "../../files/menus";
import { NameDialog } from "../../files/NameDialog";
import { AgentAvatar, failureOf, FormDialog } from "../../ui";
import { previewTrigger, TriggerFields } from "../TriggerFields";
import { blankTrigger, TRIGGER_LOOKS, TRIGGER_TYPES } from "../triggers";
import { headingsOf } from "./outline";

/** Adds a heading with an empty line below it, and puts the caret there. */
function insertSection(editor: Editor, at: number, level: number, content: JSONContent[]) {
  const blocks = [{ type: "heading", attrs: { level }, content }, { type: "paragraph" }];
  const before = editor.state.doc.resolve(at).nodeBefore;
  const blank = before?.type.name === "paragraph" && before.content.size === 0;
  const from = blank ? at - before.nodeSize : at;
  editor.chain().insertContentAt({ from, to: at }, blocks).focus().run();
}

/** It goes after the caret's section, which would otherwise lose the rest of its text to it. */
function insertTrigger(editor: Editor, heading: string) {
  const { doc, selection } = editor.state;
  const next = headingsOf(doc).find(({ from }) => from >= selection.to);
  const content = heading
    .split("`")
    .map((text, index) => ({ type: "text", text, marks: index % 2 ? [{ type: "code" }] : [] }))
    .filter(({ text }) => text);
  insertSection(editor, next?.from ?? doc.content.size, 2, content);
}

function insertReference(editor: Editor, { name, documentId }: AgentSummary) {
  const link = { type: "link", attrs: { href: AGENT_SCHEME + documentId } };
  const { $from } = editor.state.selection;
  const reference = { type: "text", text: name, marks: [link] };
  const gap = /\S$/.test($from.nodeBefore?.text ?? "") ? [{ type: "text", text: " " }] : [];
  const chain = editor.chain().focus();
  if ($from.parent.type.name === "paragraph") chain.insertContent([...gap, reference]);
  else
    chain.insertContentAt($from.depth ? $from.after() : $from.pos, {
      type: "paragraph",
      content: [reference],
    });
  chain.unsetMark("link").run();
}

const LOOK = { variant: "subtle", color: "gray", px: 8 };

/** A shared playbook can run only the organisation's agents. */
export function InsertMenus({ editor, shared }: { editor: Editor; shared: boolean }) {
  const [adding, add] = useState<Trigger | "stage">();
  const close = () => add(undefined);
  const listed = useQuery(allAgentsQuery);
  const agents = (listed.data ?? [])
    .filter(({ scope, shadowedBy }) => (shared ? scope === "org" : !shadowedBy))
    .toSorted((a, b) => a.name.localeCompare(b.name));

  async function insertStage(name: string) {
    const content = [{ type: "text", text: `Stage: ${name}` }];
    insertSection(editor, editor.state.doc.content.size, 1, content);
  }

  return (
    <>
      <Menu position="bottom-start">
        <Menu.Target>
          <Button {...LOOK} aria-label="Insert a trigger" leftSection={<IconBolt size={14} />}>
            Trigger
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {TRIGGER_TYPES.map((type) => (
            <Item
              key={type}
              icon={TRIGGER_LOOKS[type].icon}
              onClick={() => add(blankTrigger(type))}
            >
              {TRIGGER_LOOKS[type].label}
            </Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <Menu position="bottom-start">
        <Menu.Target>
          <Button {...LOOK} aria-label="Insert an agent" leftSection={<IconSparkles size={14} />}>
            Agent
          </Button>
        </Menu.Target>
        <Menu.Dropdown mah={320} maw={320} style={{ overflowY: "auto" }}>
          {!listed.data && <Menu.Label>{failureOf(listed) ?? "Loading…"}</Menu.Label>}
          {listed.data && agents.length === 0 && (
            <Menu.Label>{shared ? "Publish an agent first" : "Make an agent first"}</Menu.Label>
          )}
          {agents.map((agent) => (
            <Menu.Item
              key={agent.agentId}
              leftSection={<AgentAvatar name={agent.name} agentId={agent.agentId} size={18} />}
              onClick={() => insertReference(editor, agent)}
            >
              {agent.name}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <Button
        {...LOOK}
        aria-label="Insert a stage"
        leftSection={<IconFlag size={14} />}
        onClick={() => add("stage")}
      >
        Stage
      </Button>
      {adding === "stage" ? (
        <NameDialog
          title="Insert a stage"
          action="Insert"
          hint="It goes last. Deals move through the stages in their order."
          submit={insertStage}
          onClose={close}
        />
      ) : (
        adding && <TriggerDialog editor={editor} trigger={adding} onChange={add} onClose={close} />
      )}
    </>
  );
}

interface DialogProps {
  editor: Editor;
  trigger: Trigger;
  onChange: (trigger: Trigger) => void;
  onClose: () => void;
}

function TriggerDialog({ editor, onClose, ...fields }: DialogProps) {
  const insert = useMutation({
    mutationFn: () => previewTrigger(fields.trigger),
    onSuccess({ heading }) {
      onClose();
      insertTrigger(editor, heading);
    },
    meta: { inlineError: true },
  });
  return (
    <FormDialog
      title="Insert a trigger"
      action="Insert"
      status={insert}
      onSubmit={insert.mutate}
      onClose={onClose}
    >
      <TriggerFields {...fields} />
    </FormDialog>
  );
}
