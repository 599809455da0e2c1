import { ConversationList } from "../conversations/ConversationList";
import { StartChat } from "../conversations/StartChat";
import { NotificationList } from "../inbox/NotificationList";
import { Priorities } from "../priorities/Priorities";
import { PageBody, PageHeader, Section } from "../ui";
import { GettingStarted } from "./GettingStarted";

export function OverviewPage() {
  return (
    <>
      <PageHeader title="Overview" />
      <PageBody>
        <GettingStarted />
        <Section title="New chat">
          <StartChat />
        </Section>
        <Section title="Needs you">
          <NotificationList />
        </Section>
        <Priorities />
        <ConversationList />
      </PageBody>
    </>
  );
}
