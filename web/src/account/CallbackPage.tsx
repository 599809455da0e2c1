import { Anchor } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "../api";
import { LoadingState } from "../ui";
import { AccountCard } from "./AccountCard";

async function finish() {
  const answer = new URLSearchParams(location.search);
  const [state, code] = [answer.get("state"), answer.get("code")];
  if (!state || !code) {
    // Anyone can write a link to this page, so only what looks like an error code is repeated.
    const error = /^[a-z_]{1,40}$/.exec(answer.get("error") ?? "")?.[0] ?? "no answer";
    throw new Error(`The provider did not sign you in (${error}).`);
  }
  const { url } = await unwrap(api.POST("/sso/logins", { body: { state, code } }));
  location.replace(url);
  return null;
}

/** Where the provider sends the browser back to. */
export function CallbackPage() {
  // A code works once.
  const { error } = useQuery({
    queryKey: ["callback"],
    queryFn: finish,
    retry: false,
    staleTime: Infinity,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  if (!error) return <LoadingState />;
  const lead = (
    <>
      {error.message} <Anchor href="/">Back to Crewroom</Anchor>
    </>
  );
  return <AccountCard title="Single sign-on did not work" lead={lead} />;
}
