import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { membersQuery, reread, useMe, type Invitation, type Member } from "../../api";
import { useTopic } from "../../live";
import { Loaded, MemberAvatar, Row, Rows, Section } from "../../ui";
import { Invitations, invitationsKey, OneTimeLink } from "./Invitations";
import { MemberMenu } from "./MemberMenu";

function standing({ active, admin }: Member) {
  if (!active) return "Deactivated";
  return admin ? "Admin" : "Member";
}

export function Members() {
  const me = useMe();
  const members = useQuery(membersQuery);
  // Joining uses an invitation up.
  useTopic("members", () => [membersQuery.queryKey, invitationsKey].forEach(reread));
  const [reset, setReset] = useState<{ id: string; link: Invitation }>();
  const row = (member: Member) => (
    <Row
      key={member.id}
      icon={<MemberAvatar name={member.name} />}
      title={member.id === me.id ? `${member.name} (you)` : member.name}
      detail={me.admin && member.linked && "Uses single sign-on"}
    >
      {standing(member)}
      {me.admin && (
        <MemberMenu member={member} onReset={(link) => setReset({ id: member.id, link })} />
      )}
    </Row>
  );
  const resetFor = members.data?.find(({ id, active }) => active && id === reset?.id);
  return (
    <>
      <Section
        title="Members"
        description="Everyone in this organisation. Admins connect models and manage members."
      >
        {reset && resetFor && (
          <OneTimeLink label={`Password link for ${resetFor.name}`} link={reset.link} />
        )}
        <Loaded query={members}>
          {(items) => <Rows>{items.toSorted((a, b) => +b.active - +a.active).map(row)}</Rows>}
        </Loaded>
      </Section>
      {me.admin && <Invitations />}
    </>
  );
}
