import { useLoad } from "../hooks";
import { indented } from "../json";
import type { Report, Version } from "../model";
import { segment } from "../names";
import { Await } from "../parts/basics";
import { Difference, type Source } from "../parts/code";
import { Findings, Verdict } from "../parts/findings";
import { useRegistry } from "../registry";
import { go } from "../router";

interface SideProps {
  side: "Old" | "New";
  subject: string;
  /** Absent until it has loaded. */
  version?: Version;
  choose: (subject: string, version: string) => void;
}

function Side({ side, subject, version, choose }: SideProps) {
  return (
    <div class="row">
      <strong>{side}</strong>
      <input
        class="grow"
        aria-label={`${side} subject`}
        key={subject}
        defaultValue={subject}
        onChange={({ currentTarget: { value } }) => choose(value || subject, "latest")}
      />
      <select
        aria-label={`${side} version`}
        value={version?.version}
        onChange={(event) => choose(subject, event.currentTarget.value)}
      >
        {version?.history.map(({ version, deleted }) => (
          <option value={version}>
            v{version}
            {deleted && " (deleted)"}
          </option>
        ))}
      </select>
    </div>
  );
}

function Direction(props: { name: string; report: Report; reader: string; writer: string }) {
  const { name, reader, writer } = props;
  const { compatible, findings } = props.report;
  return (
    <section class="card" aria-label={name}>
      <Verdict
        tone={compatible ? "good" : "bad"}
        title={compatible ? `${name} compatible` : `Not ${name.toLowerCase()} compatible`}
      >
        A consumer on {reader} {compatible ? "can" : "cannot"} read all data written with {writer}.
      </Verdict>
      <Findings findings={findings} />
    </section>
  );
}

function sourceOf(label: string, { content, schemaType }: Version): Source {
  return { label, text: indented(content.schema), type: schemaType };
}

export function Comparison({ newer, query }: { newer: Version; query: URLSearchParams }) {
  const registry = useRegistry();
  const previous = newer.history.findLast(({ version }) => version < newer.version) ?? newer;
  const oldSubject = query.get("oldSubject") ?? newer.subject;
  const old = query.get("old") ?? String(previous.version);
  const older = useLoad((signal) => registry.version(oldSubject, old, signal), [oldSubject, old]);
  const path = `/cadastre/subjects/${segment(newer.subject)}/versions/${newer.version}/against/${segment(old)}`;
  const verdicts = useLoad(
    (signal) =>
      registry.request<{ backward: Report; forward: Report }>(path, {
        query: { oldSubject },
        signal,
      }),
    [path, oldSubject],
  );

  const open = (subject: string, version: string | number, oldSubject: string, old: string) =>
    go(
      registry.href(["subjects", subject, "compare", version], {
        oldSubject: oldSubject !== subject && oldSubject,
        old,
      }),
    );
  const nameOf = ({ subject, version }: Version) =>
    oldSubject === newer.subject ? `v${version}` : `${subject} v${version}`;

  return (
    <>
      <div class="halves">
        <Side
          side="Old"
          subject={oldSubject}
          version={older.data}
          choose={(subject, version) => open(newer.subject, newer.version, subject, version)}
        />
        <Side
          side="New"
          subject={newer.subject}
          version={newer}
          choose={(subject, version) => open(subject, version, oldSubject, old)}
        />
      </div>
      <Await of={older}>
        {(older) => (
          <>
            <Await of={verdicts.busy ? { ...verdicts, data: undefined } : verdicts}>
              {({ backward, forward }) => (
                <div class="halves">
                  <Direction
                    name="Backward"
                    report={backward}
                    reader={nameOf(newer)}
                    writer={nameOf(older)}
                  />
                  <Direction
                    name="Forward"
                    report={forward}
                    reader={nameOf(older)}
                    writer={nameOf(newer)}
                  />
                </div>
              )}
            </Await>
            <section class="card side-by-side" aria-label="Difference">
              <header>
                <h2>{nameOf(older)}</h2>
                <h2>{nameOf(newer)}</h2>
              </header>
              <Difference
                older={sourceOf("Old schema", older)}
                newer={sourceOf("New schema", newer)}
              />
            </section>
          </>
        )}
      </Await>
    </>
  );
}
