import { Button, Divider } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { NewAttempt } from "../api";
import { InlineFailure } from "../ui";
import { statusQuery, useSignOn } from "./signOn";

/** Stands above a password form, if there is a provider. */
export function ProviderButton(attempt: NewAttempt) {
  const status = useQuery(statusQuery);
  const provider = status.data?.provider;
  const signOn = useSignOn();
  if (!provider)
    return <InlineFailure of={status} lead="Single sign-on could not be checked." mb="sm" />;
  return (
    <>
      <Button
        variant="default"
        size="sm"
        fullWidth
        loading={signOn.isPending}
        onClick={() => signOn.mutate(attempt)}
      >
        Continue with {provider}
      </Button>
      <Divider label="or" my="sm" />
    </>
  );
}
