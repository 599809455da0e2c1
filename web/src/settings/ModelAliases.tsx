import { Autocomplete, Button, NativeSelect, Text } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { aliasesQuery, api, reread, useMe, type Model } from "../api";
import { FormDialog, Loaded, Row, Rows, Section } from "../ui";
import { RemoveButton } from "./RemoveButton";

/** The names that public agent files use most. */
const COMMON = ["sonnet", "opus", "haiku", "inherit"];

export function ModelAliases({ models }: { models: Model[] }) {
  const { admin } = useMe();
  const [adding, { open, close }] = useDisclosure();
  const add = (
    <Button variant="default" onClick={open}>
      Set an alias
    </Button>
  );
  const empty = (
    <Text size="sm" c="dimmed" p={14}>
      None, so a name that is not a connected model’s means the default model.
    </Text>
  );
  return (
    <Section
      title="Aliases"
      description="Which model an agent gets when its file names another, such as “sonnet”."
      action={admin && add}
    >
      <Loaded query={useQuery(aliasesQuery)}>
        {(aliases) => (
          <Rows empty={empty}>
            {aliases.map(({ alias, modelName }) => (
              <Row key={alias} title={alias} detail={`Uses ${modelName}`}>
                {admin && (
                  <RemoveButton
                    action="Remove"
                    name={alias}
                    from={aliasesQuery.queryKey}
                    remove={() =>
                      api.DELETE("/model-aliases/{alias}", { params: { path: { alias } } })
                    }
                  >
                    Agents that name it use the default model instead.
                  </RemoveButton>
                )}
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
      {adding && <SetAlias models={models} onClose={close} />}
    </Section>
  );
}

function SetAlias({ models, onClose }: { models: Model[]; onClose: () => void }) {
  const [alias, setAlias] = useInputState("");
  const [modelId, setModelId] = useInputState(models[0]?.id ?? "");
  const request = { params: { path: { alias: alias.trim() } }, body: { modelId } };
  const save = useMutation({
    mutationFn: () => api.PUT("/model-aliases/{alias}", request),
    meta: { inlineError: true },
    onSuccess: () => reread(aliasesQuery.queryKey).then(onClose),
  });
  return (
    <FormDialog
      title="Set an alias"
      action="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Autocomplete
        label="Alias"
        data={COMMON}
        required
        pattern=".*\w.*"
        openOnFocus={false}
        data-autofocus
        value={alias}
        onChange={setAlias}
      />
      <NativeSelect
        label="Model"
        data={models.map(({ id, name }) => ({ value: id, label: name }))}
        value={modelId}
        onChange={setModelId}
      />
    </FormDialog>
  );
}
