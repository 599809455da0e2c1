import { Button } from "@mantine/core";
import { IconKey, IconLock } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { statusQuery, useSignOn } from "../../account/signOn";
import { api, unwrap, useMe } from "../../api";
import { Loaded, Row, Rows, Section } from "../../ui";
import { RemoveButton } from "../RemoveButton";
import { ChangePassword } from "./ChangePassword";
import { SingleSignOn } from "./SingleSignOn";

export function SignInSettings() {
  const { id: userId, name, admin } = useMe();
  const provider = useQuery(statusQuery).data?.provider;
  const queryKey = [...statusQuery.queryKey, "methods"];
  const methods = useQuery({ queryKey, queryFn: () => unwrap(api.GET("/me/sign-in")) });
  const signOn = useSignOn();

  const password = (isSet: boolean) => (
    <Row
      key="password"
      icon={<IconLock size={16} color="var(--cr-muted)" />}
      title="Password"
      detail={isSet ? `As ${name}` : "An admin can make you a link that sets one."}
    >
      {isSet ? <ChangePassword /> : "Not set"}
    </Row>
  );
  const account = (at: string, identity: string | null) => (
    <Row
      key="provider"
      icon={<IconKey size={16} color="var(--cr-muted)" />}
      title={at}
      detail={identity ? `Linked to ${identity}` : "Not linked"}
    >
      {identity ? (
        <RemoveButton
          action="Unlink"
          name={at}
          from={queryKey}
          remove={() => api.DELETE("/members/{userId}/identity", { params: { path: { userId } } })}
        >
          You will sign in with your password.
        </RemoveButton>
      ) : (
        <Button
          variant="default"
          loading={signOn.isPending}
          onClick={() => signOn.mutate({ link: true })}
        >
          Link account
        </Button>
      )}
    </Row>
  );
  return (
    <>
      <Section title="Your sign-in" description="The ways into your account.">
        <Loaded query={methods}>
          {({ hasPassword, identity }) => (
            <Rows>{[password(hasPassword), provider && account(provider, identity)]}</Rows>
          )}
        </Loaded>
      </Section>
      {admin && <SingleSignOn />}
    </>
  );
}
