import { useMemo, useRef } from "preact/hooks";

import { type Loaded, useDraft, useLoad, useSubmit, useTitle } from "../hooks";
import { ServerError } from "../http";
import { indented } from "../json";
import { FORMAT_NAMES, type Report, type SchemaType, type Summary, type Version } from "../model";
import { countOf, DEFAULT_CONTEXT, inContext, segment } from "../names";
import { Card, Failure } from "../parts/basics";
import { Editor, type Remark } from "../parts/code";
import { Findings, Verdict } from "../parts/findings";
import { ReferenceList } from "../parts/reference-list";
import { useRegistry } from "../registry";
import { go } from "../router";

const TYPING_PAUSE_MS = 250;
const INVALID_SCHEMA = 42201;
// Lets a text be checked before its subject has a name.
const UNNAMED = "(unnamed)";

const STARTERS: Record<SchemaType, string> = {
  AVRO: indented(
    '{"type":"record","name":"Greeting","namespace":"com.example",' +
      '"fields":[{"name":"text","type":"string","doc":"What to say."}]}',
  ),
  PROTOBUF:
    'syntax = "proto3";\npackage com.example;\n\nmessage Greeting {\n  string text = 1;\n}\n',
  JSON: indented(
    '{"title":"Greeting","type":"object","additionalProperties":false,' +
      '"properties":{"text":{"type":"string","description":"What to say."}}}',
  ),
};

function isInvalid(error?: Error): error is ServerError {
  return error instanceof ServerError && error.code === INVALID_SCHEMA;
}

function remarksOf({ data, error }: Loaded<Report | null>): Remark[] {
  const fault =
    isInvalid(error) && /^Invalid schema: line (\d+), column \d+: (.*)/s.exec(error.message);
  return fault ? [{ line: Number(fault[1]), message: fault[2]! }] : (data?.findings ?? []);
}

function Outcome({ check, isNew }: { check: Loaded<Report | null>; isNew: boolean }) {
  const { data: report, error } = check;
  if (isInvalid(error))
    return (
      <Verdict tone="bad" title="Not valid">
        {error.message}
      </Verdict>
    );
  if (error) return <Failure error={error} retry={check.reload} />;
  if (!report)
    return (
      <Verdict tone="neutral" title="No verdict yet">
        The schema is checked as you type.
      </Verdict>
    );
  if (report.compatible)
    return (
      <Verdict tone="good" title={isNew ? "Valid" : "Compatible"}>
        It meets the level {report.level}.
      </Verdict>
    );
  return (
    <Verdict tone="bad" title="Incompatible">
      {countOf(report.findings.length, "finding")}
      {report.version && ` against v${report.version}`}, at the level {report.level}.
    </Verdict>
  );
}

/** Edits a copy of `base`, or without one the first schema of a subject in `context`. */
export function Draft({ base, context }: { base?: Version; context: string }) {
  const registry = useRegistry();
  const initial = useMemo(
    () => ({
      name: base?.subject ?? "",
      schemaType: base?.schemaType ?? "AVRO",
      schema: base ? indented(base.content.schema) : STARTERS.AVRO,
      references: base?.content.references ?? [],
    }),
    [],
  );
  const key = JSON.stringify([registry.name, base?.subject, base?.version]);
  const [draft, setDraft, edited] = useDraft(key, initial);
  const { name, ...body } = draft;
  const subject = inContext(context, (base ? name : name.trim()) || UNNAMED);
  const versions = `/subjects/${segment(subject)}/versions`;
  const goToLine = useRef<(line: number) => void>(null);

  const check = useLoad(
    async (signal) => {
      if (!body.schema.trim() || (!name && !registry.may("read", subject))) return null;
      // A new version inherits metadata, which can decide what it is compared with.
      const checked = { ...body, metadata: base?.content.metadata };
      const path = `/cadastre/compatibility${versions}`;
      return registry.request<Report>(path, { method: "POST", body: checked, signal });
    },
    [subject, body],
    edited ? TYPING_PAUSE_MS : 0,
  );
  const remarks = useMemo(() => remarksOf(check), [check.data, check.error]);

  const registration = useSubmit(async () => {
    const { id, version } = await registry.request<Summary>(versions, { method: "POST", body });
    const known = base?.history.some((other) => other.version === version && !other.deleted);
    setDraft(undefined);
    go(registry.versionHref({ subject, version }));
    registry.announceChange(
      known
        ? `This schema is version ${version} already.`
        : `Registered version ${version} with id ${id}.`,
    );
  });
  const refused = !check.busy && (check.data?.compatible === false || isInvalid(check.error));

  const changeFormat = (schemaType: SchemaType) => {
    const untouched = draft.schema === STARTERS[draft.schemaType];
    setDraft({ ...draft, schemaType, schema: untouched ? STARTERS[schemaType] : draft.schema });
  };
  const tools = (
    <div class="row">
      {edited && (
        <button type="button" class="quiet" onClick={() => setDraft(undefined)}>
          Discard changes
        </button>
      )}
      <select
        aria-label="Format"
        value={draft.schemaType}
        onChange={(event) => changeFormat(event.currentTarget.value as SchemaType)}
      >
        {Object.entries(FORMAT_NAMES).map(([type, label]) => (
          <option value={type}>{label}</option>
        ))}
      </select>
    </div>
  );

  return (
    <form class="with-verdict" onSubmit={registration.submit}>
      <div class="stack">
        {!base && (
          <label class="field">
            <span>Subject</span>
            <input
              required
              placeholder="For a topic's values: its name, then -value"
              value={name}
              onInput={(event) => setDraft({ ...draft, name: event.currentTarget.value })}
            />
          </label>
        )}
        <Card title={base ? `Draft from v${base.version}` : "Draft"} tools={tools}>
          <Editor
            label="Schema"
            text={draft.schema}
            type={draft.schemaType}
            remarks={remarks}
            goToLine={goToLine}
            onChange={(schema) => setDraft({ ...draft, schema })}
          />
        </Card>
        <ReferenceList
          references={draft.references}
          onChange={(references) => setDraft({ ...draft, references })}
        />
      </div>
      <div class="stack">
        <section class="card" aria-label="Verdict" aria-busy={check.busy}>
          <div role="status">
            <Outcome check={check} isNew={!base} />
          </div>
          <Findings
            findings={check.data?.findings ?? []}
            goToLine={(line) => goToLine.current!(line)}
          />
        </section>
        <Failure error={registration.error} />
        {(base ? registry.may("write", subject) : registry.maySomewhere("write")) && (
          <button class="filled" disabled={registration.busy || refused}>
            Register
          </button>
        )}
      </div>
    </form>
  );
}

export function NewSubject({ context }: { context: string }) {
  useTitle("New subject");
  return (
    <>
      <div class="heading">
        <h1>New subject</h1>
        {context !== DEFAULT_CONTEXT && <span class="muted">in {context}</span>}
      </div>
      <Draft context={context} />
    </>
  );
}
