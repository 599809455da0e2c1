import { Flex, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, MeContext, meQuery, unwrap } from "../api";
import { lazily, Loaded, LoadingState } from "../ui";
import { AccountCard } from "./AccountCard";
import { ProviderButton } from "./ProviderButton";
import { statusQuery } from "./signOn";

const CredentialsForm = lazily(
  async () => (await import("./CredentialsForm")).CredentialsForm,
  <LoadingState />,
);

/** Asks for sign-in in place, so that a link that was followed still leads where it pointed. */
export function SignedIn({ children }: { children: ReactNode }) {
  return (
    <Flex direction="column" mih="100dvh">
      <Loaded query={useQuery(meQuery)}>
        {(me) =>
          me ? (
            <MeContext key={`${me.id} ${me.epoch}`} value={me}>
              {children}
            </MeContext>
          ) : (
            <SignIn />
          )
        }
      </Loaded>
    </Flex>
  );
}

function SignIn() {
  const status = useQuery(statusQuery);
  if (status.data?.needsSetup) {
    return (
      <AccountCard
        title="Crewroom is running"
        lead="It has no admin yet. To create one, open the link that the server printed when it started."
      />
    );
  }
  return (
    <AccountCard title="Sign in to Crewroom" lead="Where your team and its agents work together.">
      <ProviderButton />
      <CredentialsForm action="Sign in" submit={(body) => unwrap(api.POST("/logins", { body }))} />
      <Text size="xs" c="dimmed" mt="md" ta="center">
        Lost your password? An admin can make you a link that sets a new one.
      </Text>
    </AccountCard>
  );
}
