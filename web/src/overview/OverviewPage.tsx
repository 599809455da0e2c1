import { ConversationList } from "../conversations/ConversationList";
import { StartChat } from "../conversations/StartChat";
import { NotificationList } from "../inbox/NotificationList";
import { Priorities } from "../priorities/Priorities";
import { LoadingState, PageBody, PageHeader, Section } from "../ui";
import { GettingStarted } from "./GettingStarted";
import { useFirstSteps } from "./useFirstSteps";

export function OverviewPage() {
  const first = useFirstSteps();
  return (
    <>
      <PageHeader title="Overview" />
      {first === "loading" ? (
        <LoadingState />
      ) : (
        <PageBody>
          {first && <GettingStarted first={first} />}
          {!first?.untouched && <Lists />}
        </PageBody>
      )}
    </>
  );
}

function Lists() {
  return (
    <>
      <Section title="New chat">
        <StartChat />
      </Section>
      <Section title="Needs you">
        <NotificationList />
      </Section>
      <Priorities />
      <ConversationList />
    </>
  );
}
