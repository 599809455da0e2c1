import * as Y from "yjs";
import { isRefusal, queryClient } from "../../api";
import { documentQuery } from "../../files/queries";
import { withdrawRestoreOffers } from "../offerAfterSignOut";
import { removeCopy, type Owner } from "../offline";
import { OfflineCopy } from "../session/OfflineCopy";
import { plainText } from "../session/plainText";
import { Session } from "../session/Session";

interface Copy {
  name: string;
  documentId: string;
}

export interface NewerText extends Copy {
  text: string;
  /** Missing if the restored server does not have the document. */
  path?: string;
}

/** The copies that hold something which the server lacks. The others are removed. */
export async function newerTexts(owner: Owner, copies: Copy[]): Promise<NewerText[]> {
  const newer: NewerText[] = [];
  for (const copy of copies) {
    const kept = new Y.Doc();
    await new OfflineCopy(copy.name, kept).load();
    const [text, state] = [plainText(kept.getXmlFragment("default")), Y.encodeStateAsUpdate(kept)];
    kept.destroy();
    const path = await pathOf(copy.documentId);
    const isKnown = !text || (path && (await serverHas(owner, copy.documentId, state, text)));
    if (isKnown) await removeCopy(copy.name);
    else newer.push({ ...copy, text, path });
  }
  withdrawRestoreOffers();
  return newer;
}

async function pathOf(documentId: string): Promise<string | undefined> {
  try {
    return (await queryClient.fetchQuery(documentQuery(documentId))).path;
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

async function serverHas(owner: Owner, documentId: string, state: Uint8Array, text: string) {
  const session = new Session(owner, documentId);
  await new Promise<void>((resolve) =>
    session.subscribe(() => {
      if (session.state.connection === "online" || session.state.ending) resolve();
    }),
  );
  const has =
    Y.snapshotContainsUpdate(Y.snapshot(session.doc), state) ||
    plainText(session.fragment) === text;
  session.destroy();
  return has;
}
