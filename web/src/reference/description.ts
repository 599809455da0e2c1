/** The parts of an OpenAPI description that the reference shows. */

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  const?: unknown;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export type Schemas = Record<string, Schema>;
export type Content = Record<string, { schema?: Schema }>;

interface Declared {
  operationId: string;
  summary: string;
  description?: string;
  tags: [string];
  servers?: [{ url: string }];
  security?: object[];
  parameters: {
    name: string;
    in: string;
    required: boolean;
    description?: string;
    schema: Schema;
  }[];
  requestBody?: { content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export interface Description {
  info: { version: string };
  servers: [{ url: string }];
  paths: Record<string, Record<string, Declared>>;
  components: { schemas: Schemas };
}

export interface Operation extends Declared {
  method: string;
  path: string;
  /** The path from the server's root. */
  address: string;
}

export function operations({ paths, servers }: Description): Operation[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, declared]) => ({
      ...declared,
      method: method.toUpperCase(),
      path,
      address: (declared.servers ?? servers)[0].url.replace(/\/$/, "") + path,
    })),
  );
}

const nameOf = (ref: string) => ref.slice(ref.lastIndexOf("/") + 1);

/** Follows references, joins the parts of an `allOf`, and looks past "or null". */
export function resolve(schema: Schema, all: Schemas): Schema {
  const { $ref, allOf, oneOf, ...own } = schema;
  const choices = oneOf?.filter(({ type }) => type !== "null");
  const parts = $ref
    ? [all[nameOf($ref)] ?? {}]
    : (allOf ?? (choices?.length === 1 ? choices : []));
  const join = (whole: Schema, part: Schema): Schema => ({
    ...part,
    ...whole,
    properties: { ...whole.properties, ...part.properties },
    required: [...(whole.required ?? []), ...(part.required ?? [])],
  });
  if (parts.length === 0) return schema;
  return parts.map((part) => resolve(part, all)).reduce(join, own);
}

/** A schema in a few words, such as `Run[]` or `"low" | "high" | null`. */
export function typeOf(schema: Schema, all: Schemas): string {
  const { $ref, oneOf, items, format, type = "object" } = schema;
  const target = $ref && resolve(schema, all);
  if (target && (target.enum || target.type === "string")) return typeOf(target, all);
  if ($ref) return nameOf($ref).replace(/_(.*)/, "<$1>");
  if (oneOf) return [...new Set(oneOf.map((choice) => typeOf(choice, all)))].join(" | ");
  const values = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  const word = (kind: string) => {
    if (kind === "array") return `${typeOf(items ?? {}, all)}[]`;
    return kind === "string" ? (format ?? kind) : kind;
  };
  return [type].flat().map(word).join(" | ");
}

/** A value with every required key, to be filled in. */
function skeleton(given: Schema, all: Schemas): unknown {
  const schema = resolve(given, all);
  if (schema.enum) return schema.enum[0];
  if (schema.oneOf?.[0]) return skeleton(schema.oneOf[0], all);
  const blank = { string: "…", integer: 0, number: 0, boolean: false, array: [] }[
    String(schema.type)
  ];
  const filled = (key: string) => [key, skeleton(schema.properties?.[key] ?? {}, all)];
  return blank ?? Object.fromEntries((schema.required ?? []).map(filled));
}

export function curl(operation: Operation, all: Schemas, origin: string): string {
  const { method, address, parameters, requestBody, security } = operation;
  const needed = (place: string) => parameters.filter((it) => it.required && it.in === place);
  const query = needed("query")
    .map(({ name }) => `${name}=…`)
    .join("&");
  const [kind, body] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  const isJson = kind === "application/json";
  const lines = [
    `curl${method === "GET" ? "" : ` -X ${method}`} '${origin}${address}${query && `?${query}`}'`,
    !security && `-H "Authorization: Bearer $TOKEN"`,
    ...needed("header").map(({ name }) => `-H '${name}: …'`),
    kind && `-H 'Content-Type: ${kind}'`,
    kind &&
      (isJson
        ? `-d '${JSON.stringify(skeleton(body?.schema ?? {}, all))}'`
        : "--data-binary @FILE"),
  ];
  return lines.filter(Boolean).join(" \\\n  ");
}
