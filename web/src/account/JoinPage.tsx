import { Anchor } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useLocation, useNavigate } from "@tanstack/react-router";
import { api, isRefusal, unwrap } from "../api";
import { Loaded } from "../ui";
import { AccountCard } from "./AccountCard";
import { CredentialsForm } from "./CredentialsForm";
import { ProviderButton } from "./ProviderButton";

const WORDING = {
  setup: {
    title: "Welcome to Crewroom",
    lead: "Create the first admin. You can invite your team next.",
    action: "Create admin",
  },
  invitation: {
    title: "Join your team",
    lead: "You are invited to Crewroom. Choose the name that the others will see.",
    action: "Join",
  },
  password: {
    title: "Set your password",
    lead: "You will use it to sign in from now on.",
    action: "Set password",
  },
};

const USED_UP = "It was used, revoked or left too long. Ask an admin for a new one.";

/** Redeems a one-time link. Its secret is in the fragment, which no proxy or access log sees. */
export function JoinPage() {
  const secret = useLocation({ select: ({ hash }) => hash });
  const navigate = useNavigate();
  const link = useQuery({
    queryKey: ["link", secret],
    queryFn: () => unwrap(api.POST("/links/inspect", { body: { secret } })),
    staleTime: Infinity,
  });
  if (isRefusal(link.error)) {
    const lead = (
      <>
        {link.error.status === 404 ? USED_UP : link.error.message}{" "}
        <Anchor component={Link} to="/overview">
          Go to sign-in
        </Anchor>
      </>
    );
    return <AccountCard title="This link does not work" lead={lead} />;
  }
  return (
    <Loaded query={link}>
      {({ kind, name }) => (
        <AccountCard title={WORDING[kind].title} lead={WORDING[kind].lead}>
          {kind === "invitation" && <ProviderButton invitation={secret} returnTo="/overview" />}
          <CredentialsForm
            key={secret}
            newPassword
            action={WORDING[kind].action}
            knownName={name}
            submit={(chosen) => unwrap(api.POST("/links/redeem", { body: { secret, ...chosen } }))}
            onSignedIn={() => void navigate({ to: "/overview", replace: true })}
          />
        </AccountCard>
      )}
    </Loaded>
  );
}
