import { Anchor, Button, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { IconKey } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, listAll, reread, unwrap, type NewToken } from "../api";
import { EmptyState, FormDialog, Loaded, Row, Rows, Section, TimeAgo } from "../ui";
import { RemoveButton } from "./RemoveButton";
import { ShownOnce } from "./ShownOnce";

const queryKey = ["tokens"];

export function Tokens() {
  const tokens = useQuery({
    queryKey,
    queryFn: () => listAll((query) => api.GET("/tokens", { params: { query } })),
  });
  const [creating, { open, close }] = useDisclosure();
  const [created, setCreated] = useState<NewToken>();
  const empty = (
    <EmptyState icon={IconKey} title="No tokens">
      A token lets a script or a Yjs client sign in as you.
    </EmptyState>
  );
  return (
    <Section
      title="API tokens"
      description={
        <>
          A token can do everything that you can, unless it is a run’s. See the{" "}
          <Anchor inherit href="/reference" target="_blank">
            API reference
          </Anchor>
          .
        </>
      }
      action={<Button onClick={open}>New token</Button>}
    >
      {created && tokens.data?.some(({ id }) => id === created.id) && (
        <ShownOnce
          label={`Token for ${created.name}`}
          description="Copy it now. It is not shown again."
          value={created.token}
        />
      )}
      <Loaded query={tokens}>
        {(items) => (
          <Rows empty={empty}>
            {items.map(({ id, name, runId, createdAt }) => (
              <Row
                key={id}
                icon={<IconKey size={16} color="var(--cr-muted)" />}
                title={name}
                detail={
                  <>
                    {runId ? "For this run alone, created" : "Created"} <TimeAgo time={createdAt} />
                  </>
                }
              >
                <RemoveButton
                  action="Revoke"
                  name={name}
                  from={queryKey}
                  remove={() => api.DELETE("/tokens/{id}", { params: { path: { id } } })}
                >
                  Anything that uses this token is signed out at once.
                </RemoveButton>
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
      {creating && <TokenDialog onCreated={setCreated} onClose={close} />}
    </Section>
  );
}

function TokenDialog({
  onCreated,
  onClose,
}: {
  onCreated: (token: NewToken) => void;
  onClose: () => void;
}) {
  const [name, setName] = useInputState("");
  const create = useMutation({
    mutationFn: () => unwrap(api.POST("/tokens", { body: { name } })),
    meta: { inlineError: true },
    async onSuccess(token) {
      await reread(queryKey);
      onCreated(token);
      onClose();
    },
  });
  return (
    <FormDialog
      title="New token"
      action="Create token"
      status={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        placeholder="What will use it"
        required
        data-autofocus
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}
