import { Button, PasswordInput, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { meQuery, queryClient, serverEpoch, type Me } from "../api";
import { InlineError } from "../ui";

interface Props {
  action: string;
  /** Set when the link already says who this is. */
  knownName?: string | null;
  newPassword?: boolean;
  submit: (credentials: { name: string; password: string }) => Promise<Me>;
  onSignedIn?: () => void;
}

export function CredentialsForm({ action, knownName, newPassword, submit, onSignedIn }: Props) {
  const [name, setName] = useInputState(knownName ?? "");
  const [password, setPassword] = useInputState("");
  const signIn = useMutation({
    mutationFn: async (credentials: Parameters<Props["submit"]>[0]) => ({
      ...(await submit(credentials)),
      epoch: await serverEpoch(),
    }),
    meta: { inlineError: true },
    onSuccess(me) {
      onSignedIn?.();
      // Whatever is cached was read by the member who used this tab before.
      queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "me" });
      queryClient.setQueryData(meQuery.queryKey, me);
    },
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        signIn.mutate({ name: name.trim(), password });
      }}
    >
      <Stack gap="sm">
        <TextInput
          label="Name"
          autoComplete="username"
          required
          autoFocus={!knownName}
          readOnly={!!knownName}
          value={name}
          onChange={setName}
        />
        <PasswordInput
          label="Password"
          description={newPassword && "At least 8 characters."}
          autoComplete={newPassword ? "new-password" : "current-password"}
          minLength={newPassword ? 8 : undefined}
          required
          autoFocus={!!knownName}
          value={password}
          onChange={setPassword}
        />
        <InlineError error={signIn.error} />
        <Button type="submit" size="sm" mt={4} loading={signIn.isPending}>
          {action}
        </Button>
      </Stack>
    </form>
  );
}
