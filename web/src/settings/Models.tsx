import { Badge, Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { IconCpu } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, modelsQuery, reread, unwrap, useMe, type Model } from "../api";
import { counted, EmptyState, Loaded, Row, Rows, Section } from "../ui";
import { ConnectModel } from "./ConnectModel";
import { ModelAliases } from "./ModelAliases";
import { API_LABELS } from "./presets";
import { RemoveButton } from "./RemoveButton";

export function Models() {
  const { admin } = useMe();
  const models = useQuery(modelsQuery);
  const [connecting, { open, close }] = useDisclosure();
  const empty = (
    <EmptyState icon={IconCpu} title="No model is connected">
      Documents work without one, but agents need it to reply.{" "}
      {admin
        ? "Use a server on your own machine, or a hosted provider."
        : "Ask an admin to connect one."}
    </EmptyState>
  );
  return (
    <>
      <Section
        title="Models"
        description="Agents use the default model unless they name another."
        action={admin && <Button onClick={open}>Connect a model</Button>}
      >
        <Loaded query={models}>
          {(items) => (
            <Rows empty={empty}>
              {items.map((model) => (
                <Row
                  key={model.id}
                  icon={<IconCpu size={18} color="var(--cr-muted)" />}
                  title={
                    <>
                      {model.name} {model.isDefault && <Badge ml={4}>Default</Badge>}
                    </>
                  }
                  detail={[
                    API_LABELS[model.api],
                    model.url,
                    `${counted(model.contextTokens, "token")} of context`,
                    model.fromFlags && "set on the command line",
                  ]
                    .filter(Boolean)
                    .join(" · ")}
                >
                  {admin && <ModelActions model={model} />}
                </Row>
              ))}
            </Rows>
          )}
        </Loaded>
        {connecting && <ConnectModel onClose={close} />}
      </Section>
      {models.data && models.data.length > 0 && <ModelAliases models={models.data} />}
    </>
  );
}

function ModelActions({ model: { id, name, isDefault, fromFlags } }: { model: Model }) {
  const params = { path: { id } };
  const test = useMutation({
    mutationFn: () => unwrap(api.POST("/models/{id}/test", { params })),
    onSuccess: ({ calledTool, detail }) =>
      notifications.show({ title: name, message: detail, color: calledTool ? "green" : "yellow" }),
  });
  const makeDefault = useMutation({
    mutationFn: () => api.PUT("/models/{id}/default", { params }),
    onSuccess: () => reread(modelsQuery.queryKey),
  });
  return (
    <>
      {!isDefault && (
        <Button
          variant="subtle"
          px={8}
          loading={makeDefault.isPending}
          onClick={() => makeDefault.mutate()}
        >
          Make default
        </Button>
      )}
      <Button variant="default" loading={test.isPending} onClick={() => test.mutate()}>
        Test
      </Button>
      {!fromFlags && (
        <RemoveButton
          action="Disconnect"
          name={name}
          from={modelsQuery.queryKey}
          remove={() => api.DELETE("/models/{id}", { params })}
        >
          Its key is deleted, and agents that name it use the default model instead.
        </RemoveButton>
      )}
    </>
  );
}
