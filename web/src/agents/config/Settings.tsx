import { Select, Stack, Text } from "@mantine/core";
import { Fragment } from "react";
import type { AgentDetail } from "../../api";
import { useDefaultFile } from "../defaultFile";
import { FOLDERS } from "../queries";
import classes from "./Config.module.css";
import { isLocked } from "./choice";
import { ModelField, SelectField, SwitchField, TextField } from "./fields";
import { MemoryField } from "./MemoryField";

const NAMESPACES = [
  { value: "user", label: "Each member’s own files" },
  { value: "org", label: "The organisation’s files" },
];

const API_ONLY = "For your own tools, through the API";

export function Settings({ agent }: { agent: AgentDetail }) {
  const { options, ...defaultFile } = useDefaultFile(agent);
  const { custom, system } = agent.header;
  return (
    <Stack gap="md">
      <div className={classes.pair}>
        <TextField agent={agent} name="name" label="Name" placeholder={agent.name} />
        <TextField agent={agent} name="avatar" label="Avatar" placeholder="An emoji" />
      </div>
      <TextField agent={agent} name="description" label="Description" placeholder="What it does" />
      <TextField
        agent={agent}
        name="whenToUse"
        label="When to use"
        placeholder="Which jobs should be handed to it"
      />
      <ModelField agent={agent} />
      <div className={classes.pair}>
        <SelectField agent={agent} name="folder" label="Folder" data={FOLDERS} />
        <Select
          label="Default file"
          data={options}
          searchable
          limit={100}
          allowDeselect={false}
          nothingFoundMessage="It has no such file"
          disabled={isLocked(agent)}
          {...defaultFile}
        />
        <SelectField agent={agent} name="namespace" label="Outputs go to" data={NAMESPACES} />
        <TextField agent={agent} name="outputType" label="Output type" placeholder={API_ONLY} />
      </div>
      <TextField
        agent={agent}
        name="fillInstructions"
        label="Fill instructions"
        placeholder={API_ONLY}
      />
      <MemoryField agent={agent} />
      <div className={classes.pair}>
        <SwitchField
          agent={agent}
          name="enabled"
          label="Enabled"
          description="Triggers may start it."
        />
        <SwitchField
          agent={agent}
          name="chatEnabled"
          label="Chat"
          description="Members can talk to it."
        />
      </div>
      <dl className={classes.keys}>
        <dt>agent_id</dt>
        <dd>{agent.agentId}</dd>
        <dt>system</dt>
        <dd>{String(system)}</dd>
      </dl>
      {custom.length > 0 && (
        <div role="group" aria-label="Custom metadata">
          <Text size="sm" fw={500}>
            Custom metadata
          </Text>
          <Text size="xs" c="dimmed" mb={6}>
            Crewroom keeps these keys as they are written, and does nothing with them.
          </Text>
          <dl className={classes.keys}>
            {custom.map(({ key, value }, index) => (
              <Fragment key={index}>
                <dt>{key}</dt>
                <dd>{value}</dd>
              </Fragment>
            ))}
          </dl>
        </div>
      )}
    </Stack>
  );
}
