import { Table, TableCell, TableHeader, TableRow } from "@tiptap/extension-table";

// A Markdown cell holds text only. Several paragraphs are written with <br> between them.
const content = "paragraph+";

export const tables = [
  Table,
  TableRow,
  TableHeader.extend({ content }),
  TableCell.extend({ content }),
];
