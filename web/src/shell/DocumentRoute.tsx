import { useParams } from "@tanstack/react-router";
import { ChatBeside } from "../chat/ChatBeside";
import { DocumentChat } from "../chat/DocumentChat";
import { DocumentPage } from "../editor/DocumentPage";

export function DocumentRoute() {
  const { documentId } = useParams({ from: "/app/documents/$documentId" });
  return (
    <ChatBeside chat={<DocumentChat key={documentId} documentId={documentId} />}>
      <DocumentPage key={documentId} documentId={documentId} />
    </ChatBeside>
  );
}
