import { Accordion, Drawer } from "@mantine/core";
import { IconHistory } from "@tabler/icons-react";
import { useInfiniteQuery } from "@tanstack/react-query";
import { api, reread, unwrap, type Document } from "../api";
import { Paged, paging } from "../files/Paged";
import { scopeOf } from "../files/paths";
import { useTopic } from "../live";
import { EmptyState } from "../ui";
import { RevisionChange } from "./RevisionChange";
import { RevisionSummary } from "./RevisionSummary";

interface Props {
  document: Document;
  opened: boolean;
  onClose: () => void;
}

/** Slides in beside the text and leaves it in view, so that a restore can be watched. */
export function HistoryPanel({ document, ...drawer }: Props) {
  return (
    <Drawer
      {...drawer}
      title="History"
      position="right"
      size={460}
      overlayProps={{ backgroundOpacity: 0.08 }}
      closeButtonProps={{ "aria-label": "Close" }}
      styles={{ title: { fontWeight: 600 }, body: { paddingInline: 8 } }}
    >
      <Revisions document={document} />
    </Drawer>
  );
}

function Revisions({ document }: { document: Document }) {
  const { id } = document;
  const history = useInfiniteQuery({
    ...paging,
    queryKey: ["history", id],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET("/documents/{id}/history", { params: { path: { id }, query: { cursor } } })),
    staleTime: 0,
  });
  useTopic(`files:${scopeOf(document.path)}`, ({ type, data }) => {
    if (type === "file.changed" && data.document.id === id) void reread(["history", id]);
  });

  return (
    <Paged query={history}>
      {(revisions) =>
        revisions.length === 0 ? (
          <EmptyState icon={IconHistory} title="No changes yet" />
        ) : (
          <Accordion variant="filled" keepMounted={false}>
            {revisions.map((revision) => (
              <Accordion.Item key={revision.id} value={revision.id}>
                <Accordion.Control px="sm">
                  <RevisionSummary revision={revision} />
                </Accordion.Control>
                <Accordion.Panel>
                  <RevisionChange
                    document={document}
                    revision={revision}
                    isCurrent={revision === revisions.find(({ kind }) => kind !== "recovered")}
                  />
                </Accordion.Panel>
              </Accordion.Item>
            ))}
          </Accordion>
        )
      }
    </Paged>
  );
}
