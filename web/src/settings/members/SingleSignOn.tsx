import { Button, NativeSelect, PasswordInput, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { IconShieldLock } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { statusQuery } from "../../account/signOn";
import { api, reread, unwrap, type Joining, type SignOnSettings } from "../../api";
import { EmptyState, FormDialog, Loaded, Row, Rows, Section } from "../../ui";
import { RemoveButton } from "../RemoveButton";

const JOINING: Record<Joining, string> = {
  invited: "Only people with an invitation",
  domains: "Verified addresses at listed domains",
  anyone: "Anyone who can sign in at the provider",
};

export function SingleSignOn() {
  const settings = useQuery({
    queryKey: [...statusQuery.queryKey, "provider"],
    queryFn: () => unwrap(api.GET("/sso")),
  });
  const [editing, { open, close }] = useDisclosure();
  const empty = (
    <EmptyState icon={IconShieldLock} title="No provider">
      Let members sign in through your OpenID Connect provider.
    </EmptyState>
  );
  const edit = settings.data && (
    <Button variant="default" onClick={open}>
      {settings.data.provider ? "Edit provider" : "Set up provider"}
    </Button>
  );
  return (
    <Section title="Single sign-on" description="For the whole organisation." action={edit}>
      <Loaded query={settings}>
        {({ provider }) => (
          <Rows empty={empty}>
            {(provider ? [provider] : []).map(({ name, issuer, joining }) => (
              <Row
                key={issuer}
                icon={<IconShieldLock size={16} color="var(--cr-muted)" />}
                title={name}
                detail={`${JOINING[joining]} can join`}
              >
                <RemoveButton
                  action="Turn off"
                  name={name}
                  from={statusQuery.queryKey}
                  remove={() => api.DELETE("/sso")}
                >
                  Members who have no password will need a link that sets one.
                </RemoveButton>
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
      {editing && settings.data && <ProviderDialog saved={settings.data} onClose={close} />}
    </Section>
  );
}

function ProviderDialog({ saved, onClose }: { saved: SignOnSettings; onClose: () => void }) {
  const { provider, hasSecret, redirectUri } = saved;
  const [name, setName] = useInputState(provider?.name ?? "");
  const [issuer, setIssuer] = useInputState(provider?.issuer ?? "");
  const [clientId, setClientId] = useInputState(provider?.clientId ?? "");
  const [secret, setSecret] = useInputState("");
  const [joining, setJoining] = useInputState<Joining>(provider?.joining ?? "invited");
  const [domains, setDomains] = useInputState(provider?.domains.join(", ") ?? "");
  const save = useMutation({
    mutationFn() {
      const client = { name, issuer, clientId, clientSecret: secret || null };
      return api.PUT("/sso", { body: { ...client, joining, domains: domains.match(/[^\s,]+/g) } });
    },
    meta: { inlineError: true },
    onSuccess: () => reread(statusQuery.queryKey).then(onClose),
  });
  const keepsSecret = hasSecret && issuer === provider?.issuer && clientId === provider.clientId;
  return (
    <FormDialog
      title="Single sign-on"
      action="Save"
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <TextInput
        label="Redirect URI"
        description="Register a web application at the provider, with this address."
        variant="filled"
        readOnly
        value={redirectUri}
        onFocus={(event) => event.target.select()}
      />
      <TextInput
        label="Name"
        placeholder="What the sign-in button calls it"
        required
        data-autofocus
        value={name}
        onChange={setName}
      />
      <TextInput
        label="Issuer"
        placeholder="https://accounts.google.com"
        type="url"
        required
        value={issuer}
        onChange={setIssuer}
      />
      <TextInput label="Client id" required value={clientId} onChange={setClientId} />
      <PasswordInput
        label="Client secret"
        placeholder={keepsSecret ? "Unchanged" : "None, for a public client"}
        autoComplete="new-password"
        value={secret}
        onChange={setSecret}
      />
      <NativeSelect
        label="Who can join"
        description={
          joining === "anyone" && "At a public provider such as Google, this is everyone."
        }
        data={Object.entries(JOINING).map(([value, label]) => ({ value, label }))}
        value={joining}
        onChange={setJoining}
      />
      {joining === "domains" && (
        <TextInput
          label="Domains"
          placeholder="example.com, example.org"
          required
          value={domains}
          onChange={setDomains}
        />
      )}
    </FormDialog>
  );
}
