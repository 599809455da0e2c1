import { useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { useEffect } from "react";
import { ChatBeside } from "../chat/ChatBeside";
import { DocumentChat } from "../chat/DocumentChat";
import { DocumentPage } from "../editor/lazy";
import { documentQuery } from "../files/queries";
import { LoadingState } from "../ui";

/** A document beside its chat. An agent's document opens as the agent. */
export function DocumentRoute() {
  const { documentId } = useParams({ from: "/app/documents/$documentId" });
  const { data, error, isFetched } = useQuery(documentQuery(documentId));
  const agentId = data?.documentType === "agent" && !error ? data.agentId : null;
  const navigate = useNavigate();
  useEffect(() => {
    if (!agentId) return;
    const search = { tab: "config" };
    void navigate({ to: "/agents/$agentId", params: { agentId }, search, replace: true });
  }, [agentId, navigate]);

  if (agentId) return <LoadingState />;
  return (
    <ChatBeside
      chat={(data || isFetched) && <DocumentChat key={documentId} documentId={documentId} />}
    >
      <DocumentPage key={documentId} documentId={documentId} />
    </ChatBeside>
  );
}
