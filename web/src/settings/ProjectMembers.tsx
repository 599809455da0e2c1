import { NativeSelect, Select } from "@mantine/core";
import { IconUserPlus } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, listAll, membersQuery, reread, type Project, type ProjectMember } from "../api";
import { failureOf, Loaded, MemberAvatar, Row, Rows } from "../ui";
import { RemoveButton } from "./RemoveButton";

export const ROLE_LABELS = { owner: "Owner", contributor: "Contributor", viewer: "Viewer" };
const ROLES = Object.entries(ROLE_LABELS).map(([value, label]) => ({ value, label }));
const ROUTE = "/projects/{projectId}/members/{userId}";

export function ProjectMembers({ project: { id: projectId, role: myRole } }: { project: Project }) {
  const [typed, setTyped] = useState("");
  const queryKey = ["project-members", projectId];
  const members = useQuery({
    queryKey,
    queryFn: () =>
      listAll((query) =>
        api.GET("/projects/{projectId}/members", { params: { path: { projectId }, query } }),
      ),
  });
  const organisation = useQuery(membersQuery);
  const everyone = organisation.data?.filter(({ active }) => active) ?? [];
  const outsiders = everyone.filter(({ id }) => !members.data?.some(({ userId }) => userId === id));
  const setRole = useMutation({
    mutationFn: ({ userId, role }: Omit<ProjectMember, "name">) =>
      api.PUT(ROUTE, { params: { path: { projectId, userId } }, body: { role } }),
    onSuccess: () => reread(queryKey),
  });

  const controls = ({ userId, name, role }: ProjectMember) => (
    <>
      <NativeSelect
        size="xs"
        aria-label={`Role of ${name}`}
        data={ROLES}
        value={role}
        onChange={(event) =>
          setRole.mutate({ userId, role: event.target.value as Project["role"] })
        }
      />
      <RemoveButton
        action="Remove"
        name={name}
        from={queryKey}
        remove={() => api.DELETE(ROUTE, { params: { path: { projectId, userId } } })}
      >
        They lose this project’s documents and runs at once.
      </RemoveButton>
    </>
  );

  return (
    <>
      {myRole === "owner" && (
        <Select
          // It stays empty, ready for the next choice.
          value={null}
          searchValue={typed}
          onSearchChange={setTyped}
          mb="sm"
          aria-label="Add a member"
          placeholder="Add a member"
          nothingFoundMessage={
            organisation.data && "Nobody else to add. An admin can invite more people."
          }
          error={failureOf(organisation)}
          searchable
          leftSection={<IconUserPlus size={16} />}
          data={outsiders.map(({ id, name }) => ({ value: id, label: name }))}
          onChange={(userId) => {
            setTyped("");
            if (userId) setRole.mutate({ userId, role: "contributor" });
          }}
        />
      )}
      <Loaded query={members}>
        {(items) => (
          <Rows>
            {items.map((member) => (
              <Row
                key={member.userId}
                icon={<MemberAvatar name={member.name} />}
                title={member.name}
              >
                {myRole === "owner" ? controls(member) : ROLE_LABELS[member.role]}
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
    </>
  );
}
