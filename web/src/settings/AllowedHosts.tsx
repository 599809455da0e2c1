import { Button, Textarea } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { IconWorld } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, reread, unwrap, useMe } from "../api";
import { EmptyState, FormDialog, Loaded, Row, Rows, Section } from "../ui";

const queryKey = ["allowed-hosts"];

export function AllowedHosts() {
  const { admin } = useMe();
  const allowed = useQuery({ queryKey, queryFn: () => unwrap(api.GET("/allowed-hosts")) });
  const [editing, { open, close }] = useDisclosure();
  const edit = admin && (
    <Button variant="default" disabled={!allowed.data} onClick={open}>
      Edit hosts
    </Button>
  );
  const empty = (
    <EmptyState icon={IconWorld} title="No host is allowed yet">
      {admin ? "Allow one" : "Ask an admin to allow one"} before adding a webhook or an MCP server.
    </EmptyState>
  );
  return (
    <Section
      title="Allowed hosts"
      description="Webhooks, calendars, MCP servers and GitHub Enterprise can be only at these. Admins choose them."
      action={edit}
    >
      <Loaded query={allowed}>
        {({ hosts }) => (
          <>
            <Rows empty={empty}>
              {hosts.map((host) => (
                <Row
                  key={host}
                  icon={<IconWorld size={16} color="var(--cr-muted)" />}
                  title={host}
                />
              ))}
            </Rows>
            {editing && <HostsDialog hosts={hosts} onClose={close} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function HostsDialog({ hosts, onClose }: { hosts: string[]; onClose: () => void }) {
  const [text, setText] = useInputState(hosts.join("\n"));
  const save = useMutation({
    mutationFn: () => api.PUT("/allowed-hosts", { body: { hosts: text.match(/[^\s,]+/g) ?? [] } }),
    meta: { inlineError: true },
    onSuccess: () => reread(queryKey).then(onClose),
  });
  return (
    <FormDialog
      title="Allowed hosts"
      action="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Textarea
        label="Hosts"
        description="One a line. A name allows ports 80 and 443; for another port, write name:port."
        placeholder="hooks.slack.com"
        autosize
        minRows={4}
        spellCheck={false}
        data-autofocus
        value={text}
        onChange={setText}
      />
    </FormDialog>
  );
}
