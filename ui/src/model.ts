// What the server's answers hold. /cadastre/openapi.json describes them in full.

export type SchemaType = "AVRO" | "PROTOBUF" | "JSON";

export const FORMAT_NAMES: Record<SchemaType, string> = {
  AVRO: "Avro",
  PROTOBUF: "Protobuf",
  JSON: "JSON Schema",
};

export interface Summary {
  subject: string;
  version: number;
  id: number;
  schemaType: SchemaType;
  ts: number;
  deleted: boolean;
}

export interface Part {
  kind: "record" | "enum" | "field";
  path: string;
  type: string;
  doc: string;
  tags: string[];
}

export interface Reference {
  name: string;
  subject: string;
  version: number;
}

export interface Version extends Summary {
  content: {
    guid: string;
    schema: string;
    references?: Reference[];
    metadata?: object;
    ruleSet?: object;
  };
  history: Summary[];
  referencedBy: Summary[];
  outline: Part[];
  whyNoOutline?: string;
}

export interface SearchAnswer {
  total: number;
  pending: number;
  byId: Summary[];
  results: (Summary & { matches: Part[] })[];
}

export interface Finding {
  rule: string;
  line: number;
  message: string;
  fix: string;
  direction: "backward" | "forward";
  example?: { json: unknown; outcome: string };
  whyNoExample?: string;
}

export interface Report {
  compatible: boolean;
  findings: Finding[];
  level?: string;
  version?: number;
}

export interface Setting {
  value: string;
  from: "subject" | "context" | "global" | "default";
}

export interface Settings {
  level: Setting;
  mode: Setting;
}

export type Right = "read" | "write" | "admin";

export interface Caller {
  principal: string;
  authentication: boolean;
  grants: { right: Right; registry: string; context: string; subject: string }[];
}
